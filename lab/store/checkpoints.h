// The checkpoints of the study's finished searches. They lie in the database, so that `merge`
// brings them home from shards. Their table is made when the first is stored.
#pragma once

#include "lab/store/sql.h"

// A search's champion as it stood after some games.
typedef struct {
    int64_t games;
    int nodes;
    const char *brain; // its JSON
} Checkpoint;

// `search` is a key of all that decides its course. Stores all of them or none.
bool lab_store_checkpoints(LabStore *store, const char *search, const Checkpoint *checkpoints,
                           size_t count, SkError *error);
// Returns how many there are, up to `most`. Failures are left for lab_check().
size_t lab_read_checkpoints(LabStore *store, const char *search, Checkpoint *checkpoints,
                            size_t most, SkArena *arena);
// Within a transaction of `to`.
void lab_copy_checkpoints(LabStore *to, LabStore *from);
