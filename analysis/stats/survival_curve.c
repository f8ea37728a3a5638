// Estimates survival curves, with the interval of spread_estimate() at each step.
#include "analysis/stats/survival_curve.h"

#include "sim/base/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    size_t first, id; // its first sample
    int members;      // of each sample
} Stratum;

typedef struct {
    uint32_t *samples; // one for each event
    size_t count, capacity;
} Events;

// Samples in a row whose lucks count up by one, as those of an epoch do.
typedef struct {
    uint64_t luck; // of the first
    uint32_t first, count;
} Run;

struct Curve {
    Stratum *strata;
    size_t stratum_count, stratum_capacity;
    Run *runs;
    size_t run_count, run_capacity;
    float *lengths; // one for each sample
    size_t sample_count, sample_capacity;
    int most_members;
    Events *steps;
    size_t step_count;
};

Curve *curve_create(size_t step_count) {
    Curve *curve = sk_alloc(1, sizeof *curve);
    curve->steps = sk_alloc(step_count, sizeof *curve->steps);
    curve->step_count = step_count;
    return curve;
}

void curve_destroy(Curve *curve) {
    for (size_t step = 0; step < curve->step_count; step++) {
        free(curve->steps[step].samples);
    }
    free(curve->steps);
    free(curve->strata);
    free(curve->runs);
    free(curve->lengths);
    free(curve);
}

void curve_add_sample(Curve *curve, Sample sample, int members) {
    if (members == 0) {
        return;
    }
    const size_t index = curve->sample_count++;
    const Stratum *last = index ? &curve->strata[curve->stratum_count - 1] : NULL;
    if (!last || last->id != sample.stratum || last->members != members) {
        curve->strata = sk_reserve(curve->strata, &curve->stratum_capacity,
                                   curve->stratum_count + 1, sizeof(Stratum));
        curve->strata[curve->stratum_count++] = (Stratum){index, sample.stratum, members};
        curve->most_members = members > curve->most_members ? members : curve->most_members;
    }
    Run *run = index ? &curve->runs[curve->run_count - 1] : NULL;
    if (run && run->luck + run->count == sample.luck) {
        run->count++;
    } else {
        curve->runs =
            sk_reserve(curve->runs, &curve->run_capacity, curve->run_count + 1, sizeof(Run));
        curve->runs[curve->run_count++] = (Run){sample.luck, (uint32_t)index, 1};
    }
    curve->lengths = sk_reserve(curve->lengths, &curve->sample_capacity, index + 1, sizeof(float));
    curve->lengths[index] = sample.length;
}

void curve_add_event(Curve *curve, size_t step) {
    Events *events = &curve->steps[step];
    events->samples =
        sk_reserve(events->samples, &events->capacity, events->count + 1, sizeof *events->samples);
    events->samples[events->count++] = (uint32_t)(curve->sample_count - 1);
}

static int by_luck(const void *left, const void *right) {
    const Run *a = left, *b = right;
    return (a->luck > b->luck) - (a->luck < b->luck);
}

// Numbers the distinct lucks from 0, and gives their count. It reorders the runs.
static size_t number_clusters(Curve *curve, uint32_t *clusters) {
    qsort(curve->runs, curve->run_count, sizeof(Run), by_luck);
    uint64_t end = 0, unused = 0; // the luck after those so far; how many below it no sample has
    for (const Run *run = curve->runs; run < curve->runs + curve->run_count; run++) {
        unused += run->luck > end ? run->luck - end : 0;
        end = run->luck + run->count > end ? run->luck + run->count : end;
        for (uint32_t i = 0; i < run->count; i++) {
            clusters[run->first + i] = (uint32_t)(run->luck + i - unused);
        }
    }
    return (size_t)(end - unused);
}

static Series *series_of(const Curve *curve, const float *shares, const uint32_t *clusters) {
    Series *series = sk_alloc(curve->stratum_count, sizeof *series);
    for (size_t s = curve->stratum_count, end = curve->sample_count; s-- > 0;) {
        const size_t first = curve->strata[s].first;
        series[s] = (Series){shares + first, clusters + first, end - first, curve->lengths + first};
        end = first;
    }
    return series;
}

// Events are counted, as a sum of their shares could pass 1 by rounding.
static void count_events(const Curve *curve, const Events *events, int *counts, float *shares) {
    const Stratum *stratum = curve->strata, *last = stratum + curve->stratum_count - 1;
    for (size_t i = 0; i < events->count; i++) {
        const uint32_t index = events->samples[i];
        while (stratum < last && stratum[1].first <= index) {
            stratum++;
        }
        shares[index] = (float)++counts[index] / (float)stratum->members;
    }
}

// The effective number of independent members in a sample: 1 if they are fully correlated,
// or if the samples can't tell.
static double independent_members(const Curve *curve, const Spread *spread) {
    const double variance = spread->variances.independent;
    return variance > 0 ? fmin(fmax(1, spread->binomial_variance / variance), curve->most_members)
                        : 1;
}

ScoreEstimate *curve_estimate(Curve *curve) {
    if (curve->sample_count == 0) {
        return NULL;
    }
    ScoreEstimate *estimates = sk_alloc(curve->step_count, sizeof *estimates);
    int *counts = sk_alloc(curve->sample_count, sizeof *counts);
    float *shares = sk_alloc(curve->sample_count, sizeof *shares);
    uint32_t *clusters = sk_alloc(curve->sample_count, sizeof *clusters);
    const size_t cluster_count = number_clusters(curve, clusters);
    Series *series = series_of(curve, shares, clusters);
    Spread spread = spread_of(series, curve->stratum_count, cluster_count);
    // The design effect of the lengths is the same at every step, and slow to find.
    const double length_design_effect = spread.length_design_effect;
    for (size_t s = 0; s < curve->stratum_count; s++) {
        series[s].lengths = NULL;
    }
    for (size_t step = 0; step < curve->step_count; step++) {
        if (curve->steps[step].count > 0) {
            count_events(curve, &curve->steps[step], counts, shares);
            spread = spread_of(series, curve->stratum_count, cluster_count);
            spread.length_design_effect = length_design_effect;
            spread.outcome_size = 1 / sqrt(independent_members(curve, &spread));
        }
        estimates[step] = spread_estimate(&spread);
    }
    free(series);
    free(clusters);
    free(shares);
    free(counts);
    return estimates;
}
