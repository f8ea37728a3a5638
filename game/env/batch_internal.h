// The fields of SkBatch, and the calls between its files.
#pragma once

#include "game/env/hot_memory.h"
#include "game/env/rewards.h"
#include "game/env/workers.h"
#include "game/loop/game_internal.h"
#include "game/policy/playback.h"

#include <skirmish/batch.h>

// The learners against one opponent.
typedef struct {
    SkMatch *match;
    const SkPlayback *playbacks[SK_SQUAD_COUNT]; // NULL for a squad that doesn't learn
    const SkExpr *bonus;                         // may be NULL
    const SkExpr **state;                        // NULL for the default
    bool needs_allies;                           // one of those expressions does
} SkBatchMatch;

// The choices of one episode, by step and then learner.
typedef struct {
    uint16_t *actions;
    size_t count, capacity;
} SkRecording;

// One entry of the batch, which plays one game after another.
typedef struct {
    SkGame **games; // by opponent; each is made when it is first drawn
    SkGame *game;   // the one in play; NULL before a reset, and after an end that stands
    int opponent;
    uint64_t number;
    SkPolicyView *views;     // by learner, as last observed
    SkRewardFigures *totals; // by learner
    SkRecording playing, ended;
    SkHotMemory hot; // of the game in play
} SkBatchEntry;

// The caches of one thread's games. Were each game to have its own, they would not fit the
// processor's. Both are NULL until its first game, and with a map of its own for each game.
typedef struct {
    SkTerrain *terrain; // with the doors as they start
    SkRouteCache *route_cache;
} SkSharedCaches;

struct SkBatch {
    SkBatchShape shape;
    SkBatchMatch *matches; // by opponent
    int match_count;
    SkSquad first_squad, last_squad; // of the learners
    const SkExpr *reward;
    int state_width;               // numbers for each agent
    int state_rows[SK_TEAM_COUNT]; // the most agents that the team has against any opponent
    bool restarts, records;
    char *recording;

    SkBatchEntry *entries;
    int thread_count;
    SkSharedCaches *caches; // by thread
    SkWorkers *workers;

    // The call in progress. A reset has no actions.
    uint64_t seed;
    const int64_t *actions;
    const SkBatchArrays *arrays;
    SkArena arena;
};

// batch_step.c
// The workers' task: resets or steps one thread's games of the SkBatch.
void sk_play_batch_share(void *context, int thread);
// Destroys one thread's games and caches.
void sk_release_batch_share(SkBatch *batch, int thread);

// batch_view.c
enum {
    SK_DEFAULT_STATE_WIDTH = 6,
    SK_STATE_HEAD = 3 // numbers about the whole game, before those of its agents
};
// Writes the game's part of the view, and keeps each learner's SkPolicyView. Meanwhile it
// prefetches `next`.
void sk_write_batch_view(const SkBatch *batch, int index, const SkBatchView *view,
                         const SkHotMemory *next);
