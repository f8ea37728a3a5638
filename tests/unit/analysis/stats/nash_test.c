// Nash averages: games with known equilibria, random games, copies, and the intervals' coverage.
#include "analysis/stats/nash.h"
#include "sim/base/memory.h"
#include "tests/unit/support/near.h"

#include <gsl/gsl_rng.h>
#include <math.h>
#include <setjmp.h>
#include <stdbool.h>

#include <cmocka.h>

enum {
    MOST = 32
};

// `upper` holds the payoffs above the diagonal, row by row.
static void fill(const double *upper, size_t n, double *payoffs) {
    for (size_t a = 0; a < n; a++) {
        payoffs[a * n + a] = 0;
        for (size_t b = a + 1; b < n; b++) {
            payoffs[a * n + b] = *upper;
            payoffs[b * n + a] = -*upper++;
        }
    }
}

static void known_games_have_their_equilibria(void **state) {
    (void)state;
    static const struct {
        size_t players;
        double upper[10], weights[5];
    } GAMES[] = {
        {3, {-1, 1, -1}, {1. / 3, 1. / 3, 1. / 3}},               // rock, paper, scissors
        {3, {0.1, -0.2, 0.3}, {3. / 6, 2. / 6, 1. / 6}},          // each as the other two's stake
        {3, {0.001, 0.1, 0.5}, {1, 0, 0}},                        // a narrow winner takes all
        {3, {0, 0, 0}, {1. / 3, 1. / 3, 1. / 3}},                 // any mix will do
        {3, {0, 0.3, -0.1}, {0.5, 0.5, 0}},                       // any with a quarter of the first
        {3, {0, 0.1, -0.3}, {0.75, 0.25, 0}},                     // any with three quarters of it
        {4, {-1, 1, -1, -1, 1, -1}, {0, 1. / 3, 1. / 3, 1. / 3}}, // the well replaces rock
        {4, {-1, 1, 1, -1, -1, 0}, {1. / 3, 1. / 3, 1. / 6, 1. / 6}}, // two scissors
        // Rock, paper, scissors, fire, water.
        {5, {-1, 1, -1, 1, -1, -1, 1, -1, 1, -1}, {1. / 9, 1. / 9, 1. / 9, 1. / 3, 1. / 3}}};
    for (size_t game = 0; game < SK_COUNT(GAMES); game++) {
        double payoffs[25], weights[5];
        fill(GAMES[game].upper, GAMES[game].players, payoffs);
        nash_equilibrium(payoffs, GAMES[game].players, weights);
        for (size_t i = 0; i < GAMES[game].players; i++) {
            assert_near(weights[i], GAMES[game].weights[i], 1e-6);
        }
    }
}

static double value_of(const double *payoffs, size_t n, size_t player, const double *weights) {
    double value = 0;
    for (size_t i = 0; i < n; i++) {
        value += payoffs[player * n + i] * weights[i];
    }
    return value;
}

static void nobody_beats_the_equilibrium_of_a_random_game(void **state) {
    for (size_t game = 0; game < 150; game++) {
        const size_t n = 3 + game % (MOST - 2);
        double upper[MOST * MOST], payoffs[MOST * MOST], weights[MOST], total = 0;
        for (size_t i = 0; i < n * n; i++) {
            const double payoff = gsl_rng_uniform(*state) - 0.5;
            upper[i] = game / 30 % 2 ? round(2 * payoff) / 2 : payoff; // sweeps and ties
        }
        fill(upper, n, payoffs);
        nash_equilibrium(payoffs, n, weights);
        for (size_t i = 0; i < n; i++) {
            assert_true(weights[i] >= 0 && value_of(payoffs, n, i, weights) < 1e-7);
            total += weights[i];
        }
        assert_near(total, 1, 1e-12);
    }
}

// A cycle of three, and one who loses to their mix by 10 points.
static const double CYCLE[] = {0.1, -0.2, 0.3, 0.3, -0.15, 0};
static const double CYCLE_SCORES[] = {0.5, 0.5, 0.5, 0.4};
static const double CYCLE_WEIGHTS[] = {3. / 6, 2. / 6, 1. / 6, 0};

static void near_copies_move_nobody(void **state) {
    double original[16];
    fill(CYCLE, 4, original);
    for (size_t copied = 0; copied < 4; copied++) {
        const size_t n = 12;
        double upper[MOST * MOST], payoffs[MOST * MOST], weights[MOST], *next = upper;
        for (size_t a = 0; a < n; a++) {
            for (size_t b = a + 1; b < n; b++) {
                *next++ = original[(a < 4 ? a : copied) * 4 + (b < 4 ? b : copied)] +
                          (b < 4 ? 0 : 0.01 * (gsl_rng_uniform(*state) - 0.5));
            }
        }
        fill(upper, n, payoffs);
        nash_equilibrium(payoffs, n, weights);
        for (size_t i = 0; i < n; i++) {
            assert_near(0.5 + value_of(payoffs, n, i, weights), CYCLE_SCORES[i < 4 ? i : copied],
                        0.015);
        }
    }
}

// With `shared` luck, one number decides all the results of a cluster.
static void simulate(gsl_rng *rng, const double *upper, size_t count, bool shared,
                     NashAverage averages[4]) {
    SkArena arena = {0};
    Contest contests[6], *contest = contests;
    uint32_t *clusters = SK_NEW(&arena, uint32_t, count);
    double *luck = SK_NEW(&arena, double, count);
    for (size_t a = 0; a < 4; a++) {
        for (size_t b = a + 1; b < 4; b++, upper++) {
            float *scores = SK_NEW(&arena, float, count);
            for (uint32_t i = 0; i < count; i++) {
                clusters[i] = i;
                luck[i] = shared && contest > contests ? luck[i] : gsl_rng_uniform(rng);
                scores[i] = luck[i] < 0.5 + *upper ? 1.0f : 0.0f;
            }
            *contest++ = (Contest){a, b, {scores, clusters, count, NULL}};
        }
    }
    nash_averages(contests, 6, count, averages, 4);
    sk_arena_free(&arena);
}

static bool holds(Interval interval, double value) {
    return interval.low <= value && value <= interval.high;
}

static void intervals_cover_and_narrow(void **state) {
    static const size_t COUNTS[] = {10, 60, 1000};
    const int runs = 20;
    int scores = 0, weights = 0;
    double widths[SK_COUNT(COUNTS)] = {0};
    for (size_t c = 0; c < SK_COUNT(COUNTS); c++) {
        for (int run = 0; run < runs; run++) {
            NashAverage averages[4];
            simulate(*state, CYCLE, COUNTS[c], run % 2, averages);
            for (size_t i = 0; i < 4; i++) {
                scores += holds(averages[i].score_interval, CYCLE_SCORES[i]);
                weights += holds(averages[i].weight_interval, CYCLE_WEIGHTS[i]);
            }
            widths[c] += (averages[3].score_interval.high - averages[3].score_interval.low) / runs;
        }
    }
    assert_true(scores >= 0.93 * 12 * runs && weights >= 0.93 * 12 * runs);
    assert_true(widths[0] > widths[1] && widths[1] > 2 * widths[2] && widths[2] < 0.08);
}

static void a_short_sweep_is_not_certain(void **state) {
    NashAverage averages[4];
    simulate(*state, (double[]){0.5, 0.5, 0.5, 0.5, 0.5, 0.5}, 2, false, averages);
    assert_true(averages[0].weight == 1 && averages[0].score == 0.5 && averages[1].score == 0);
    assert_true(averages[0].weight_interval.low < 0.9 && averages[1].score_interval.high == 0.5);
    simulate(*state, CYCLE, 1, false, averages);
    assert_true(isnan(averages[0].score_interval.low));
}

static int make_rng(void **state) {
    *state = gsl_rng_alloc(gsl_rng_mt19937);
    return 0;
}

static int free_rng(void **state) {
    gsl_rng_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_games_have_their_equilibria),
        cmocka_unit_test(nobody_beats_the_equilibrium_of_a_random_game),
        cmocka_unit_test(near_copies_move_nobody), cmocka_unit_test(intervals_cover_and_narrow),
        cmocka_unit_test(a_short_sweep_is_not_certain)};
    return cmocka_run_group_tests(tests, make_rng, free_rng);
}
