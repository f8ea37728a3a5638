#include "analysis/stats/score.h"

#include "analysis/stats/missing.h"
#include "sim/base/memory.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

#define POWER 0.8
// The least variance of a total, so that results which happen to agree never look certain: that of
// one 0 and one 1. Strata at opposite ends can hide larger surprises, and get more.
#define GUARD 0.5
#define POLAR_GUARD 1.5

void scores_add(Scores *scores, double score) {
    scores->count++;
    scores->sum += score;
    scores->sum_of_squares += score * score;
}

// How many independent wins and losses would vary as much as the results.
static double effective_count(const Spread *spread, Uncertainty uncertainty) {
    const double results = (double)spread->results, lump = uncertainty.lump;
    const double binomial = results * spread->mean * (1 - spread->mean);
    const double polar = binomial > 0 ? 1 - spread->ceiling / binomial : 0;
    const double guard = lump * (GUARD + POLAR_GUARD * pow(polar, 4));
    return results * hypot(binomial, guard) / hypot(uncertainty.variance, guard * lump);
}

ScoreEstimate spread_estimate(const Spread *spread) {
    const Uncertainty uncertainty = spread_uncertainty(spread);
    if (uncertainty.freedom == 0) {
        return (ScoreEstimate){spread->mean, {0, 1}, .half_width = HUGE_VAL, .p = 1};
    }
    const double t = gsl_cdf_tdist_Qinv(SIGNIFICANCE / 2, uncertainty.freedom);
    const double count = effective_count(spread, uncertainty), padded = count + t * t;
    const double lead = fabs(spread->mean - 0.5), centre = lead * count / padded;
    // Nothing is surer than a clean sweep, which shows no spread and so counts each lump once.
    const double lumps = (double)spread->results / uncertainty.unseen_lump;
    const double inner = fmin(centre - t * sqrt(count * (0.25 - lead * lead) + t * t / 4) / padded,
                              lumps / (lumps + t * t) - 0.5);
    const double statistic = fmin(2 * lead * sqrt(count), sqrt(lumps));
    // Agresti and Coull's end, as Wilson's stops short after one or two losses.
    const double outer = centre + t * sqrt((0.25 - centre * centre) / padded);
    const Interval interval = spread->mean < 0.5 ? (Interval){fmax(0, 0.5 - outer), 0.5 - inner}
                                                 : (Interval){0.5 + inner, fmin(1, 0.5 + outer)};
    return (ScoreEstimate){spread->mean, interval, (outer - inner) / 2,
                           2 * gsl_cdf_tdist_Q(statistic, uncertainty.freedom)};
}

ScoreEstimate scores_estimate(const Scores *scores) {
    const double count = (double)scores->count, mean = count > 0 ? scores->sum / count : 0.5;
    const double squares = fmax(0, scores->sum_of_squares - scores->sum * mean);
    const double variance = count > 1 ? squares * count / (count - 1) : 0;
    return spread_estimate(&(Spread){.count = scores->count,
                                     .results = scores->count,
                                     .strata = 1,
                                     .mean = mean,
                                     .variances = {variance, variance},
                                     .ceiling = count * mean * (1 - mean)});
}

double scores_needed(const Spread *spread, double gap, double level) {
    const Uncertainty seen = spread_uncertainty(spread);
    const double results = (double)spread->results;
    // Of one result. While no spread is known, that of two even games stands in.
    const double variance =
        seen.variance > 0 ? seen.variance / results : results / (double)spread->count / 8;
    for (double growth = 1;; growth *= 1.02) {
        Spread grown = *spread;
        grown.count = (size_t)ceil(growth * (double)spread->count);
        grown.results = grown.count * spread->results / spread->count;
        const double total = variance * (double)grown.results;
        const double scale = (double)grown.results / results;
        grown.variances = (Variances){total, fmin(total, scale * spread->variances.independent)};
        grown.ceiling *= scale;
        // The lead that four runs in five exceed.
        const double lead =
            gap - gsl_cdf_ugaussian_Pinv(POWER) * sqrt(total) / (double)grown.results;
        grown.mean = 0.5 + lead;
        if (lead > 0 && spread_estimate(&grown).p < level) {
            return (double)grown.count;
        }
    }
}

double elo_of_score(double score, size_t count) {
    const double least = CONSOLATION / ((double)count + 2 * CONSOLATION);
    const double bounded = fmin(fmax(score, least), 1 - least);
    return 400 * log10(bounded / (1 - bounded));
}

double score_of_elo(double elo) {
    return 1 / (1 + pow(10, -elo / 400));
}

void holm_adjust(const double *p, double *adjusted, size_t count) {
    double *keys = sk_alloc(count, sizeof *keys);
    size_t *order = sk_alloc(count, sizeof *order), tests = 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = isnan(p[i]) ? HUGE_VAL : p[i];
        tests += isnan(p[i]) ? 0 : 1;
    }
    gsl_sort_index(order, keys, 1, count);
    double highest = 0;
    for (size_t rank = 0; rank < count; rank++) {
        if (rank < tests) {
            highest = fmax(highest, fmin(1, (double)(tests - rank) * keys[order[rank]]));
        }
        adjusted[order[rank]] = rank < tests ? highest : MISSING;
    }
    free(order);
    free(keys);
}
