// Writes a match's origin, the names that it was loaded from, and moves its paths between folders.
#include "game/match/match_origin.h"

#include "game/match/loader.h"
#include "sim/base/portable_paths.h"
#include "sim/load/files/canonical_json.h"

#include <stdlib.h>
#include <unistd.h>

// Deletes the document.
static const char *keep(cJSON *origin, SkArena *arena) {
    char *text = sk_canonical_text(origin);
    const char *kept = sk_arena_text(arena, text);
    free(text);
    cJSON_Delete(origin);
    return kept;
}

const char *sk_write_origin(const SkLoader *loader, const SkRequest *request, SkArena *arena) {
    cJSON *origin = cJSON_CreateObject();
    char *folder = getcwd(NULL, 0);
    const char *named = loader->files.earlier_folder;
    cJSON_AddStringToObject(origin, "folder", named ? named : folder ? folder : ".");
    free(folder);
    cJSON_AddStringToObject(origin, "scenario", request->scenario);
    for (SkSquad side = 0; side < SK_SQUAD_COUNT; side++) {
        if (request->lineups[side]) {
            cJSON_AddStringToObject(origin, sk_squad_name(side), request->lineups[side]);
        }
    }
    cJSON_AddItemToObject(origin, "settings",
                          cJSON_CreateStringArray(loader->setting_texts, loader->setting_count));
    return keep(origin, arena);
}

// Makes the paths in its texts relative to the folder; or, without one, this user's.
static void move_texts(cJSON *parent, const char *folder, SkArena *arena) {
    for (cJSON *item = parent->child; item; item = item->next) {
        if (cJSON_IsString(item)) {
            cJSON_SetValuestring(item, folder ? sk_paths_portable(item->valuestring, folder, arena)
                                              : sk_paths_expand(item->valuestring, arena));
        }
        move_texts(item, folder, arena);
    }
}

const char *sk_origin_move(const char *origin, const char *from, const char *to, SkArena *arena) {
    cJSON *document = sk_json_try_parse(origin);
    const char *folder = cJSON_GetStringValue(cJSON_GetObjectItem(document, "folder"));
    if (!folder) {
        cJSON_Delete(document);
        return sk_arena_text(arena, origin);
    }
    SkArena scratch = {0};
    folder = sk_paths_expand(folder, &scratch);
    folder = sk_real_folder(
        *folder == '/' ? folder : sk_arena_format(&scratch, "%s/%s", from, folder), &scratch);
    move_texts(document, to ? folder : NULL, &scratch);
    cJSON_SetValuestring(cJSON_GetObjectItem(document, "folder"),
                         to ? sk_paths_portable(folder, to, &scratch) : folder);
    sk_arena_free(&scratch);
    return keep(document, arena);
}
