// CMA-ES on functions with known optima, successive halving on known odds, and paired gains.
#include "analysis/experiments/search/tally.h"
#include "analysis/stats/optimisers/cma_es.h"
#include "analysis/stats/optimisers/successive_halving.h"
#include "sim/base/math/pcg.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    N = 5,
    REPEATS = 20
};

static const double OPTIMUM[N] = {0.2, 0.9, 0.55, 0.35, 0.7};

static double sphere(const double *x) {
    double sum = 0;
    for (int i = 0; i < N; i++) {
        sum -= (x[i] - OPTIMUM[i]) * (x[i] - OPTIMUM[i]);
    }
    return sum;
}

// Askew, and a million times steeper one way than another: hopeless without the covariance.
static double ellipsoid(const double *x) {
    double sum = 0, partial = 0;
    for (int i = 0; i < N; i++) {
        partial += x[i] - OPTIMUM[i];
        sum -= pow(1e6, i / (N - 1.0)) * partial * partial;
    }
    return sum;
}

static double rosenbrock(const double *x) {
    double sum = 0;
    for (int i = 0; i + 1 < N; i++) {
        const double a = 1 + 2 * (x[i] - OPTIMUM[i]), b = 1 + 2 * (x[i + 1] - OPTIMUM[i + 1]);
        sum -= 100 * (b - a * a) * (b - a * a) + (1 - a) * (1 - a);
    }
    return sum;
}

static double slope(const double *x) {
    return x[0] - x[1] + x[2] - x[3] + x[4];
}

static double share_won(double odds, int64_t games, SkPcg *rng) {
    int wins = 0;
    for (int64_t game = 0; game < games; game++) {
        wins += (double)sk_pcg_unit(rng) < odds;
    }
    return wins / (double)games;
}

// With `games`, the search only sees how many of those are won at odds of 0.8 + f.
static double miss(double (*f)(const double *), const double *optimum, int generations, int games,
                   uint64_t seed) {
    CmaEs *cma_es = cma_es_create((double[N]){0.5, 0.5, 0.5, 0.5, 0.5}, N, seed);
    double *scores = calloc(cma_es_population(N), sizeof *scores), squares = 0;
    SkPcg rng = sk_pcg_seed(seed, 1);
    for (int generation = 0; generation < generations; generation++) {
        const double *points = cma_es_ask(cma_es);
        for (size_t i = 0; i < cma_es_population(N) * N; i++) {
            assert_true(points[i] >= 0 && points[i] <= 1);
        }
        for (size_t i = 0; i < cma_es_population(N); i++) {
            scores[i] = f(points + i * N);
            scores[i] = games ? share_won(0.8 + scores[i], games, &rng) : scores[i];
        }
        cma_es_tell(cma_es, scores);
    }
    for (int i = 0; i < N; i++) {
        squares += pow(cma_es_mean(cma_es)[i] - optimum[i], 2);
    }
    free(scores);
    cma_es_destroy(cma_es);
    return sqrt(squares);
}

static void cma_es_finds_known_optima(void **state) {
    (void)state;
    int valleys = 0;
    for (uint64_t seed = 0; seed < REPEATS; seed++) {
        assert_true(miss(sphere, OPTIMUM, 100, 0, seed) < 1e-5);
        assert_true(miss(ellipsoid, OPTIMUM, 300, 0, seed) < 1e-4);
        assert_true(miss(slope, (double[N]){1, 0, 1, 0, 1}, 100, 0, seed) < 0.01);
        valleys += miss(rosenbrock, OPTIMUM, 400, 0, seed) < 1e-3;
    }
    assert_true(valleys >= REPEATS - 2); // it has a second, local optimum
}

static void cma_es_sees_through_the_noise_of_games(void **state) {
    (void)state;
    double loss = 0;
    for (uint64_t seed = 0; seed < REPEATS; seed++) {
        loss += pow(miss(sphere, OPTIMUM, 28, 56, seed), 2) / REPEATS;
    }
    assert_true(loss < 0.03); // in score; it starts at 0.315
}

typedef struct {
    HalvingDef def;
    double (*odds)(const HalvingDef *def, size_t candidate);
    SkPcg rng;
    int64_t samples;
} Course;

// Blocks differ far more than candidates do.
static bool run_evaluations(void *context, Evaluation *evaluations, size_t count) {
    Course *course = context;
    for (Evaluation *evaluation = evaluations; evaluation < evaluations + count; evaluation++) {
        const double odds = course->odds(&course->def, evaluation->candidate) +
                            (evaluation->block % 2 ? 0.15 : -0.15);
        evaluation->score = share_won(odds, evaluation->samples, &course->rng);
        course->samples += evaluation->samples;
    }
    return true;
}

static double additive(const HalvingDef *def, size_t candidate) {
    double odds = 0.4;
    for (size_t factor = 0; factor < def->factor_count; factor++) {
        odds += halving_choice(def, candidate, factor) == factor % 4 ? 0.04 : 0;
    }
    return odds;
}

// One pair of choices is only good together.
static double partnered(const HalvingDef *def, size_t candidate) {
    return halving_choice(def, candidate, 1) == 2 && halving_choice(def, candidate, 3) == 1 ? 0.6
                                                                                            : 0.45;
}

// One candidate stands out, and its choices say nothing.
static double needle(const HalvingDef *def, size_t candidate) {
    (void)def;
    return candidate == 37 ? 0.6 : 0.45;
}

static double mean_winner(HalvingDef def, double (*odds)(const HalvingDef *, size_t)) {
    double sum = 0;
    for (def.seed = 0; def.seed < REPEATS; def.seed++) {
        Course course = {def, odds, .rng = sk_pcg_seed(def.seed, 1)};
        size_t winner = 0;
        assert_true(halving_run(&def, run_evaluations, &course, &winner));
        assert_int_equal(course.samples, halving_plan(&def).samples);
        sum += odds(&def, winner);
    }
    return sum / REPEATS;
}

static void races_find_the_best_of_known_odds(void **state) {
    (void)state;
    const HalvingDef squads = {5, {4, 4, 4, 4, 4}, .budget = 32000};
    assert_int_equal(halving_plan(&squads).rounds[0].candidates, 1024);
    assert_true(mean_winner(squads, additive) > 0.595);
    assert_true(mean_winner(squads, partnered) > 0.595);
    assert_true(mean_winner((HalvingDef){3, {4, 4, 4}, .budget = 32000}, needle) > 0.58);
    // Most of these never run.
    assert_true(mean_winner((HalvingDef){7, {4, 4, 4, 4, 4, 4, 4}, .budget = 32000}, additive) >
                0.66);
}

static void races_keep_to_any_budget(void **state) {
    (void)state;
    for (int64_t budget = LEAST_HALVING_BUDGET; budget < 100000; budget += 1 + budget / 7) {
        for (size_t levels = 2; levels < 9; levels++) {
            const HalvingPlan plan =
                halving_plan(&(HalvingDef){3, {levels, levels, 2}, .budget = budget});
            assert_in_range(plan.samples, budget - 1, budget);
            for (size_t round = 0; round < plan.round_count; round++) {
                assert_true(plan.rounds[round].samples > 0);
            }
        }
    }
}

static void intervals_of_gains_cover_the_truth(void **state) {
    (void)state;
    enum {
        SAMPLES = 40,
        TRIES = 1000
    };
    static const double ODDS[] = {0.7, 0.5, 0.45, 0.4};
    SkPcg rng = sk_pcg_seed(1, 1);
    int covered[2] = {0};
    for (int attempt = 0; attempt < TRIES; attempt++) {
        float scores[4][SAMPLES];
        Tally t[4];
        size_t end = SAMPLES;
        for (int which = 0; which < 4; which++) {
            for (int i = 0; i < SAMPLES; i++) {
                scores[which][i] = (float)share_won(ODDS[which], 2, &rng);
            }
            t[which] = (Tally){.scores = {scores[which], SAMPLES, SAMPLES},
                               .ends = &end,
                               .strata = 1,
                               .varies = true};
        }
        const Interval gain = gain_of(&t[0], &t[1]).interval;
        const Interval change = gain_change(&t[0], &t[1], &t[2], &t[3]).interval;
        covered[0] += gain.low < 0.2 && 0.2 < gain.high;
        covered[1] += change.low < 0.15 && 0.15 < change.high;
    }
    assert_in_range(covered[0], 930, 995);
    assert_in_range(covered[1], 930, 995);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cma_es_finds_known_optima),
                                       cmocka_unit_test(cma_es_sees_through_the_noise_of_games),
                                       cmocka_unit_test(races_find_the_best_of_known_odds),
                                       cmocka_unit_test(races_keep_to_any_budget),
                                       cmocka_unit_test(intervals_of_gains_cover_the_truth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
