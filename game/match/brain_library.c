// Flattens the brains that lineups name, and gives each an id that is the hash of its content.
#include "game/match/brain_library.h"

#include "game/extensions/programs/program_host.h"
#include "game/match/definition_parts.h"
#include "sim/load/files/canonical_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool find_brain(void *files, const SkJson *name, SkJson *brain, SkError *error) {
    return sk_files_open(files, name, SK_BRAIN_FILE, brain, error);
}

static const char *find_weights(void *files, const SkJson *name, SkError *error) {
    return sk_files_find(files, name, SK_WEIGHTS_FILE, error);
}

SkBrainLibrary sk_library_of_files(SkFiles *files) {
    return (SkBrainLibrary){files, find_brain, find_weights};
}

static cJSON *flatten(const SkLibrary *library, const SkJson *source, const SkJson *with,
                      SkError *findings) {
    const SkBrainLibrary finder = sk_library_of_files(library->files);
    cJSON *program = with ? sk_program_with_brain(source, with) : NULL;
    const SkBrainDef def = {.source = program ? sk_json_root(program, with->file) : *source,
                            .with = with && !program ? *with : (SkJson){0},
                            .host = library->host,
                            .library = &finder,
                            .findings = findings};
    cJSON *flat = sk_brain_flatten(&def, library->reader->error);
    cJSON_Delete(program);
    return flat;
}

cJSON *sk_library_flatten(const SkLibrary *library, const SkJson *source, const SkJson *with,
                          SkError *findings) {
    cJSON *flat = flatten(library, source, with, findings);
    if (flat) {
        sk_reader_adopt(library->reader, source, flat);
    }
    return flat;
}

static SkFlattenedBrain flatten_once(SkLibrary *library, const SkJson *source, const SkJson *with,
                                     const char *key) {
    SkArena *arena = library->flattened_cache ? library->cache_arena : &library->reader->arena;
    SkFlattenedBrain *brain = &(SkFlattenedBrain){0};
    if (library->flattened_cache) {
        key = sk_arena_format(&library->reader->arena, "%s %" PRIx64, key, library->scenario);
        brain = sk_names_value(library->flattened_cache, key, sizeof *brain, arena);
    }
    cJSON *flat = brain->text ? NULL : flatten(library, source, with, NULL);
    if (flat) {
        brain->id = sk_arena_format(arena, "%016" PRIx64, sk_canonical_hash(flat));
        char *text = sk_canonical_text(flat);
        brain->text = library->parts ? sk_intern(library->parts, text, strlen(text))
                                     : sk_arena_text(arena, text);
        free(text);
        cJSON_Delete(flat);
    }
    return *brain;
}

// Each `with` is tried on top of those under it, so that an error names the one at fault.
static const char *identify(SkLibrary *library, const SkJson *source, const SkBrainUse *use) {
    SkReader *reader = library->reader;
    if (use->under && !identify(library, source, use->under)) {
        return NULL;
    }
    const SkJson *with = sk_brain_use_values(reader, use);
    const char *key = sk_arena_format(&reader->arena, "%p %" PRIx64, (const void *)source->node,
                                      with ? sk_canonical_hash(with->node) : 0);
    if (!sk_names_claim(&library->ids, key, &reader->arena)) {
        return sk_names_get(&library->ids, key);
    }
    const SkFlattenedBrain brain = flatten_once(library, source, with, key);
    if (!brain.text) {
        return NULL;
    }
    char *id = sk_arena_text(&reader->arena, brain.id);
    library->ids.items[library->ids.count - 1].value = id;
    if (sk_names_claim(&library->brains, id, &reader->arena)) {
        library->brains.items[library->brains.count - 1].value = (char *)brain.text;
    }
    return id;
}

void sk_library_add(SkLibrary *library, const SkLineup *lineup) {
    SkError *error = library->reader->error;
    for (int i = 0; i < sk_lineup_brain_count(lineup) && error->count < SK_MAX_MESSAGES; i++) {
        SkBrainUse *use = sk_lineup_brain(lineup, i);
        SkJson source;
        if (use && find_brain(library->files, sk_brain_use_name(use), &source, error)) {
            use->id = identify(library, &source, use);
        }
    }
}

cJSON *sk_library_write(const SkLibrary *library) {
    cJSON *object = cJSON_CreateObject();
    for (int i = 0; i < library->brains.count; i++) {
        const SkNamed *brain = &library->brains.items[i];
        cJSON_AddItemToObject(object, brain->name, sk_part_reference(library->parts, brain->value));
    }
    return object;
}

const SkBrain *sk_compile_action_text(const char *action, const char *location, const SkHost *host,
                                      SkArena *arena, SkError *error) {
    cJSON *node = sk_allocated(cJSON_CreateObject());
    cJSON_AddStringToObject(node, "do", action);
    const SkBrainDef def = {.source = sk_json_root(node, location), .host = host};
    const SkBrain *brain = sk_brain_compile(&def, arena, error);
    cJSON_Delete(node);
    return brain;
}
