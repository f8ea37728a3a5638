// Placement among anchors: exact cases, and simulated players from below the ladder to above it.
#include "analysis/stats/placement.h"

#include <gsl/gsl_rng.h>
#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

enum {
    LEVELS = 7,
    STEP = 200,
    SCENARIOS = 10,
    ROUNDS = 30 // of a pair in each scenario, as `rate` plays by default
};

static Anchor exact(int elo, double score) {
    return (Anchor){elo, 1000, {score, {score, score}, 0, 0}};
}

static void exact_scores_give_the_rating(void **state) {
    (void)state;
    for (int elo = -450; elo < 900; elo += 135) {
        const Anchor anchors[] = {
            exact(0, score_of_elo(elo)), {.elo = 100}, exact(400, score_of_elo(elo - 400))};
        const Rating rating = place_among(anchors, 3);
        assert_true(fabs(rating.elo - elo) <= 1 && rating.interval.high - rating.interval.low <= 1);
    }
}

static void an_anchors_equal_gets_its_rating(void **state) {
    (void)state;
    const Anchor anchors[] = {exact(0, 0.6), exact(200, 0.5), exact(400, 0.01)};
    assert_true(place_among(anchors, 3).elo == 200);
}

static void the_interval_spans_results_out_of_order(void **state) {
    (void)state;
    const Anchor anchors[] = {exact(0, 0.5), exact(200, 0.1), exact(400, 0.9), exact(600, 0.5)};
    const Rating rating = place_among(anchors, 4);
    assert_true(rating.elo == 0 && rating.interval.high == 600);
}

// Scenarios differ in how much strength counts, and in what suits the player.
static double true_score(double strength, size_t level, size_t scenario) {
    const double lead = strength - STEP * (double)level + 150 * ((double)(scenario % 3) - 1);
    return score_of_elo(lead * (0.2 + 0.25 * (double)scenario));
}

static double true_rating(double strength) {
    Anchor anchors[LEVELS];
    for (size_t level = 0; level < LEVELS; level++) {
        double score = 0;
        for (size_t scenario = 0; scenario < SCENARIOS; scenario++) {
            score += true_score(strength, level, scenario) / SCENARIOS;
        }
        anchors[level] = exact(STEP * (int)level, score);
    }
    return place_among(anchors, LEVELS).elo;
}

// Fills `anchors` as `rate` does.
static void simulate(gsl_rng *rng, double strength, Anchor anchors[LEVELS]) {
    float scores[LEVELS][SCENARIOS][ROUNDS];
    for (size_t level = 0; level < LEVELS; level++) {
        anchors[level] = (Anchor){.elo = STEP * (int)level};
    }
    for (int round = 0; round < ROUNDS; round++) {
        const size_t level = next_anchor(anchors, LEVELS), pair = anchors[level].count / SCENARIOS;
        Series series[SCENARIOS];
        for (size_t s = 0; s < SCENARIOS; s++) {
            const double score = true_score(strength, level, s);
            const int wins = (gsl_rng_uniform(rng) < score) + (gsl_rng_uniform(rng) < score);
            scores[level][s][pair] = (float)wins / 2;
            series[s] = (Series){.scores = scores[level][s], .count = pair + 1};
        }
        const Spread spread = spread_of(series, SCENARIOS, 0);
        anchors[level].count = spread.results;
        anchors[level].estimate = spread_estimate(&spread);
    }
}

static void simulated_players_are_covered_and_met_near_their_level(void **state) {
    (void)state;
    const int runs = 100;
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    double covered = 0, width = 0, near = 0;
    for (int run = 0; run < runs; run++) {
        const double strength = -150 + (300 + STEP * (LEVELS - 1)) * (run + 0.5) / runs;
        const double truth = true_rating(strength);
        Anchor anchors[LEVELS];
        simulate(rng, strength, anchors);
        const Interval found = place_among(anchors, LEVELS).interval;
        covered += found.low <= truth && truth <= found.high;
        width += (found.high - found.low) / runs;
        for (const Anchor *anchor = anchors; anchor < anchors + LEVELS; anchor++) {
            near += fabs(anchor->elo - truth) <= STEP ? (double)anchor->count : 0;
        }
    }
    gsl_rng_free(rng);
    print_message("coverage %.3f, mean width %.0f, near %.3f\n", covered / runs, width,
                  near / (runs * ROUNDS * SCENARIOS));
    assert_true(covered >= 0.93 * runs);
    assert_true(width < 90);
    assert_true(near > 0.8 * runs * ROUNDS * SCENARIOS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_scores_give_the_rating),
        cmocka_unit_test(an_anchors_equal_gets_its_rating),
        cmocka_unit_test(the_interval_spans_results_out_of_order),
        cmocka_unit_test(simulated_players_are_covered_and_met_near_their_level)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
