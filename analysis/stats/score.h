// The mean of results from 0 to 1: its interval, p and Elo.
#pragma once

#include "analysis/stats/variance.h"

#define SIGNIFICANCE 0.05

// Running totals of independent results of one kind. A zeroed one is empty.
typedef struct {
    size_t count;
    double sum, sum_of_squares;
} Scores;

typedef struct {
    double low, high;
} Interval;

typedef struct {
    double score;      // the plain mean
    Interval interval; // 95%, clipped to 0..1
    double half_width; // before clipping; infinite if the results can't show how they vary
    double p;          // two-sided, against 0.5; below 0.05 exactly when the interval excludes 0.5
} ScoreEstimate;

void scores_add(Scores *scores, double score);
// Wilson's interval, for as many wins and losses as would vary as much as these results do.
ScoreEstimate spread_estimate(const Spread *spread);
ScoreEstimate scores_estimate(const Scores *scores);
// How many clusters that vary as these do would show a true score `gap` away from 0.5, four times
// in five, at this level of significance. No fewer than there are.
double scores_needed(const Spread *spread, double gap, double level);

// What the loser of a clean sweep is credited with, so that ratings stay finite: half of the
// least that a pair can give.
#define PSEUDO_COUNT 0.125

// The score, but no nearer to 0 or 1 than PSEUDO_COUNT over `count` results.
double bounded_score(double score, size_t count);
// Finite, as it is that of the bounded score.
double elo_of_score(double score, size_t count);
// An end at 0 or 1 is open, and so infinite.
Interval elo_of_interval(Interval scores);
double score_of_elo(double elo);

// Holm's step-down correction, which may be in place. NaN marks a test that was not made.
void holm_adjust(const double *p, double *adjusted, size_t count);
