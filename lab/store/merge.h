// Combines databases: any number, in any order, any number of times.
#pragma once

#include "lab/store/store.h"

#include <stdint.h>

typedef struct {
    int64_t added, filled_in, present; // games
} LabMergeCounts;

// All or nothing. Refuses a game that two files hold with different hashes. False on errors, and
// when interrupted.
bool lab_merge(LabStore *to, const char *const *paths, int path_count, LabMergeCounts *counts,
               SkError *error);
