// Two lineups in one scenario, as a list of pairs of games that share their luck.
#pragma once

#include "analysis/experiments/compare/measures.h"
#include "analysis/stats/score.h"

// One game in which lineup a has a seat, and the game of the same number in which b has that seat.
// With swapped sides, each lineup also plays in the other's game.
typedef struct {
    uint64_t luck;     // the same for pairs with the same seed and number; ascending in a matchup
    float results[2];  // of a in its game, and of b in its
    float ticks;       // of both games together
    uint32_t hash;     // of how both games went
    bool repeats;      // both games went exactly as those of the first pair
    bool mirrored;     // both games went exactly alike
    bool timed_out[2]; // whether each game ended on the time limit
    uint8_t
        forfeits[2]; // for each game: bit 0 if the seat's squad forfeited it, bit 1 if the other
} Pair;

// The statistics of the pairs, from a's side.
typedef struct {
    Spread scores;
    ScoreEstimate estimate; // its interval and p are NaN where they would mislead
    double elo, p_holm;
    Interval elo_interval;
    size_t wins, draws, losses;
    size_t forfeits[3]; // games forfeited by a, by b and by a fixed opponent, which count as lost
    bool deterministic; // every pair repeats the first
    bool alike;         // the lineups did the same in every game
} Finding;

// Start with the first five fields, and the rest zeroed.
typedef struct {
    size_t scenario, a, b;
    bool swapped;  // false: a and b take turns in one seat, against a fixed opponent
    bool measured; // whether to keep `measures`

    Pair *pairs;
    size_t count, capacity;
    PairedMeasure measures[MEASURE_COUNT];
    CostTotals costs[2]; // a's and b's
    uint64_t first_hashes[2];
    Finding finding;
} Matchup;

// Appends the pairs from game number `first` on. Seats of a later seed need a higher `seed_index`.
bool matchup_read(Matchup *matchup, LabStore *store, const Seat seats[2], uint32_t seed_index,
                  int64_t first, SkError *error);
void matchup_free(Matchup *matchup);

// a's score in the pair: 0.5 when both did as well.
static inline float pair_score(const Pair *pair) {
    return (pair->results[0] + 1 - pair->results[1]) / 2;
}
