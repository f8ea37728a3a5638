// The bands of survival curves, by seeded simulation of squads whose true curve is known.
#include "analysis/stats/survival_curve.h"
#include "sim/base/math/pcg.h"
#include "sim/base/memory.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    STEPS = 6,
    TRIALS = 2000
};

// A squad that wins loses each agent with the chance `cost`, and one that loses, all. Deaths are
// spread evenly over the steps.
typedef struct {
    int scenarios, pairs, agents;
    float wins, range; // the mean chance to win, and how far apart the scenarios' lie
    float cost;
    float shared; // the chance that a game's outcome goes by the luck of its number
} Design;

static float chance_to_win(const Design *design, int scenario) {
    return design->wins +
           design->range * (((float)scenario + 0.5f) / (float)design->scenarios - 0.5f);
}

static void play_game(Curve *curve, const Design *design, float chance, float luck, SkPcg *random) {
    const float draw = sk_pcg_unit(random) < design->shared ? luck : sk_pcg_unit(random);
    for (int agent = 0; agent < design->agents; agent++) {
        if (draw >= chance || sk_pcg_unit(random) < design->cost) {
            curve_add_event(curve, sk_pcg_below(random, STEPS));
        }
    }
}

static ScoreEstimate *simulate(const Design *design, uint64_t trial, SkPcg *random) {
    Curve *curve = curve_create(STEPS);
    for (int scenario = 0; scenario < design->scenarios; scenario++) {
        SkPcg lucks = sk_pcg_seed(trial, 2);
        for (int pair = 0; pair < design->pairs; pair++) {
            const Sample sample = {.stratum = (size_t)scenario, .luck = (uint64_t)pair << 40};
            curve_add_sample(curve, sample, 2 * design->agents);
            const float luck = sk_pcg_unit(&lucks);
            play_game(curve, design, chance_to_win(design, scenario), luck, random);
            play_game(curve, design, chance_to_win(design, scenario), luck, random);
        }
    }
    ScoreEstimate *estimates = curve_estimate(curve);
    curve_destroy(curve);
    return estimates;
}

// `widest` is in widths that the estimates' own spread needs.
static void check(Design design, double widest) {
    SkPcg random = sk_pcg_seed(1, 1);
    const double dead = 1 - (double)design.wins * (1 - (double)design.cost);
    double covered[STEPS] = {0}, widths[STEPS] = {0}, squares[STEPS] = {0};
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        ScoreEstimate *found = simulate(&design, trial, &random);
        for (int step = 0; step < STEPS; step++) {
            const double truth = dead * (step + 1) / STEPS;
            const Interval band = found[step].interval;
            covered[step] += band.low <= truth && truth <= band.high;
            widths[step] += band.high - band.low;
            squares[step] += pow(found[step].score - truth, 2);
        }
        free(found);
    }
    for (int step = 0; step < STEPS; step++) {
        const double ratio = widths[step] / TRIALS / (2 * 1.96 * sqrt(squares[step] / TRIALS));
        if (covered[step] < 0.93 * TRIALS || ratio > widest) {
            fail_msg(
                "%d scenarios of %d pairs, step %d: covers %.1f%%, %.2f times as wide as needed",
                design.scenarios, design.pairs, step, 100 * covered[step] / TRIALS, ratio);
        }
    }
}

static void bands_cover_and_are_tight_from_100_games(void **state) {
    (void)state;
    check((Design){1, 50, 7, .wins = 0.5f, .cost = 0.4f}, 1.25);
    check((Design){1, 50, 7, .wins = 0.5f, .cost = 0.4f, .shared = 1}, 1.25);
    check((Design){1, 50, 1, .wins = 0.4f}, 1.25);
    check((Design){1, 50, 30, .wins = 1, .cost = 0.6f}, 1.25);
    check((Design){3, 17, 7, .wins = 0.5f, .range = 0.6f, .cost = 0.4f, .shared = 0.5f}, 1.25);
    check((Design){10, 10, 7, .wins = 0.5f, .range = 0.9f, .cost = 0.6f}, 1.25);
    // Five game numbers say little of how much luck the scenarios share, which costs width.
    check((Design){10, 5, 7, .wins = 0.5f, .range = 0.9f, .cost = 0.6f}, 1.35);
}

static void bands_cover_with_few_games_rare_losses_or_shared_luck(void **state) {
    (void)state;
    check((Design){1, 3, 7, .wins = 0.5f, .cost = 0.4f}, HUGE_VAL);
    check((Design){1, 10, 7, .wins = 0.5f, .cost = 0.4f}, HUGE_VAL);
    check((Design){1, 50, 7, .wins = 0.98f, .cost = 0.02f}, HUGE_VAL);
    check((Design){1, 50, 7, .wins = 0.02f, .cost = 0.5f}, HUGE_VAL);
    check((Design){10, 5, 7, .wins = 0.5f, .cost = 0.4f, .shared = 1}, HUGE_VAL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_cover_and_are_tight_from_100_games),
        cmocka_unit_test(bands_cover_with_few_games_rare_losses_or_shared_luck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
