// Wilson intervals, p-values and sample sizes for mean scores; Elo; Holm's correction.
#include "analysis/stats/score.h"

#include "analysis/stats/missing.h"
#include "sim/base/memory.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

#define POWER 0.8
// With more clusters, Student's t costs next to nothing.
#define MOST_EXACT 100
// The least variance of a total, so that results which happen to agree never look certain: that of
// one 0 and one 1. Strata at opposite ends can hide more variance, and get a higher floor.
#define VARIANCE_FLOOR 0.5
#define POLARISED_FLOOR 1.5

void scores_add(Scores *scores, double score) {
    scores->count++;
    scores->sum += score;
    scores->sum_of_squares += score * score;
}

// The effective sample size: how many independent wins and losses would vary as much.
static double effective_count(const Spread *spread, Uncertainty uncertainty) {
    const double results = (double)spread->results, design_effect = uncertainty.design_effect;
    const double binomial = results * spread->mean * (1 - spread->mean);
    const double polarisation = binomial > 0 ? 1 - spread->binomial_variance / binomial : 0;
    const double variance_floor = design_effect * spread->outcome_size * spread->outcome_size *
                                  (VARIANCE_FLOOR + POLARISED_FLOOR * pow(polarisation, 4));
    return results * hypot(binomial, variance_floor) /
           hypot(uncertainty.variance, variance_floor * design_effect);
}

// The estimate for the leading side: its interval's ends, which may pass 1, and p.
typedef struct {
    double low, high, p;
} Lead;

static Lead wilson(double score, double count, double degrees_of_freedom) {
    const double t = gsl_cdf_tdist_Qinv(SIGNIFICANCE / 2, degrees_of_freedom),
                 padded = count + t * t;
    const double centre = (score * count + t * t / 2) / padded;
    // The upper end is Agresti and Coull's, as Wilson's stops short after one or two losses.
    return (Lead){centre - t * sqrt(count * score * (1 - score) + t * t / 4) / padded,
                  centre + t * sqrt(centre * (1 - centre) / padded),
                  2 * gsl_cdf_tdist_Q((2 * score - 1) * sqrt(count), degrees_of_freedom)};
}

// Clopper and Pearson's lower end, with each cluster as a single win or loss. No spread is greater,
// so this needs no allowance for having estimated it.
static void tighten_to_worst_case(const Spread *spread, double score, Lead *lead) {
    const double count = (double)spread->results / (double)spread->largest, wins = score * count;
    const double losses = count - wins;
    if (count > MOST_EXACT) {
        return;
    }
    lead->p = fmin(lead->p, 2 * gsl_cdf_beta_P(0.5, wins, losses + 1));
    if (gsl_cdf_beta_P(lead->low, wins, losses + 1) < SIGNIFICANCE / 2) {
        lead->low = gsl_cdf_beta_Pinv(SIGNIFICANCE / 2, wins, losses + 1);
    }
}

ScoreEstimate spread_estimate(const Spread *spread) {
    const Uncertainty uncertainty = spread_uncertainty(spread);
    if (uncertainty.degrees_of_freedom == 0) {
        return (ScoreEstimate){spread->mean, {0, 1}, .half_width = HUGE_VAL, .p = 1};
    }
    const double score = fmax(spread->mean, 1 - spread->mean);
    Lead lead = wilson(score, effective_count(spread, uncertainty), uncertainty.degrees_of_freedom);
    // Nothing is surer than a clean sweep, which shows no spread and so counts correlated results
    // once.
    const Lead sweep = wilson(1, (double)spread->results / uncertainty.unseen_design_effect,
                              uncertainty.degrees_of_freedom);
    lead.low = fmin(lead.low, sweep.low);
    lead.p = fmax(lead.p, sweep.p);
    tighten_to_worst_case(spread, score, &lead);
    const double high = fmin(1, lead.high);
    return (ScoreEstimate){spread->mean,
                           spread->mean < 0.5 ? (Interval){1 - high, 1 - lead.low}
                                              : (Interval){lead.low, high},
                           (lead.high - lead.low) / 2, lead.p};
}

ScoreEstimate scores_estimate(const Scores *scores) {
    const double count = (double)scores->count, mean = count > 0 ? scores->sum / count : 0.5;
    const double squares = fmax(0, scores->sum_of_squares - scores->sum * mean);
    const double variance = count > 1 ? squares * count / (count - 1) : 0;
    return spread_estimate(&(Spread){.count = scores->count,
                                     .results = scores->count,
                                     .largest = 1,
                                     .strata = 1,
                                     .mean = mean,
                                     .outcome_size = 1,
                                     .variances = {variance, variance},
                                     .binomial_variance = count * mean * (1 - mean)});
}

// The best guess at the total's variance, where an interval errs on the safe side: what correlation
// adds counts as far as it stands out from the noise of its estimate.
static double expected_variance(const Spread *spread) {
    const double independent = spread->variances.independent, count = (double)spread->count;
    const double seen = count > 1 ? spread_uncertainty(spread).variance : independent;
    const double base = fmin(seen, independent), excess = seen - base;
    const double added =
        excess > 0 ? pow(excess, 3) / (excess * excess + 2 * base * base / (count - 1)) : 0;
    // A few results that happen to agree are taken to vary as even pairs do.
    return fmax(base + added, fmin(VARIANCE_FLOOR, (double)spread->results / 8));
}

double scores_needed(const Spread *spread, double gap, double level) {
    const double results = (double)spread->results, variance = expected_variance(spread) / results;
    for (double growth = 1;; growth *= 1.02) {
        Spread grown = *spread;
        grown.count = (size_t)ceil(growth * (double)spread->count);
        grown.results = grown.count * spread->results / spread->count;
        const double total = variance * (double)grown.results;
        const double scale = (double)grown.results / results;
        grown.variances = (Variances){total, fmin(total, scale * spread->variances.independent)};
        grown.binomial_variance *= scale;
        // The lead that is exceeded with 80% power.
        const double lead =
            gap - gsl_cdf_ugaussian_Pinv(POWER) * sqrt(total) / (double)grown.results;
        grown.mean = 0.5 + lead;
        if (lead > 0 && spread_estimate(&grown).p < level) {
            return (double)grown.count;
        }
    }
}

double bounded_score(double score, size_t count) {
    const double least = PSEUDO_COUNT / ((double)count + 2 * PSEUDO_COUNT);
    return fmin(fmax(score, least), 1 - least);
}

static double unbounded_elo(double score) {
    return 400 * log10(score / (1 - score));
}

double elo_of_score(double score, size_t count) {
    return unbounded_elo(bounded_score(score, count));
}

Interval elo_of_interval(Interval scores) {
    return (Interval){unbounded_elo(scores.low), unbounded_elo(scores.high)};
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
