// Watching must not change a game, and what it reports must follow from the rules of perception.
#include "game/loop/inspect.h"
#include "sim/base/math/ticks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    MOST_AGENTS = 32
};

static SkMatch *load(const char *red, const char *blue) {
    static const char *const SETTINGS[] = {"red.all.comm_range=6", "blue.all.expertise=0.8"};
    SkError error = {0};
    SkLoader *loader = sk_loader_create(SETTINGS, SK_COUNT(SETTINGS), &error);
    SkMatch *match = sk_match_load(loader, "arena", red, blue, &error);
    assert_string_equal(error.text, "");
    assert_in_range(match->scenario.agent_count, 2, MOST_AGENTS);
    sk_loader_destroy(loader);
    return match;
}

static void count_step(void *count, const SkTraceStep *step) {
    *(int64_t *)count += step->kind == SK_TRACE_ENTER;
}

static void watching_changes_no_game(void **state) {
    (void)state;
    static const char *const BRAINS[] = {"bt",    "fsm",  "decision_tree", "utility",   "rules",
                                         "fuzzy", "goap", "decider",       "control-bt"};
    for (size_t brain = 0; brain < SK_COUNT(BRAINS); brain++) {
        SkMatch *match = load(BRAINS[brain], "random");
        SkGame *plain = sk_game_create(match, false), *watched = sk_game_create_watched(match);
        int64_t steps = 0;
        const SkTracer tracer = {&steps, count_step};
        for (uint64_t number = 1; number <= 3; number++) {
            sk_game_reset(plain, 7, number);
            sk_game_reset(watched, 7, number);
            for (int agent = 0; agent < match->scenario.agent_count; agent++) {
                sk_game_trace(watched, agent, &tracer);
            }
            for (bool going = true; going;) {
                going = sk_game_step(plain);
                assert_int_equal(sk_game_step(watched), going);
            }
            assert_int_equal(sk_game_result(watched).hash, sk_game_result(plain).hash);
        }
        assert_true(steps > 0);
        sk_game_destroy(watched);
        sk_game_destroy(plain);
        sk_match_destroy(match);
    }
}

static void check_source(const SkAgentDef *agents, const SkPose *poses, int agent,
                         const SkKnown *known) {
    const SkStats *stats = &agents[agent].stats;
    const float overshoot = 1e-3f, distance = sk_distance(poses[agent].at, known->at) - overshoot;
    assert_true(poses[known->agent].health > 0);
    assert_int_equal(known->enemy, agents[known->agent].squad != agents[agent].squad);
    if (known->source == SK_BY_MEMORY) {
        assert_in_range(known->age, 1, sk_ticks(stats->memory));
        return;
    }
    assert_true(sk_distance(poses[known->agent].at, known->at) == 0);
    if (known->source == SK_BY_RADIO) {
        assert_int_equal(agents[known->teller].squad, agents[agent].squad);
        assert_true(sk_distance(poses[known->teller].at, poses[agent].at) - overshoot <=
                    agents[known->teller].stats.comm_range);
    } else {
        assert_true(distance <=
                    (known->source == SK_BY_SIGHT ? stats->view_distance : stats->hearing));
    }
}

static void every_source_is_within_its_range(void **state) {
    (void)state;
    SkMatch *match = load("control-bt", "bt");
    SkGame *game = sk_game_create_watched(match);
    SkPose poses[MOST_AGENTS];
    SkKnown known[MOST_AGENTS];
    int met[SK_SOURCE_COUNT] = {0};
    for (uint64_t number = 1; number <= 5; number++) {
        sk_game_reset(game, 3, number);
        do {
            sk_game_poses(game, poses);
            for (int agent = 0; agent < match->scenario.agent_count; agent++) {
                const int count = poses[agent].health > 0 ? sk_game_known(game, agent, known) : 0;
                for (int i = 0; i < count; i++) {
                    check_source(match->scenario.agents, poses, agent, &known[i]);
                    met[known[i].source]++;
                }
            }
        } while (sk_game_step(game));
    }
    for (SkSource source = 0; source < SK_SOURCE_COUNT; source++) {
        assert_true(met[source] > 0);
    }
    sk_game_destroy(game);
    sk_match_destroy(match);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(watching_changes_no_game),
                                       cmocka_unit_test(every_source_is_within_its_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
