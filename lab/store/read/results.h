// Reads back exactly the games that an epoch asked for, in number order, in flat memory:
//
//     LabResults *results = lab_results_open(store, &epoch, 1, LAB_WITHOUT_AGENTS);
//     for (const LabResult *game; (game = lab_results_next(results));) { ... }
//     return lab_results_close(results, error);
//
// Several can be open at once, to walk the two epochs of a pair in step.
#pragma once

#include "game/loop/game.h"
#include "lab/store/epoch.h"
#include "lab/store/store.h"

// One stored game's result.
typedef struct {
    int64_t game, number;
    SkGameResult result;
    const SkAgentResult *agents; // in the scenario's order; NULL when read without them
    int agent_count;
} LabResult;

typedef enum {
    LAB_WITHOUT_AGENTS,
    LAB_WITH_AGENTS,
    LAB_ONLY_LIVES, // of a game, its ids and `ticks`; of its agents, `survived` and `ticks`
    LAB_ONLY_TIMED  // and without agents
} LabReading;

typedef struct LabResults LabResults;

// The stored games of the epoch's shard from number `first` to `epoch->games`. Only `id`, `games`
// and `shard` are used, so an epoch found by a query will do.
LabResults *lab_results_open(LabStore *store, const LabEpoch *epoch, int64_t first,
                             LabReading reading);
// Valid until the next call. NULL after the last game, and on errors.
const LabResult *lab_results_next(LabResults *results);
// False if reading failed.
bool lab_results_close(LabResults *results, SkError *error);

// Rejects an id that no stored game has.
bool lab_require_game(LabStore *store, int64_t game, SkError *error);
// Likewise for an epoch; the store remembers the failure.
bool lab_require_epoch(LabStore *store, int64_t epoch);
