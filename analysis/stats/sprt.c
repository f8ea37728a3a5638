// The generalised SPRT's log-likelihood ratio, by constrained maximum likelihood.
#include "analysis/stats/sprt.h"

#include "analysis/stats/score.h"
#include "sim/base/memory.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>

enum {
    MOST_ITERATIONS = 200
};

// The likeliest distribution with a given mean weighs each observed score by
// 1 / (1 + m * (score - mean)), for the Lagrange multiplier m that makes slope() zero.
typedef struct {
    const size_t *counts;
    size_t bins;
    double mean;
} Constraint;

static double offset_of(const Constraint *constraint, size_t bin) {
    return (double)bin / (double)(constraint->bins - 1) - constraint->mean;
}

static double multiplier_equation(double multiplier, void *context) {
    const Constraint *constraint = context;
    double sum = 0;
    for (size_t bin = 0; bin < constraint->bins; bin++) {
        const double offset = offset_of(constraint, bin);
        sum += (double)constraint->counts[bin] * offset / (1 + multiplier * offset);
    }
    return sum;
}

static double find_multiplier(Constraint *constraint) {
    const double inside = 1 - 1e-12;
    const double low = -inside / (1 - constraint->mean), high = inside / constraint->mean;
    // With no zero between them, the missing weight goes to a score of 0 or 1 that was never seen.
    if (multiplier_equation(low, constraint) <= 0) {
        return low;
    }
    if (multiplier_equation(high, constraint) >= 0) {
        return high;
    }
    gsl_function function = {multiplier_equation, constraint};
    gsl_root_fsolver *solver = sk_allocated(gsl_root_fsolver_alloc(gsl_root_fsolver_brent));
    gsl_root_fsolver_set(solver, &function, low, high);
    int status = GSL_CONTINUE;
    for (int i = 0; i < MOST_ITERATIONS && status == GSL_CONTINUE; i++) {
        gsl_root_fsolver_iterate(solver);
        status = gsl_root_test_interval(gsl_root_fsolver_x_lower(solver),
                                        gsl_root_fsolver_x_upper(solver), 1e-12, 1e-12);
    }
    const double multiplier = gsl_root_fsolver_root(solver);
    gsl_root_fsolver_free(solver);
    return multiplier;
}

// The log-likelihood, minus that of the observed frequencies, which cancels in a ratio.
static double log_likelihood(const size_t *counts, size_t bins, double elo) {
    Constraint constraint = {counts, bins, score_of_elo(elo)};
    const double multiplier = find_multiplier(&constraint);
    double sum = 0;
    for (size_t bin = 0; bin < bins; bin++) {
        sum -= (double)counts[bin] * log1p(multiplier * offset_of(&constraint, bin));
    }
    return sum;
}

double sprt_log_likelihood_ratio(const size_t *counts, size_t bins, double elo0, double elo1) {
    return log_likelihood(counts, bins, elo1) - log_likelihood(counts, bins, elo0);
}
