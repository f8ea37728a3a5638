// A tournament: the matchups among several lineups over several scenarios, and their statistics.
#pragma once

#include "analysis/experiments/compare/matchup.h"
#include "analysis/experiments/compare/squad_changes.h"
#include "analysis/stats/nash.h"

enum {
    MOST_LINEUPS = 32
};

// Two lineups over all scenarios. Games of one number share their luck, so the sample is the mean
// of that number's pairs.
typedef struct {
    size_t a, b;
    Finding finding;
} HeadToHead;

// One lineup's row in the standings.
typedef struct {
    size_t lineup;
    ScoreEstimate estimate; // against all whom it met, or against the fixed opponent
    Rating rating;
    Cost cost;
} Standing;

typedef enum {
    SPRT_UNDECIDED,
    SPRT_LOWER,
    SPRT_UPPER
} SprtDecision;

// A sequential probability ratio test: its two hypotheses, and where it stands.
typedef struct {
    bool used;
    double elo0, elo1, ratio;
    SprtDecision decision;
} Sprt;

typedef struct {
    const char **lineups, **scenarios; // labels
    size_t lineup_count, scenario_count;
    Matchup *matchups; // each with a < b
    size_t matchup_count;
    // When the lineups took turns on one side: their opponent's label, else NULL.
    const char *opponent;
    SkSquad side;
    bool single_candidate; // a single candidate, which is scored against the opponent as the second
                           // lineup
    // The names of the opponents, if there are several. In swapped pairs they are the last lineups.
    const char *const *pool;
    size_t pool_size;
    bool results_are_pairs; // it is a pool_tournament(), in which each result is the score of two
                            // games
    Sprt sprt;
    const char
        *same_name_note; // a sentence on which file is which, where the names don't tell; or NULL
    const char *squad_changes_note; // squad_changes_sentence() of the lineups; may be NULL

    // Set by tournament_judge().
    HeadToHead *head_to_heads;
    size_t head_to_head_count;
    Standing *standings; // the best first

    SkArena arena;
} Tournament;

// Every matchup must have a pair.
void tournament_analyse(Tournament *tournament);
void tournament_free(Tournament *tournament);

// The same finding from b's side.
Finding finding_reversed(Finding finding);
// The finding from `a`'s side. False if the two never met.
bool tournament_finding(const Tournament *tournament, size_t a, size_t b, Finding *finding);
// One for each lineup. False unless three or more have all met each other in swapped pairs.
bool tournament_nash(const Tournament *tournament, NashAverage averages[MOST_LINEUPS]);

static inline bool is_significant(const Finding *finding) {
    return finding->p_holm < SIGNIFICANCE;
}
