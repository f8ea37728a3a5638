// Reads the list of the ladder's levels.
#include "analysis/experiments/ladder/ladder.h"

#include "sim/base/build_info.h"
#include "sim/base/json.h"

enum {
    MOST_ELO = 10000
};

// Its rating must be `least` or more.
static bool read_level(const SkJson *entry, int least, Level *level, SkArena *arena,
                       SkError *error) {
    if (!sk_json_int(entry, least, MOST_ELO, &level->elo, error)) {
        return false;
    }
    level->name = sk_arena_text(arena, entry->node->string);
    level->path = sk_arena_format(arena, "%s/scenarios/brains/%s.json", sk_home(), level->name);
    return true;
}

bool ladder_read(Ladder *ladder, SkArena *arena, SkError *error) {
    const char *path =
        sk_arena_format(arena, "%s/analysis/experiments/ladder/levels.json", sk_home());
    cJSON *document = sk_json_load(path, error);
    if (!document) {
        return false;
    }
    const SkJson root = sk_json_root(document, path), list = sk_json_get(&root, "elo");
    const size_t count = (size_t)cJSON_GetArraySize(list.node);
    Level *levels = SK_NEW(arena, Level, count);
    bool ok = sk_json_object(&list, error) &&
              (count > 0 || sk_json_reject(&list, error, "has no levels"));
    SkJson entry = sk_json_first(&list);
    for (size_t i = 0; ok && i < count; i++, entry = sk_json_next(&entry)) {
        ok = read_level(&entry, i ? levels[i - 1].elo + 1 : 0, &levels[i], arena, error);
    }
    cJSON_Delete(document);
    *ladder = (Ladder){levels, count};
    return ok;
}
