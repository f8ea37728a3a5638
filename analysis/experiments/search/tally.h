// One lineup's results over many epochs, and paired differences between lineups.
#pragma once

#include "analysis/experiments/compare/measures.h"
#include "analysis/stats/score.h"

typedef struct {
    float *items;
    size_t count, capacity;
} Floats;

// Tallies that were filled from the same seeds in the same order are paired. A zeroed one is empty.
typedef struct {
    Floats scores; // one for each independent sample: a game, or a pair with the sides swapped
    size_t *ends;  // of each stratum of scores, which is one reading
    size_t strata, strata_capacity;
    int64_t first_epoch; // that it read; 0 for none
    CostTotals costs;
    bool varies;   // unless each of its epochs has shown the same game over and over
    bool reversed; // it is the other side of another tally
} Tally;

// Adds a stratum with a sample for each game number: the mean over these seats.
bool tally_read(Tally *tally, LabStore *store, const Seat *seats, int seat_count, SkError *error);
// The same tally from the opponent's side.
Tally tally_reversed(const Tally *tally);
// The scores of some of its strata.
Tally tally_strata(const Tally *tally, size_t first, size_t count);
void tally_free(Tally *tally);

// Has no interval or p if every game was the same.
ScoreEstimate tally_estimate(const Tally *tally);

// A difference in score.
typedef struct {
    double value;
    Interval interval;
    double p, p_holm;
} Gain;

// a - b
Gain gain_of(const Tally *a, const Tally *b);
// (a - b) - (c - d)
Gain gain_change(const Tally *a, const Tally *b, const Tally *c, const Tally *d);
// For a test that isn't made.
#define UNKNOWN ((double)NAN)
#define NO_GAIN ((Gain){UNKNOWN, {UNKNOWN, UNKNOWN}, UNKNOWN, UNKNOWN})
// Holm's correction over one family of tests.
void gains_correct(Gain *gains, size_t count);

static inline bool gain_is_significant(Gain gain) {
    return gain.p_holm < SIGNIFICANCE;
}
