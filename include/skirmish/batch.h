// A batch of games for reinforcement learning: one call steps them all, on threads, into the
// caller's arrays. The Python package is built on this; docs/guides/python.md is the guide.
// One thread at a time calls on one SkBatch.
#pragma once

#include <skirmish/base.h>

SK_BEGIN_API

typedef struct SkBatch SkBatch;

typedef enum {
    SK_RED_LEARNS,
    SK_BLUE_LEARNS,
    SK_BOTH_LEARN
} SkLearners;

// Each list may be NULL, and ends with NULL.
typedef struct {
    const char *scenario;
    const char *const *settings; // as for --set
    SkLearners learners;
    // Lineups, of which each game draws one. With none, the other squad keeps the scenario's `ai`.
    const char *const *opponents;
    const char *spaces;       // JSON, as in docs/reference/spaces.md; NULL for the defaults
    const char *reward;       // an expression of what a step changed; NULL for the default
    const char *bonus;        // an expression of senses, added for the living; may be NULL
    const char *const *state; // expressions for each agent, in place of the default state
    int games, threads;
    bool restarts; // a game that ends is replaced in the same step; else it waits for a reset
    bool records;  // keeps the choices that sk_batch_recording() needs
} SkBatchDef;

typedef struct {
    int games;
    int agents; // the learners of one game, red's first
    int observation_size, action_count, state_size;
    int ticks_per_step;
    int step_limit; // no game takes more steps
    const char *const *agent_names, *const *observation_names, *const *action_names;
    const char *brain; // the learners' `playback` brain as JSON, with the files that its spaces use
} SkBatchShape;

// What a policy is shown. Each array is indexed by game first, and has no gaps.
typedef struct {
    float *observations; // by agent, then feature; 0 for the dead
    bool *masks;         // by agent, then action; the dead have only action 0
    bool *alive;         // by agent
    bool *respawning;    // by agent: dead, and due to return
    float *states;       // by feature: the truth, whoever knows it
} SkBatchView;

typedef struct {
    uint64_t number; // as `skirmish run` numbers the seed's games
    uint64_t hash;
    int32_t opponent; // an index into `opponents`
    int32_t ticks;
    float score; // of the learners, or red if both learn: 1 for a win, 0.5 for a draw, 0 for a loss
} SkEpisode;

typedef struct {
    SkBatchView view;
    float *rewards;   // by game, then agent
    bool *terminated; // by game: it ended for any reason but the time limit
    bool *truncated;  // by game: it ended at the time limit
    // These two are written only for the games that ended in the step. `final` is their last view,
    // and is used only by a batch that `restarts`.
    SkEpisode *episodes;
    SkBatchView final;
} SkBatchArrays;

// NULL on errors.
SkBatch *sk_batch_create(const SkBatchDef *def, SkError *error);
// Releases it, and ends its threads.
void sk_batch_destroy(SkBatch *batch);
// It lasts as long as the batch.
const SkBatchShape *sk_batch_shape(const SkBatch *batch);

// Starts the seed's games from the number `first` on, and fills `view`. A game that restarts has
// its number raised by `games`. Threads change no result.
void sk_batch_reset(SkBatch *batch, uint64_t seed, uint64_t first, const SkBatchArrays *arrays);
// Takes an action by game and agent, and plays one step of each game. A masked action leaves the
// agent standing. False, with nothing changed, for an action out of range or a game not in play.
bool sk_batch_step(SkBatch *batch, const int64_t *actions, const SkBatchArrays *arrays,
                   SkError *error);
// A `playback` brain's JSON, which repeats what squad 0 (red) or 1 (blue) chose in the last episode
// that ended at this index of the batch. It lasts until the next such call. NULL on errors.
const char *sk_batch_recording(SkBatch *batch, int game, int squad, SkError *error);

SK_END_API
