// A match's brain library: the brains that its lineups name, flattened so that they need no files.
#pragma once

#include "game/match/lineup/lineup.h"

typedef struct {
    const char *id;
    const char *text; // flattened and canonical; NULL if it has errors
} SkFlattenedBrain;

// Initialise the first three fields. It lives in the reader's arena.
typedef struct {
    SkReader *reader;
    SkFiles *files;
    const SkHost *host;
    SkNames ids;    // by file and values; NULL where the brain has errors
    SkNames brains; // the text of each, by id
    // May be NULL. The SkFlattenedBrain of each brain that an earlier match of `scenario`
    // flattened.
    SkNames *flattened_cache;
    SkArena *cache_arena;
    SkInterner *parts; // holds their texts; NULL without that cache
    uint64_t scenario;
} SkLibrary;

// Finds the brains and the weights that a brain names.
SkBrainLibrary sk_library_of_files(SkFiles *files);
// Sets the `id` of each of the lineup's brains that has no errors.
void sk_library_add(SkLibrary *library, const SkLineup *lineup);
// `with` and `findings` may be NULL. NULL on errors. The result belongs to the reader.
cJSON *sk_library_flatten(const SkLibrary *library, const SkJson *source, const SkJson *with,
                          SkError *findings);
// The `brains` of a definition, as references to `parts`.
cJSON *sk_library_write(const SkLibrary *library);

// A brain of one action, such as "attack(nearest_enemy)", which messages call `location`. NULL on
// errors.
const SkBrain *sk_compile_action_text(const char *action, const char *location, const SkHost *host,
                                      SkArena *arena, SkError *error);
