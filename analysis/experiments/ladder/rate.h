// Rates a lineup: plays it against the ladder's levels, most of all those nearest to it.
#pragma once

#include "analysis/experiments/compare/compare.h"
#include "analysis/experiments/ladder/ladder.h"
#include "analysis/stats/placement.h"

typedef struct {
    const char *lineup, *const *scenarios; // as typed
    size_t scenario_count;
    // The seed and settings. Its `games` is the total, which is rounded up to a pair in each
    // scenario.
    LabEpoch pattern;
} RateDef;

// A stored game that the lineup lost.
typedef struct {
    int64_t game; // 0 if it lost none
    size_t level, scenario;
    SkSquad side;
} LostGame;

typedef struct {
    RateDef def;
    SkLoader *loader;
    Ladder ladder;
    const char *name; // of the lineup
    size_t games;     // in all rounds

    // Set by rate_play().
    Comparison *comparisons; // with each level; zeroed if they never met
    Anchor *anchors;         // likewise
    int64_t repeated_games;  // of the round in play: those that earlier rounds asked for too
    size_t forfeits;
    Rating rating;
    size_t levels_reached; // those that it is rated as high as
    // Each scenario's score against the levels from `first_near` to `last_near`, which lie on
    // either side of the rating.
    size_t first_near, last_near;
    const char **scenario_names;
    ScoreEstimate *scenario_scores;
    size_t worst_scenario;
    LostGame lost; // in the worst scenario that has one

    SkArena arena;
} LadderRating;

// Checks everything, and rejects a lineup that changes stats or the roster. The loader must outlive
// the rating. Release with rate_free(), also after errors.
bool rate_load(LadderRating *rating, const RateDef *def, SkLoader *loader, SkError *error);
bool rate_play(LadderRating *rating, LabStore *store, PlayEpochs *play, void *context,
               SkError *error);
void rate_free(LadderRating *rating);
