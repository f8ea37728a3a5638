// Plays lineups against each other, for a set number of games or until an answer is sure enough.
#pragma once

#include "analysis/experiments/compare/tournament.h"

// What to compare, and when to stop.
typedef struct {
    const char *const *scenarios, *const *lineups; // as typed
    size_t scenario_count, lineup_count;
    // None for a round robin. Else each lineup meets only these: in swapped pairs, or with
    // `one_sided` always on `side`. Several are a pool.
    const char *const *opponents;
    size_t opponent_count;
    bool one_sided;
    SkSquad side;
    // The seed, shard and settings of every epoch. Its `games` counts pairs, or is their cap.
    LabEpoch pattern;
    Sprt sprt;
    double precision; // the half-width at which to stop; 0 for none
    bool measured;
    // Each scenario has the seed after the last one's, so their pairs are samples of their own.
    bool seed_per_scenario;
} CompareDef;

// The lineups of a comparison, followed by their opponents.
typedef struct {
    size_t count;
    const char **typed, **names;
    const char **labels;   // in the database; set by compare_play()
    SquadChanges *changes; // in the first scenario where they differ
} Entrants;

// A loaded comparison, and after playing its results.
typedef struct {
    CompareDef def;
    Entrants entrants;
    // With `one_sided` and a pool, it has a scenario for each scenario and opponent.
    Tournament tournament;
    LabEpoch *epochs;
    size_t epoch_count, epochs_per_scenario;
    size_t (*seat_epochs)[2];    // for each matchup
    size_t (*epoch_entrants)[2]; // for each epoch: the entrant on `side`, and the other
    bool precise;                // whether `precision` was reached
    size_t games, timeouts;      // that the result covers
} Comparison;

// Loads and checks everything. Release with compare_free(), also after errors.
bool compare_load(Comparison *comparison, const CompareDef *def, SkLoader *loader, SkError *error);

// Stores the games that the epochs ask for.
typedef bool PlayEpochs(void *context, LabEpoch *epochs, size_t count, SkError *error);

// Plays, in rounds if it may stop early, and analyses the tournament.
bool compare_play(Comparison *comparison, LabStore *store, PlayEpochs *play, void *context,
                  SkError *error);
void compare_free(Comparison *comparison);

static inline bool stops_early(const CompareDef *def) {
    return def->sprt.used || def->precision > 0;
}
