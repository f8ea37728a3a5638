// Seeded simulations of studies with five searches a method, and known values.
#include "analysis/stats/groups.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <setjmp.h>
#include <stdbool.h>

#include <cmocka.h>

enum {
    TRIALS = 3000,
    METHODS = 6,
    SEARCHES = 5,
    PAIRS = METHODS * (METHODS - 1) / 2
};

typedef struct {
    double values[METHODS][SEARCHES];
    Group groups[METHODS];
} Simulated;

static void simulate(gsl_rng *rng, const double *means, const double *deviations, Simulated *out) {
    for (int method = 0; method < METHODS; method++) {
        for (int i = 0; i < SEARCHES; i++) {
            out->values[method][i] = means[method] + gsl_ran_gaussian(rng, deviations[method]);
        }
        out->groups[method] = (Group){out->values[method], SEARCHES};
    }
}

static bool covers(Estimate estimate, double truth) {
    return estimate.interval.low <= truth && truth <= estimate.interval.high;
}

// Student's sleep data, and R's t.test() of them.
static void contrasts_match_known_values(void **state) {
    (void)state;
    const Group groups[] = {{(double[]){0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}, 10},
                            {(double[]){1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}, 10}};
    const Estimate difference = groups_contrast(groups, (double[]){1, -1}, 2, 1);
    assert_true(fabs(difference.interval.low + 3.3654832) < 1e-6);
    assert_true(fabs(difference.interval.high - 0.2054832) < 1e-6);
}

static void intervals_hold_with_unequal_variances(void **state) {
    (void)state;
    static const double MEANS[METHODS] = {60, 60, 61, 55, 58, 30},
                        DEVIATIONS[METHODS] = {2, 3, 3, 5, 8, 12};
    static const double LEAD[METHODS] = {1, -0.2, -0.2, -0.2, -0.2, -0.2};
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    int means = 0, families = 0, leads = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Simulated study;
        simulate(rng, MEANS, DEVIATIONS, &study);
        means += covers(group_mean(study.groups[4]), MEANS[4]);
        leads += covers(groups_contrast(study.groups, LEAD, METHODS, 1), 60 - 264.0 / 5);
        bool all = true;
        for (int a = 0; a < METHODS; a++) {
            for (int b = 0; b < a; b++) {
                all &= covers(groups_contrast((Group[]){study.groups[a], study.groups[b]},
                                              (double[]){1, -1}, 2, PAIRS),
                              MEANS[a] - MEANS[b]);
            }
        }
        families += all;
    }
    gsl_rng_free(rng);
    print_message("covered: means %d, leads %d, families %d of %d\n", means, leads, families,
                  TRIALS);
    assert_in_range(means, TRIALS * 935 / 1000, TRIALS * 965 / 1000);
    assert_in_range(leads, TRIALS * 935 / 1000, TRIALS * 970 / 1000);
    assert_in_range(families, TRIALS * 935 / 1000, TRIALS * 985 / 1000);
}

static void the_share_of_variance_is_covered(void **state) {
    (void)state;
    static const double ONES[METHODS] = {1, 1, 1, 1, 1, 1}, SHARES[] = {0.1, 0.5, 0.9};
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    for (const double *share = SHARES; share < SHARES + 3; share++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double means[METHODS];
            for (int method = 0; method < METHODS; method++) {
                means[method] = gsl_ran_gaussian(rng, sqrt(*share / (1 - *share)));
            }
            Simulated study;
            simulate(rng, means, ONES, &study);
            covered += covers(groups_variance_share(study.groups, METHODS), *share);
        }
        assert_in_range(covered, TRIALS * 935 / 1000, TRIALS * 965 / 1000);
    }
    gsl_rng_free(rng);
}

static void groups_that_never_vary_have_no_width(void **state) {
    (void)state;
    const Group low = {(double[]){1, 1}, 2}, high = {(double[]){3, 3}, 2};
    assert_true(group_mean(low).interval.low == 1 && group_mean(low).interval.high == 1);
    assert_true(groups_variance_share((Group[]){low, high}, 2).value == 1);
    assert_true(isnan(groups_variance_share((Group[]){low, low}, 2).value));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(contrasts_match_known_values),
                                       cmocka_unit_test(intervals_hold_with_unequal_variances),
                                       cmocka_unit_test(the_share_of_variance_is_covered),
                                       cmocka_unit_test(groups_that_never_vary_have_no_width)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
