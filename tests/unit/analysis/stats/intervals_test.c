// Seeded simulations: intervals cover the truth and are no wider than they need be, and the advice
// on more games has its promised power.
#include "analysis/experiments/compare/sample_size.h"
#include "analysis/experiments/search/tally.h"
#include "sim/base/math/pcg.h"

#include <gsl/gsl_cdf.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    TRIALS = 1500,
    MOST_PLAYERS = 4,
    MOST_PAIRS = 2000
};

#define LEAST_COVERAGE 0.93
#define MOST_WIDTH 1.25

// What one figure's intervals did over the trials.
typedef struct {
    double trials, covered, widths, squared_errors;
} Record;

static void record(Record *all, double truth, double value, Interval interval) {
    all->trials++;
    all->covered += interval.low <= truth && truth <= interval.high;
    all->widths += interval.high - interval.low;
    all->squared_errors += (value - truth) * (value - truth);
}

// The width is taken against that of a normal interval with the true spread.
static void check(const char *what, size_t row, Record all, bool narrow) {
    const double coverage = all.covered / all.trials;
    const double width =
        all.widths / all.trials / (2 * 1.96 * sqrt(all.squared_errors / all.trials));
    if (coverage < LEAST_COVERAGE || (narrow && width > MOST_WIDTH)) {
        fail_msg("%s of row %zu: coverage %.3f, width %.2f", what, row, coverage, width);
    }
}

static float normal(SkPcg *random) {
    const float radius = sqrtf(-2 * logf(1 - sk_pcg_unit(random)));
    return radius * cosf(2 * (float)M_PI * sk_pcg_unit(random));
}

typedef struct {
    size_t lineups, scenarios, pairs;
    double score;      // of the first lineup against the last; the others lie evenly between
    float correlation; // between the games of one number, of what decides them and their lengths
    bool narrow;       // whether the limit on width holds; for Elo, only past five pairs
    bool gauntlet;     // the first lineup meets the others, and they don't meet
    bool own_seeds;    // for each scenario
    double uneven;     // how far the scenarios' odds lie to either side; for two lineups
} Design;

static double true_elo(const Design *design, size_t lineup) {
    const double gap = 400 * log10(design->score / (1 - design->score));
    return gap * (0.5 - (double)lineup / (double)(design->lineups - 1));
}

static double true_score(const Design *design, size_t a, size_t b) {
    return score_of_elo(true_elo(design, a) - true_elo(design, b));
}

// For each game number: what decides its two games, and their length.
typedef float Luck[MOST_PAIRS][3];

static void play_matchup(const Design *design, Matchup *matchup, Luck luck, SkPcg *random) {
    const double odds = true_score(design, matchup->a, matchup->b) +
                        (matchup->scenario % 2 ? design->uneven : -design->uneven);
    const float bar = (float)gsl_cdf_ugaussian_Pinv(odds);
    const float shared = sqrtf(design->correlation), own = sqrtf(1 - design->correlation);
    const uint64_t seed = design->own_seeds ? matchup->scenario : 0;
    matchup->count = design->pairs;
    matchup->pairs = sk_alloc(design->pairs, sizeof(Pair));
    for (size_t i = 0; i < design->pairs; i++) {
        Pair *pair = &matchup->pairs[i];
        pair->luck = seed << 32 | (i + 1);
        pair->results[0] = shared * luck[i][0] + own * normal(random) < bar ? 1.0f : 0.0f;
        pair->results[1] = shared * luck[i][1] + own * normal(random) >= bar ? 1.0f : 0.0f;
        pair->ticks = 1000 + 100 * (shared * luck[i][2] + own * normal(random));
    }
}

static Tournament play(const Design *design, SkPcg *random) {
    static Luck luck;
    assert_true(design->pairs <= MOST_PAIRS);
    for (size_t i = 0; i < 3 * design->pairs; i++) {
        luck[i / 3][i % 3] = normal(random);
    }
    Tournament tournament = {.lineup_count = design->lineups, .scenario_count = design->scenarios};
    tournament.matchups =
        SK_NEW(&tournament.arena, Matchup, design->scenarios * design->lineups * design->lineups);
    for (size_t scenario = 0; scenario < design->scenarios; scenario++) {
        for (size_t a = 0; a < (design->gauntlet ? 1 : design->lineups); a++) {
            for (size_t b = a + 1; b < design->lineups; b++) {
                Matchup *matchup = &tournament.matchups[tournament.matchup_count++];
                *matchup = (Matchup){scenario, a, b, .swapped = true};
                play_matchup(design, matchup, luck, random);
            }
        }
    }
    tournament_analyse(&tournament);
    return tournament;
}

static const Standing *standing_of_first(const Tournament *tournament) {
    const Standing *standing = tournament->standings;
    while (standing->lineup != 0) {
        standing++;
    }
    return standing;
}

// The first lineup's standing, which between two lineups is their matchup over all scenarios.
static void check_designs(const Design *designs, size_t count) {
    for (size_t row = 0; row < count; row++) {
        const Design *design = &designs[row];
        double truth = 0;
        for (size_t other = 1; other < design->lineups; other++) {
            truth += true_score(design, 0, other) / (double)(design->lineups - 1);
        }
        SkPcg random = sk_pcg_seed(row, 1);
        Record scores = {0}, ratings = {0};
        for (int trial = 0; trial < TRIALS; trial++) {
            Tournament tournament = play(design, &random);
            const Standing *first = standing_of_first(&tournament);
            record(&scores, truth, first->estimate.score, first->estimate.interval);
            record(&ratings, true_elo(design, 0), first->rating.elo, first->rating.interval);
            const ScoreEstimate found = tournament.head_to_heads[0].finding.estimate;
            const bool excluded = found.interval.low > 0.5 || found.interval.high < 0.5;
            assert_int_equal(found.p < SIGNIFICANCE, excluded);
            tournament_free(&tournament);
        }
        check("score", row, scores, design->narrow);
        if (design->uneven == 0) { // else no one rating is true of every scenario
            check("Elo", row, ratings, design->narrow && design->pairs > 5);
        }
    }
}

static void one_scenario(void **state) {
    (void)state;
    const Design designs[] = {{2, 1, 2, .score = 0.5},
                              {2, 1, 5, .score = 0.8},
                              {2, 1, 10, .score = 0.97},
                              {2, 1, 50, 0.5, .narrow = true},
                              {2, 1, 50, 0.95, .narrow = true}};
    check_designs(designs, SK_COUNT(designs));
}

static void suites(void **state) {
    (void)state;
    const Design designs[] = {{2, 10, 2, .score = 0.5},
                              {2, 10, 5, 0.5, .narrow = true},
                              {2, 10, 5, 0.7, .narrow = true, .uneven = 0.15},
                              {2, 10, 5, .score = 0.99},
                              {2, 10, 10, 0.9, .narrow = true},
                              {2, 10, 5, 0.5, .narrow = true, .uneven = 0.4, .own_seeds = true},
                              {2, 2, 25, 0.5, .uneven = 0.485}};
    check_designs(designs, SK_COUNT(designs));
}

static void correlated_scenarios(void **state) {
    (void)state;
    const Design designs[] = {
        {2, 10, 2, 0.5, .correlation = 0.6f},   {2, 10, 2, 0.8, .correlation = 1},
        {2, 10, 3, 0.65, .correlation = 0.3f},  {2, 10, 5, 0.5, 0.3f, .narrow = true},
        {2, 10, 5, 0.8, .correlation = 0.9f},   {2, 10, 10, 0.5, 0.9f, .narrow = true},
        {2, 10, 10, 0.95, .correlation = 0.5f}, {2, 10, 10, 0.95, .correlation = 1}};
    check_designs(designs, SK_COUNT(designs));
}

static void standings_and_pools(void **state) {
    (void)state;
    const Design designs[] = {{3, 1, 3, 0.7, .correlation = 0.5f},
                              {3, 1, 10, 0.97, .correlation = 1},
                              {3, 1, 25, 0.8, .narrow = true},
                              {4, 1, 17, 0.6, 0.5f, .narrow = true},
                              {4, 1, 17, 0.9, .narrow = true, .gauntlet = true},
                              {3, 4, 7, 0.7, 0.1f, .narrow = true}};
    check_designs(designs, SK_COUNT(designs));
}

static void a_clean_sweep_of_a_suite_is_shown(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(1, 1);
    Tournament suite = play(&(Design){2, 10, 5, .score = 1 - 1e-9}, &random);
    const Finding *finding = &suite.head_to_heads[0].finding;
    assert_int_equal(finding->wins, 100);
    assert_true(finding->p_holm < 0.001 && finding->estimate.interval.low > 0.8);
    assert_true(suite.standings[0].rating.interval.low > 0);
    tournament_free(&suite);
    // Ten copies of five pairs are five pairs.
    Tournament copies = play(&(Design){2, 10, 5, 1 - 1e-9, .correlation = 1}, &random);
    assert_true(copies.head_to_heads[0].finding.estimate.interval.low < 0.6);
    tournament_free(&copies);
}

// As sweep, tune and draft fill them: each instance has its own seed, which the tallies share.
static void gains_over_uneven_fixtures(void **state) {
    (void)state;
    const struct {
        size_t instances, pairs;
        float uneven, gain, shared;
    } rows[] = {{1, 50, 0, 0.1f, 0},        {10, 5, 0.35f, 0.1f, 0},  {10, 5, 0.3f, 0.1f, 0.5f},
                {24, 2, 0.3f, 0.05f, 0.5f}, {2, 25, 0.44f, 0.02f, 0}, {1, 50, 0, 0.02f, 1},
                {4, 1, 0.3f, 0.1f, 0}};
    for (size_t row = 0; row < SK_COUNT(rows); row++) {
        const size_t count = rows[row].instances * rows[row].pairs;
        float scores[4][50];
        size_t ends[24];
        for (size_t i = 0; i < rows[row].instances; i++) {
            ends[i] = (i + 1) * rows[row].pairs;
        }
        Tally tallies[4];
        for (size_t t = 0; t < 4; t++) {
            tallies[t] = (Tally){.scores = {.items = scores[t], .count = count},
                                 .ends = ends,
                                 .strata = rows[row].instances,
                                 .varies = true};
        }
        SkPcg random = sk_pcg_seed(row, 2);
        Record own = {0}, gains = {0}, changes = {0};
        for (int trial = 0; trial < TRIALS; trial++) {
            for (size_t game = 0; game < 2 * count; game++) {
                const float odds =
                    0.5f + (game / 2 / rows[row].pairs % 2 ? 1.0f : -1.0f) * rows[row].uneven;
                const float luck = sk_pcg_unit(&random);
                for (size_t t = 0; t < 4; t++) {
                    const float roll =
                        sk_pcg_unit(&random) < rows[row].shared ? luck : sk_pcg_unit(&random);
                    const float half = roll < odds + (t == 0 ? rows[row].gain : 0) ? 0.5f : 0;
                    scores[t][game / 2] = half + (game % 2 ? scores[t][game / 2] : 0);
                }
            }
            const ScoreEstimate estimate = tally_estimate(&tallies[1]);
            const Gain gain = gain_of(&tallies[0], &tallies[1]);
            const Gain change = gain_change(&tallies[0], &tallies[1], &tallies[2], &tallies[3]);
            record(&own, 0.5, estimate.score, estimate.interval);
            record(&gains, (double)rows[row].gain, gain.value, gain.interval);
            record(&changes, (double)rows[row].gain, change.value, change.interval);
        }
        const bool narrow = row < 4;
        check("score", row, own, narrow);
        check("gain", row, gains, narrow);
        check("change", row, changes, narrow);
    }
}

// A pilot is played until it shows about the true gap; then its advice is followed afresh.
static void following_the_advice_shows_the_gap_four_times_in_five(void **state) {
    (void)state;
    const Design designs[] = {{2, 1, 20, .score = 0.6},
                              {2, 10, 5, .score = 0.56},
                              {2, 10, 10, 0.55, .uneven = 0.3},
                              {2, 4, 10, 0.6, .correlation = 0.8f},
                              {2, 5, 6, 0.5833, .own_seeds = true}};
    for (size_t row = 0; row < SK_COUNT(designs); row++) {
        SkPcg random = sk_pcg_seed(row, 3);
        int followed = 0, shown = 0;
        while (followed < 300) {
            Design design = designs[row];
            Tournament pilot = play(&design, &random);
            const Finding *seen = &pilot.head_to_heads[0].finding;
            if (!is_significant(seen) && fabs(seen->estimate.score - design.score) < 0.011) {
                const SampleSize advice = sample_size_for(&pilot, 0, 1);
                const size_t pairs = (size_t)advice.games / 2;
                assert_int_equal(advice.more_games, 2 * (pairs - design.pairs) * design.scenarios);
                design.pairs = pairs;
                design.score = seen->estimate.score;
                Tournament longer = play(&design, &random);
                shown += is_significant(&longer.head_to_heads[0].finding);
                followed++;
                tournament_free(&longer);
            }
            tournament_free(&pilot);
        }
        assert_in_range(100 * shown / followed, 73, 87);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_scenario),
        cmocka_unit_test(suites),
        cmocka_unit_test(correlated_scenarios),
        cmocka_unit_test(standings_and_pools),
        cmocka_unit_test(a_clean_sweep_of_a_suite_is_shown),
        cmocka_unit_test(gains_over_uneven_fixtures),
        cmocka_unit_test(following_the_advice_shows_the_gap_four_times_in_five),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
