// Measures of the study's searches, compared between methods. A search is one sample.
#pragma once

#include "analysis/stats/groups.h"
#include "analysis/study/study.h"

// `argument` is the measure's own: a pace, an objective or a number of games.
typedef double MeasureSearch(const Study *study, const StudySearch *search, size_t argument);

// Scores are in points, from 0 to 100.
MeasureSearch test_score;
MeasureSearch check_score;     // in the scenarios and against the opponents of the search
MeasureSearch scenario_score;  // the same in this one of those scenarios
MeasureSearch curve_score;     // `check_score` after so many games, between its checkpoints
MeasureSearch learning_score;  // the mean of that curve over the budget
MeasureSearch objective_score; // in the test scenarios with the objective of this one
MeasureSearch objective_edge;  // the same, less the score in the others
MeasureSearch pace_change;     // of the score, at this one of STUDY_PACE_SECONDS
MeasureSearch node_count;
// Logarithms, as costs differ by factors.
MeasureSearch log_decision_cost, log_tick_cost, log_pace_cost_ratio;

// A group of values for each method.
typedef struct {
    Group groups[MOST_STUDY_METHODS];
    size_t count;
} Samples;

Samples measure_searches(const Study *study, MeasureSearch *measure, size_t argument,
                         SkArena *arena);
// Its interval holds together with those of all other pairs of methods.
Estimate samples_difference(const Samples *samples, size_t method, size_t other);
// The mean over all methods.
Estimate samples_mean(const Samples *samples);
// A method's mean less that of the others, as one of `family` intervals that hold together.
Estimate samples_lead(const Samples *samples, size_t method, size_t family);
Estimate estimate_exp(Estimate logarithm);
// The far end of its interval from 0: the two sides are within this of each other.
double estimate_bound(Estimate difference);
