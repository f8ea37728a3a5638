// Measures of one squad in one game, beside who won: damage, survival, accuracy and so on.
#pragma once

#include "analysis/experiments/compare/decision_cost.h"
#include "analysis/stats/wilcoxon.h"

typedef enum {
    MEASURE_DAMAGE,
    MEASURE_SURVIVAL,
    MEASURE_ACCURACY,
    MEASURE_HEALING,
    MEASURE_LENGTH,
    MEASURE_TIME_TO_WIN,
    MEASURE_STUCK,
    MEASURE_ACTION_CHANGES,
    MEASURE_DECISION_COST,
    MEASURE_TICK_COST,
    MEASURE_COUNT
} Measure;

typedef struct {
    const char *key, *title;
} MeasureName;

extern const MeasureName MEASURE_NAMES[MEASURE_COUNT];

// NaN where a measure has no value, as accuracy without a shot.
typedef struct {
    double of[MEASURE_COUNT];
    double timed_agent_ticks; // the weight of its decision cost in a mean
} Measures;

// A seat: one side, red or blue, in the games of one epoch.
typedef struct {
    LabEpoch epoch; // its `id`, `games` and `shard`
    SkSquad squad;
} Seat;

// The squad's run of agents in a LabResult.
typedef struct {
    int first, count;
} Members;

Members members_of(LabStore *store, const Seat *seat);
// 1 for a win, 0.5 for a draw, 0 for a loss.
float result_of(const LabResult *game, SkSquad squad);
Measures measures_of(const LabResult *game, SkSquad squad, Members members);
// The mean of two games, over those that have a value.
Measures mean_measures(const Measures *a, const Measures *b);

// The Wilcoxon test of one measure between two lineups.
typedef struct {
    size_t counts[2]; // of samples with a value
    double means[2];  // NaN without any
    RankTest test;    // with a NaN `p` if there was nothing to test
    double p_holm;    // over the measures
} MeasureTest;

// Sums over the samples that have a value.
typedef struct {
    double sum, weight;
    size_t count;
} MeasureMean;

// What the signed-rank test needs of one measure in pairs of samples. A zeroed one is empty.
typedef struct {
    MeasureMean means[2];
    double *differences; // of the pairs in which both have a value
    size_t count, capacity;
} PairedMeasure;

void paired_measures_add(PairedMeasure paired[MEASURE_COUNT], const Measures *a, const Measures *b);
void paired_measures_free(PairedMeasure paired[MEASURE_COUNT]);
// The signed-rank test on a - b, for each measure.
void test_paired_measures(const PairedMeasure paired[MEASURE_COUNT],
                          MeasureTest tests[MEASURE_COUNT]);
// The rank-sum test between the games of two independent epochs, for each measure.
bool test_epoch_measures(LabStore *store, const Seat seats[2], Alternative alternative,
                         MeasureTest tests[MEASURE_COUNT], SkError *error);
