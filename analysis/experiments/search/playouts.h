// Playouts: single games of candidates, played in memory and not stored. A journal of their
// outcomes lets a search that was killed catch up without playing them again.
#pragma once

#include "analysis/experiments/search/evaluator.h"
#include "analysis/experiments/search/journal.h"

// The conditions of one game. Candidates that play the same fixture share their luck.
typedef struct {
    size_t scenario; // of the evaluator's
    const char *opponent;
    SkSquad side;
    uint64_t seed;
} Fixture;

// How a game went for the candidate.
typedef struct {
    uint64_t hash;
    float result;               // 1, 0.5 or 0
    float health, enemy_health; // each squad's share of its full health, at the end
    float points_lead;          // from -1 to 1
    float agent_ticks;          // the game's cost
} Outcome;

typedef struct {
    const char *lineup;
    Fixture fixture;
    Outcome *outcome; // filled in
} Playout;

typedef struct {
    const Evaluator *evaluator;
    int jobs;
    const char *journal; // a path, whose folder is made if it is missing; NULL for none
} PlayoutsDef;

typedef struct Playouts Playouts;

// NULL on errors.
Playouts *playouts_open(const PlayoutsDef *def, SkError *error);
// False on errors and when interrupted. `recalled` tells whether the journal had the outcomes.
bool playouts_play(Playouts *playouts, const Playout *games, size_t count, bool *recalled,
                   SkError *error);
// Is called before each tick of a game and after its last, on the game's thread.
typedef void ObservePlayout(void *context, SkGame *game);
// As playouts_play(), with a context for each game. The journal is left to the caller.
bool playouts_observe(Playouts *playouts, const Playout *games, size_t count,
                      ObservePlayout *observe, void *const *contexts, SkError *error);
Journal *playouts_journal(const Playouts *playouts);
int playouts_jobs(const Playouts *playouts);
void playouts_close(Playouts *playouts);
