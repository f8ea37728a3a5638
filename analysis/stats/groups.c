// Welch's contrasts, and the one-way analysis of variance.
#include "analysis/stats/groups.h"

#include "analysis/stats/gsl_errors.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static double mean_of(Group group) {
    return gsl_stats_mean(group.values, 1, group.count);
}

static double variance_of(Group group) {
    return gsl_stats_variance(group.values, 1, group.count);
}

Estimate group_mean(Group group) {
    return groups_contrast(&group, (double[]){1}, 1, 1);
}

Estimate groups_contrast(const Group *groups, const double *weights, size_t count, size_t family) {
    exit_on_gsl_failure();
    double sum = 0, variance = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] != 0) {
            const double size = (double)groups[i].count;
            const double part = weights[i] * weights[i] * variance_of(groups[i]) / size;
            sum += weights[i] * mean_of(groups[i]);
            variance += part;
            squares += part * part / (size - 1);
        }
    }
    const double margin = squares > 0 ? gsl_cdf_tdist_Qinv(SIGNIFICANCE / 2 / (double)family,
                                                           fmax(1, variance * variance / squares)) *
                                            sqrt(variance)
                                      : 0;
    return (Estimate){sum, {sum - margin, sum + margin}};
}

static double share_at(double ratio, double size) {
    return fmax(0, 1 - size / (ratio + size - 1));
}

Estimate groups_variance_share(const Group *groups, size_t count) {
    exit_on_gsl_failure();
    const double size = (double)groups->count, between_freedom = (double)count - 1,
                 within_freedom = (double)count * (size - 1);
    double mean = 0, within = 0, between = 0;
    for (size_t i = 0; i < count; i++) {
        mean += mean_of(groups[i]) / (double)count;
        within += variance_of(groups[i]) / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        between += size * pow(mean_of(groups[i]) - mean, 2) / between_freedom;
    }
    const double ratio = between / within, tail = SIGNIFICANCE / 2;
    if (isnan(ratio)) {
        return (Estimate){ratio, {ratio, ratio}};
    }
    return (Estimate){
        share_at(ratio, size),
        {share_at(ratio / gsl_cdf_fdist_Qinv(tail, between_freedom, within_freedom), size),
         share_at(ratio * gsl_cdf_fdist_Qinv(tail, within_freedom, between_freedom), size)}};
}
