// Cluster-robust variance within strata, and the degrees of freedom that go with it.
#include "analysis/stats/variance.h"

#include "sim/base/memory.h"

#include <gsl/gsl_statistics.h>
#include <math.h>
#include <stdlib.h>

// Up to this many degrees of freedom, a clustered variance below the independent one is put down
// to chance.
#define NOISY_DEGREES_OF_FREEDOM 10.0
// Independent results multiply their clusters' degrees of freedom by no more than this.
#define MOST_DEGREES_FACTOR 10.0

static double total_of(const Series *series) {
    double total = 0;
    for (size_t i = 0; i < series->count; i++) {
        total += (double)series->scores[i];
    }
    return total;
}

// Correlated games have correlated lengths, which shows even when one side wins them all.
static double design_effect_of_lengths(const Series *series, size_t series_count,
                                       size_t cluster_count) {
    double *totals = sk_alloc(cluster_count, sizeof *totals), independent = 0;
    for (const Series *one = series; one < series + series_count; one++) {
        if (!one->lengths || !one->clusters || one->count < 2) {
            continue;
        }
        const double deviation = gsl_stats_float_sd(one->lengths, 1, one->count);
        if (deviation > 0) {
            const double mean = gsl_stats_float_mean(one->lengths, 1, one->count);
            for (size_t i = 0; i < one->count; i++) {
                totals[one->clusters[i]] += ((double)one->lengths[i] - mean) / deviation;
            }
            independent += (double)one->count - 1;
        }
    }
    const double clustered = gsl_stats_tss_m(totals, 1, cluster_count, 0);
    free(totals);
    return independent > 0 ? clustered / independent : 0;
}

Spread spread_residuals(const Series *series, size_t series_count, size_t cluster_count,
                        double *residuals) {
    Spread spread = {.outcome_size = 1,
                     .length_design_effect =
                         design_effect_of_lengths(series, series_count, cluster_count)};
    // A single result has no spread of its own, so all such are taken as one stratum.
    double singles = 0, sum_of_singles = 0, sum = 0;
    for (const Series *one = series; one < series + series_count; one++) {
        singles += one->count == 1;
        sum_of_singles += one->count == 1 ? (double)one->scores[0] : 0;
        spread.strata += one->count > 1;
        sum += total_of(one);
    }
    spread.strata += singles > 0;
    size_t *sizes = sk_alloc(cluster_count, sizeof *sizes);
    for (const Series *one = series; one < series + series_count; one++) {
        const double size = one->count == 1 ? singles : (double)one->count;
        const double mean = (one->count == 1 ? sum_of_singles : total_of(one)) / fmax(1, size);
        const double scale = size > 1 ? sqrt(size / (size - 1)) : 0;
        for (size_t i = 0; i < one->count; i++) {
            residuals[spread.results++] = scale * ((double)one->scores[i] - mean);
            const size_t place = one->clusters ? ++sizes[one->clusters[i]] : 1;
            spread.count += place == 1;
            spread.largest = place > spread.largest ? place : spread.largest;
        }
        spread.binomial_variance += (double)one->count * mean * (1 - mean);
    }
    free(sizes);
    spread.mean = spread.results ? sum / (double)spread.results : 0.5;
    return spread;
}

Spread spread_of(const Series *series, size_t series_count, size_t cluster_count) {
    size_t results = 0;
    for (size_t s = 0; s < series_count; s++) {
        results += series[s].count;
    }
    double *residuals = sk_alloc(results, sizeof *residuals);
    double *totals = sk_alloc(cluster_count, sizeof *totals);
    Spread spread = spread_residuals(series, series_count, cluster_count, residuals);
    const double *residual = residuals;
    for (const Series *one = series; one < series + series_count; one++) {
        for (size_t i = 0; i < one->count; i++, residual++) {
            spread.variances.independent += *residual * *residual;
            if (one->clusters) {
                totals[one->clusters[i]] += *residual;
            } else {
                spread.variances.clustered += *residual * *residual;
            }
        }
    }
    spread.variances.clustered += gsl_stats_tss_m(totals, 1, cluster_count, 0);
    free(totals);
    free(residuals);
    return spread;
}

Uncertainty spread_uncertainty(const Spread *spread) {
    if (spread->count < 2 || spread->results <= spread->strata) {
        return (Uncertainty){.design_effect = 1, .unseen_design_effect = 1};
    }
    const double clustered = spread->variances.clustered;
    const double independent = spread->variances.independent;
    const double size = (double)spread->results / (double)spread->count;
    const double between = (double)(spread->results - spread->strata) / size;
    const double variance =
        clustered + fmax(0, independent - clustered) * fmin(1, NOISY_DEGREES_OF_FREEDOM / between);
    // The share of the variance that only the clusters show has only their degrees of freedom.
    // Few clusters tend to understate it, hence the root, and can hide it, so some is assumed.
    const double assumed = 1 / (1 + pow(between, 3) / 4);
    const double shown = variance > independent ? 1 - independent / variance : 0;
    const double shared = fmax(assumed, sqrt(shown));
    const double degrees_of_freedom =
        between / (shared + (1 - shared) / fmin(size, MOST_DEGREES_FACTOR));
    const double design_effect = fmin(size, 1 / (1 - shown));
    const double unseen = fmax(fmax(design_effect, fmin(size, spread->length_design_effect)),
                               1 + (size - 1) * assumed);
    // Chance alone often doubles the design effect of the lengths.
    return (Uncertainty){variance, degrees_of_freedom, fmax(design_effect, unseen / 2), unseen};
}
