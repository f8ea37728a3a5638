// Which shards a database still lacks.
#pragma once

#include "lab/store/store.h"

#include <stdint.h>

// A run of shards whose games are not all there.
typedef struct {
    int64_t epoch;
    int32_t first, last, count; // shards `first` to `last` of `count`
    int64_t games;              // that they lack
} LabGap;

// The gaps in every epoch that was played in shards. Release `*gaps` with free().
bool lab_find_gaps(LabStore *store, LabGap **gaps, size_t *gap_count, SkError *error);
