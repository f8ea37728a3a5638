// A survival curve: the share of a sample's members that have had an event by each step of time,
// such as agents that died or games that ended. It is the mean over samples, with intervals.
#pragma once

#include "analysis/stats/score.h"

typedef struct Curve Curve;

Curve *curve_create(size_t step_count);
void curve_destroy(Curve *curve);

// A game, or a pair with the sides swapped.
typedef struct {
    size_t stratum; // such as one opponent in one scenario; its samples come in a row
    uint64_t luck;  // the same for samples of one seed and game number
    float length;   // of its games
} Sample;

// A sample without members is passed over.
void curve_add_sample(Curve *curve, Sample sample, int members);
// An event of one member of the latest sample.
void curve_add_event(Curve *curve, size_t step);

// An estimate for each step, or NULL if there is no sample. Release with free().
ScoreEstimate *curve_estimate(Curve *curve);
