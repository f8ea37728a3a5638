// What a lineup's decisions cost, over the games that were timed.
#pragma once

#include "lab/store/read/results.h"

// A zeroed one is empty.
typedef struct {
    double nanoseconds, agent_ticks;
    int64_t *ticks; // for each bin of tick_times.h, up to the highest that has any
    int bin_count;
} CostTotals;

// Nanoseconds; NaN where nothing was timed.
typedef struct {
    double mean;     // for one agent-tick
    double tick_p99; // the 99th percentile of the whole squad's ticks; format 2 lacks it
} Cost;

void cost_add_game(CostTotals *totals, const LabResult *game, SkSquad squad);
void cost_add(CostTotals *totals, const CostTotals *other);
void cost_free(CostTotals *totals);
Cost cost_of(const CostTotals *totals);
