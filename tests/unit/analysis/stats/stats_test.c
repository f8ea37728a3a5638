// The statistics, against known answers. Figures marked "R" are what R 4.2 gives for the same
// input.
#include "analysis/stats/missing.h"
#include "analysis/stats/ratings.h"
#include "analysis/stats/sprt.h"
#include "analysis/stats/wilcoxon.h"
#include "sim/base/math/pcg.h"
#include "sim/base/memory.h"
#include "tests/unit/support/near.h"

#include <math.h>
#include <setjmp.h>
#include <stdbool.h>

#include <cmocka.h>

static Scores of_counts(const size_t counts[5]) {
    Scores scores = {0};
    for (size_t bin = 0; bin < 5; bin++) {
        for (size_t i = 0; i < counts[bin]; i++) {
            scores_add(&scores, (double)bin / 4);
        }
    }
    return scores;
}

static ScoreEstimate estimate_of(const size_t counts[5]) {
    const Scores scores = of_counts(counts);
    return scores_estimate(&scores);
}

static void interval_and_p_match_r(void **state) {
    (void)state;
    const ScoreEstimate estimate = estimate_of((size_t[]){1, 0, 3, 2, 6});
    assert_near(estimate.score, 0.75, 0);
    // prop.test(0.75 * n, n, correct = FALSE) for n = 20.871, with t in place of z
    assert_near(estimate.interval.low, 0.509152368025, 1e-10);
    assert_near(estimate.interval.high, 0.901247346195, 1e-10);
    assert_near(estimate.p, 0.043212900484, 1e-10);
}

// The counts and answers are from the tests of fastchess.
static void known_answers_hold_to_one_percent(void **state) {
    (void)state;
    const ScoreEstimate estimate = estimate_of((size_t[]){34, 54, 63, 64, 75});
    const double low = elo_of_score(estimate.interval.low, 290);
    assert_near(elo_of_score(estimate.score, 290), 55.58, 0.01);
    assert_near((elo_of_score(estimate.interval.high, 290) - low) / 2, 27.65, 0.2765);
    const size_t counts[] = {223, 9863, 21279, 10037, 246};
    assert_near(sprt_log_likelihood_ratio(counts, 5, 0.5, 2.5), -3.07, 0.0307);
}

static void edges_stay_finite_and_wide(void **state) {
    (void)state;
    const ScoreEstimate sweep = estimate_of((size_t[]){0, 0, 0, 0, 10});
    assert_true(sweep.score == 1 && sweep.interval.high == 1 && sweep.interval.low < 0.75);
    assert_near(elo_of_score(1, 10), 400 * log10(81), 1e-9);
    assert_true(elo_of_score(1, 10) > elo_of_score(0.975, 10));
    const ScoreEstimate draws = estimate_of((size_t[]){0, 0, 10, 0, 0});
    assert_true(draws.p == 1 && draws.interval.high - draws.interval.low > 0.25);
    const ScoreEstimate one = estimate_of((size_t[]){0, 0, 0, 0, 1});
    assert_true(one.p == 1 && one.interval.low == 0 && one.interval.high == 1);
}

static void one_sided_results_have_the_closed_form_ratio(void **state) {
    (void)state;
    const double per_pair = log(score_of_elo(20) / 0.5);
    assert_near(sprt_log_likelihood_ratio((size_t[]){0, 0, 0, 0, 30}, 5, 0, 20), 30 * per_pair,
                1e-8);
    assert_near(sprt_log_likelihood_ratio((size_t[]){0, 0, 30, 0, 0}, 5, 0, 20),
                30 * log(2 - 2 * score_of_elo(20)), 1e-8);
}

static void holm_matches_r(void **state) {
    (void)state;
    const double p[] = {0.04, 0.001, MISSING, 0.03, 0.2, 0.012};
    const double expected[] = {0.09, 0.005, MISSING, 0.09, 0.2, 0.048};
    double adjusted[SK_COUNT(p)];
    holm_adjust(p, adjusted, SK_COUNT(p));
    for (size_t i = 0; i < SK_COUNT(p); i++) {
        assert_true(isnan(p[i]) ? isnan(adjusted[i]) : fabs(adjusted[i] - expected[i]) < 1e-12);
    }
}

static void wilcoxon_matches_r(void **state) {
    (void)state;
    const double distinct[] = {1.5, -0.4, 2.2, 3.1, -1.1, 0.9, 4.2, 2.8, -0.2, 1.9};
    const double tied[] = {1, -1, 2, 2, 0, 3, -2, 4, 4, 1, 0, 5}, more[] = {0, 0, 1, -1, 2, -3, 1};
    const double x[] = {1.1, 2.5, 3.7, 4.2, 6.8, 7.3, 9.9}, y[] = {0.3, 0.9, 2.1, 2.9, 3.3, 5.5};
    const double statistics[] = {48, 48, 33, 59.5};
    const double p[][4] = {
        [TWO_SIDED] = {0.037109375, 0.0403051305007, 0.101398601399, 0.146103832189},
        [LESS] = {0.986328125, 0.984346101046, 0.963286713287, 0.938089069622},
        [GREATER] = {0.0185546875, 0.0201525652504, 0.0506993006993, 0.0730519160947}};
    for (Alternative side = TWO_SIDED; side <= GREATER; side++) {
        const RankTest tests[] = {signed_rank_test(distinct, 10, side),
                                  signed_rank_test(tied, 12, side), rank_sum_test(x, 7, y, 6, side),
                                  rank_sum_test(tied, 12, more, 7, side)};
        for (size_t i = 0; i < SK_COUNT(tests); i++) {
            assert_near(tests[i].statistic, statistics[i], 0);
            assert_near(tests[i].p, p[side][i], 1e-10);
        }
        assert_near(tests[0].effect, (48.0 - 7) / 55, 1e-12);
        assert_near(tests[2].effect, (33.0 - 9) / 42, 1e-12);
    }
    const double zeros[3] = {0};
    assert_true(signed_rank_test(zeros, 3, TWO_SIDED).p == 1);
    assert_true(rank_sum_test(zeros, 3, zeros, 3, TWO_SIDED).p == 1);
}

static void ratings_match_glm_in_r(void **state) {
    (void)state;
    const uint32_t numbers[] = {0, 1, 2, 3}, others[] = {0, 1, 3, 4};
    const Contest contests[] = {{0, 1, {(float[]){1, 0.5f, 0.25f, 1}, numbers, .count = 4}},
                                {0, 2, {(float[]){1, 1, 0.5f, 1}, numbers, .count = 4}},
                                {1, 2, {(float[]){0, 0.75f, 0.5f, 0.5f}, others, .count = 4}}};
    Rating ratings[3];
    rate_players(contests, 3, 5, ratings, 3);
    assert_near(ratings[0].elo, 147.4952841230, 1e-5);
    assert_near(ratings[1].elo, -65.6508902601, 1e-5);
    assert_near(ratings[2].elo, -81.8443938629, 1e-5);
}

static void a_sweep_has_finite_ratings_with_width(void **state) {
    (void)state;
    const float wins[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    Rating ratings[2];
    const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    rate_players(&(Contest){0, 1, {wins, numbers, .count = 10}}, 1, 10, ratings, 2);
    assert_near(ratings[0].elo - ratings[1].elo, elo_of_score(1, 10), 1e-4);
    assert_true(ratings[0].interval.high - ratings[0].interval.low > 100);
}

// With probability `shared`, both games of the pair go the same way.
static float play_pair(SkPcg *random, float odds, float draws, float shared) {
    const float first = sk_pcg_unit(random);
    const float second = sk_pcg_unit(random) < shared ? first : sk_pcg_unit(random);
    const float win = odds - draws / 2, not_lose = odds + draws / 2;
    return (float)((first < win) + (first < not_lose) + (second < win) + (second < not_lose)) / 4;
}

static void intervals_cover_and_equals_are_rarely_told_apart(void **state) {
    (void)state;
    const float odds[] = {0.5f, 0.6f, 0.75f, 0.9f, 0.97f, 0.995f};
    const size_t sizes[] = {10, 15, 30, 100}, trials = 3000;
    SkPcg random = sk_pcg_seed(1, 1);
    for (size_t i = 0; i < SK_COUNT(odds) * SK_COUNT(sizes) * 4; i++) {
        const float truth = odds[i / 4 % SK_COUNT(odds)], draws = i & 1 ? 1 - truth : 0;
        size_t covered = 0, different = 0;
        for (size_t trial = 0; trial < trials; trial++) {
            Scores scores = {0};
            while (scores.count < sizes[i / 4 / SK_COUNT(odds)]) {
                scores_add(&scores, (double)play_pair(&random, truth, draws, i & 2 ? 0.7f : 0));
            }
            const ScoreEstimate found = scores_estimate(&scores);
            covered += found.interval.low <= (double)truth && (double)truth <= found.interval.high;
            different += found.p < SIGNIFICANCE;
            assert_int_equal(found.p<SIGNIFICANCE, found.interval.low> 0.5 ||
                             found.interval.high < 0.5);
        }
        assert_in_range(covered, trials * 93 / 100, trials);
        assert_true(truth != 0.5f || different <= trials * 6 / 100);
    }
}

static void sequential_errors_stay_near_five_percent(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(3, 1);
    for (int upper = 0; upper < 2; upper++) {
        int wrong = 0;
        for (int trial = 0; trial < 500; trial++) {
            size_t counts[5] = {0};
            double ratio = 0;
            while (fabs(ratio) < SPRT_BOUND) {
                counts[(int)(4 * play_pair(&random, (float)score_of_elo(60 * upper), 0.1f, 0))]++;
                ratio = sprt_log_likelihood_ratio(counts, 5, 0, 60);
            }
            wrong += (ratio > 0) != upper;
        }
        assert_in_range(wrong, 5, 35);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interval_and_p_match_r),
        cmocka_unit_test(known_answers_hold_to_one_percent),
        cmocka_unit_test(edges_stay_finite_and_wide),
        cmocka_unit_test(one_sided_results_have_the_closed_form_ratio),
        cmocka_unit_test(holm_matches_r),
        cmocka_unit_test(wilcoxon_matches_r),
        cmocka_unit_test(ratings_match_glm_in_r),
        cmocka_unit_test(a_sweep_has_finite_ratings_with_width),
        cmocka_unit_test(intervals_cover_and_equals_are_rarely_told_apart),
        cmocka_unit_test(sequential_errors_stay_near_five_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
