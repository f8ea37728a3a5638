// Each decision method, tested by the actions that small brains take tick by tick; see toy_play().
#include "ai/brain/methods/goap_planner.h"
#include "tests/unit/support/near.h"
#include "tests/unit/support/toy_host.h"

// `world` has a letter for each tick: the one of a, b and c that is 1, or "." for none, or "*" for
// all.
static void tells(const char *json, const char *world, const char *story) {
    Toy *toy = toy_with(json);
    const char *told = "";
    for (const char *now = world; *now; now++) {
        toy->a = *now == 'a' || *now == '*' ? 1 : 0;
        toy->b = *now == 'b' || *now == '*' ? 1 : 0;
        toy->c = *now == 'c' || *now == '*' ? 1 : 0;
        told = sk_arena_format(&toy->arena, "%s%s%s", told, *told ? " " : "", toy_play(toy, 1));
    }
    assert_string_equal(told, story);
    toy_free(toy);
}

// The share of ticks on which the story is "1".
static void draws_share(const char *json, double share) {
    enum {
        TICKS = 20000
    };
    Toy *toy = toy_with(json);
    int ones = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        ones += strcmp(toy_play(toy, 1), "1") == 0;
    }
    assert_true(fabs((double)ones / TICKS - share) < 0.02);
    toy_free(toy);
}

static void trees_draw_and_skip(void **state) {
    (void)state;
    tells("{'sequence': [{'once': {'do': 'win(1, 1)'}}, {'do': 'win(2, 1)'}]}", "....", "1 2 - 2");
    tells("{'selector': [{'once': {'do': 'win(1, 1)'}}, {'do': 'go(2)'}]}", "...", "1 - 2");
    tells("{'random_selector': [{'do': 'lose(1, 0)', 'weight': 99}, {'do': 'go(2)'}, {'do': "
          "'go(3)', 'weight': 0}]}",
          "..", "2 2");
    draws_share(
        "{'repeat': {'random_selector': [{'do': 'win(1, 1)', 'weight': 3}, {'do': 'win(2, 1)'}]}}",
        0.75);
    draws_share(
        "{'repeat': {'random_sequence': [{'do': 'win(1, 1)', 'weight': 3}, {'do': 'win(2, 1)'}]}}",
        0.5);
}

static void machines_take_one_transition_a_tick(void **state) {
    (void)state;
    const char *machine =
        "{'method': 'fsm', 'initial': 'x', 'any': [{'if': 'c', 'to': 'z'}], 'states': {"
        "'x': {'do': 'go(1)', 'next': [{'if': 'a', 'to': 'y'}]},"
        "'y': {'do': 'win(2, 2)', 'next': [{'if': 'a', 'to': 'x'}]},"
        "'z': {'do': 'go(3)', 'next': [{'if': 'state_time >= 0.2', 'to': 'x'}]}}}";
    tells(machine, "aaa...", "2 1 2 2 - 2");
    tells(machine, "*..cccc.", "3 3 1 3 3 3 3 1");
    tells("{'method': 'fsm', 'initial': 'x', 'states': {"
          "'x': {'do': 'win(1, 1)', 'next': [{'on': 'failure', 'to': 'x'}, {'on': 'success', 'to': "
          "'y'}]},"
          "'y': {'do': 'lose(2, 0)', 'next': [{'on': 'end', 'to': 'z'}]},"
          "'z': {'do': 'go(3)', 'hold': 0.3, 'next': [{'to': 'x'}]}}}",
          "......", "1 - 3 3 3 1");
}

static void machines_nest_and_run_their_effects(void **state) {
    (void)state;
    for (int history = 0; history < 2; history++) {
        char *json = sk_format(
            "{'reactive_selector': [{'if': 'b', 'do': 'go(9)'}, {'method': 'fsm', 'initial': 'x', "
            "'history': %s, 'states': {"
            "'x': {'do': 'go(1)', 'next': [{'if': 'a', 'to': 'y'}]}, 'y': {'do': 'go(2)'}}}]}",
            history ? "true" : "false");
        tells(json, ".ab.", history ? "1 2 9 2" : "1 2 9 1");
        free(json);
    }
    tells("{'variables': {'n': 0}, 'reactive_selector': [{'if': 'b', 'do': 'go(n)'}, {'method': "
          "'fsm', 'initial': 'x', 'states': {"
          "'x': {'do': 'go(n)', 'enter': {'set': {'n': 'n + 10'}}, 'update': {'set': {'n': 'n + "
          "1'}}, 'exit': {'set': {'n': 'n + 100'}}, 'next': [{'if': 'a', 'to': 'y'}]},"
          "'y': {'enter': {'do': 'win(7, 1)'}, 'do': 'go(n)', 'exit': {'set': {'n': 0}}}}}]}",
          "..a.bb", "11 12 7 112 112 0");
    tells("{'sequence': [{'method': 'fsm', 'initial': 'x', 'states': {'x': {'do': 'win(1, 2)', "
          "'final': true}}}, {'do': 'go(2)'}]}",
          "...", "1 1 2");
}

static void decision_trees_branch(void **state) {
    (void)state;
    tells("{'method': 'decision_tree', 'root': {'test': 'a', 'then': {'do': 'win(1, 2)'}, 'else': "
          "{'do': 'win(2, 2)'}}}",
          "a.aaa", "1 2 1 1 -");
    tells("{'test': 'a', 'then': {'do': 'go(1)', 'hold': 0.3}, 'else': {'do': 'go(2)'}}", "a...",
          "1 1 1 2");
    tells("{'switch': 'a + 2 * b + 3 * c', 'cases': [{'is': 2, 'do': 'go(1)'}, {'below': 3, 'do': "
          "'go(2)'}], 'else': {'do': 'go(3)'}}",
          "b.abc*", "1 2 2 1 3 3");
    draws_share("{'random': [{'weight': 1, 'do': 'go(1)'}, {'weight': 4, 'do': 'go(2)'}]}", 0.2);
    Toy *toy = toy_with("{'random': [{'do': 'go(1)'}, {'do': 'go(2)'}], 'keep': 0.3}");
    int ones = 0;
    for (int round = 0; round < 100; round++) {
        const bool one = strcmp(toy_play(toy, 3), "1 1 1") == 0;
        assert_true(one || strcmp(toy->story, "2 2 2") == 0);
        ones += one;
    }
    assert_in_range(ones, 30, 70);
    toy_free(toy);
}

static void utility_runs_the_best_that_can_start(void **state) {
    (void)state;
    tells("{'method': 'utility', 'options': [{'score': 9, 'do': 'lose(0, 0)'}, {'score': "
          "'nearest_enemy.health + 9', 'do': 'go(9)'},"
          "{'score': 'a', 'do': 'go(1)'}, {'score': 'b', 'do': 'go(2)'}, {'score': 0.5, 'if': 'c', "
          "'do': 'go(3)'}]}",
          ".b*ac", "- 2 1 1 3");
    tells("{'method': 'utility', 'inertia': 0.2, 'options': [{'score': '1 + 0.1 * a + 0.3 * c', "
          "'do': 'go(1)'}, {'score': '0.95 + b', 'do': 'go(2)'}]}",
          ".b.ac", "1 2 2 2 1");
    tells("{'method': 'utility', 'choose': 'first', 'threshold': 1, 'options': [{'score': '1 + a', "
          "'do': 'go(1)'}, {'score': 5, 'do': 'go(2)'}]}",
          ".a", "2 1");
    tells("{'method': 'utility', 'options': [{'score': '2 * a', 'cooldown': 0.3, 'do': 'go(1)'}, "
          "{'score': 1, 'do': 'go(2)'}]}",
          "aa.aaa", "1 1 2 2 2 1");
    draws_share("{'method': 'utility', 'choose': 'random', 'options': [{'score': 3, 'do': 'win(1, "
                "1)'}, {'score': 1, 'do': 'win(2, 1)'}]}",
                0.75 / 2);
}

static void considerations_pass_through_curves(void **state) {
    (void)state;
    const char *const combinations[] = {"product", "sum"};
    const double scores[] = {2 * 0.5 * 0.25 * 0.5 * 2 * 3, 2 * (0.5 + 0.25 + 0.5 + 2 + 3 + 1)};
    for (int i = 0; i < 2; i++) {
        char *json = sk_format("{'method': 'utility', 'options': [{'do': 'go(1)', 'combine': '%s', "
                               "'score': 2, 'considerations': ["
                               "{'input': 'health', 'to': 200}, {'input': 0.5, 'curve': 'power'}, "
                               "{'input': 3, 'curve': 'logistic', 'midpoint': 3},"
                               "{'input': 1, 'curve': 'piecewise', 'points': [[0, 0], [2, 4]]}, "
                               "{'input': 1, 'curve': 'step', 'weight': 3}, '1']},"
                               "{'do': 'go(2)', 'score': '%g + 0.01 * a'}]}",
                               combinations[i], scores[i]);
        tells(json, ".a", "1 2");
        free(json);
    }
}

static void an_option_is_scored_for_each_candidate(void **state) {
    (void)state;
    Toy *toy = toy_with("{'method': 'utility', 'inertia': 5, 'options': [{'for_each': 'enemy', "
                        "'as': 'foe', 'score': '100 - it.health',"
                        "'reactive_sequence': [{'if': 'count(ally and it.x == foe.x) == 0'}, "
                        "{'do': 'attack(it)'}]}]}");
    assert_string_equal(toy_play(toy, 1), "-");
    for (int i = 0; i < 3; i++) {
        toy->entities[i] = (ToyEntity){{(float)i, 0}, TOY_ENEMY, (float[]){50, 20, 30}[i]};
    }
    assert_string_equal(toy_play(toy, 1), "1");
    toy->entities[2].health = 17;
    assert_string_equal(toy_play(toy, 1), "1");
    toy->entities[2].health = 10;
    assert_string_equal(toy_play(toy, 1), "2");
    toy->entities[3] = (ToyEntity){{2, 0}, TOY_ALLY, 1};
    assert_string_equal(toy_play(toy, 1), "1");
    toy_free(toy);
}

static void rules_match(void **state) {
    (void)state;
    tells("{'variables': {'n': 0}, 'method': 'rules', 'rules': [{'if': 'c', 'set': {'n': 'n + "
          "1'}}, {'if': 'a', 'do': 'win(9, 1)'}, {'do': 'go(n)'}]}",
          ".ccaa", "0 1 2 9 2");
    tells("{'method': 'rules', 'match': 'all', 'rules': [{'do': 'win(1, 2)'}, {'if': 'a', 'do': "
          "'go(2)'}, {'if': 'b', 'priority': 1, 'do': 'go(3)'}]}",
          "aaab", "1 1 2 3");
    draws_share(
        "{'method': 'rules', 'match': 'random', 'rules': [{'weight': 7, 'do': 'win(1, 3)'}, "
        "{'weight': 3, 'do': 'win(2, 3)'}, {'weight': 1e6, 'do': 'win(3, 3)', 'if': 'a'}]}",
        0.5);
    draws_share("{'method': 'rules', 'rules': [{'outcomes': [{'weight': 70, 'do': 'win(1, 3)'}, "
                "{'weight': 30, 'do': 'win(2, 3)'}]}]}",
                0.7 * 3 / 4);
}

static float fuzzy_output(const char *how, float a, float b) {
    char *json = sk_format(
        "{'method': 'fuzzy', 'defuzzify': '%s', 'root': {'do': 'go(tip)'},"
        "'inputs': {'x': {'value': 'a', 'sets': {'low': [0, 0, 10], 'high': [0, 10, 10]}}, 'y': "
        "{'value': 'b', 'sets': {'on': [0, 1, 2, 3]}}},"
        "'outputs': {'tip': {'default': -1, 'sets': {'small': [0, 2, 8], 'large': [4, 8, 10, "
        "12]}}},"
        "'rules': [{'if': 'x is very low or not (y is not on)', 'then': 'tip is small'}, {'if': 'X "
        "is high and y is somewhat on', 'then': 'tip is large', 'weight': 0.8}]}",
        how);
    Toy *toy = toy_with(json);
    toy->a = a;
    toy->b = b;
    toy_play(toy, 1);
    const float output = toy->decision.call.arguments[0].number;
    toy_free(toy);
    free(json);
    return output;
}

static void fuzzy_outputs_match_their_definitions(void **state) {
    (void)state;
    // At x = 7 and y = 0.25 the rules' strengths are max(0.09, 0.25) and 0.8 * min(0.7, 0.5).
    const double small = 0.25, large = 0.4;
    double area = 0, moment = 0;
    for (int i = 0; i < 12000; i++) {
        const double x = i / 1000.0;
        const double height = fmax(fmin(small, fmin(x / 2, (8 - x) / 6)),
                                   fmin(large, fmin((x - 4) / 4, (12 - x) / 2)));
        area += height;
        moment += height * x;
    }
    assert_near(fuzzy_output("centroid", 7, 0.25f), (moment / area), 0.01);
    assert_near(fuzzy_output("weighted_average", 7, 0.25f),
                ((small * 2 + large * 9) / (small + large)), 1e-5);
    assert_near(fuzzy_output("mean_of_maxima", 7, 0.25f), ((5.6 + 11.2) / 2), 1e-5);
    assert_near(fuzzy_output("centroid", 50, 0), -1, 0);
    assert_near(fuzzy_output("weighted_average", -INFINITY, NAN), 2, 0);
}

static float cheapest_plan(const SkPlanningProblem *problem, int step_count) {
    float costs[32];
    for (uint64_t world = 0; world < 32; world++) {
        costs[world] = sk_facts_hold(problem->goal, world) ? 0 : INFINITY;
    }
    for (int round = 0; round < 32; round++) {
        for (uint64_t world = 0; world < 32; world++) {
            for (int i = 0; i < step_count; i++) {
                if (sk_facts_hold(problem->steps[i].needs, world)) {
                    costs[world] = fminf(costs[world],
                                         problem->costs[i] +
                                             costs[sk_facts_apply(problem->steps[i].gives, world)]);
                }
            }
        }
    }
    return costs[problem->world];
}

static SkFacts random_facts(SkPcg *rng) {
    const uint64_t first = sk_pcg_below(rng, 32), mask = first & sk_pcg_below(rng, 32);
    return (SkFacts){mask, mask & sk_pcg_below(rng, 32)};
}

static void plans_are_the_cheapest(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(3, 3);
    int long_plans = 0;
    for (int round = 0; round < 2000; round++) {
        SkStep steps[10];
        float costs[10], cost = 0;
        for (int i = 0; i < 10; i++) {
            steps[i].needs = random_facts(&rng);
            steps[i].gives = random_facts(&rng);
            costs[i] = (float)(1 + sk_pcg_below(&rng, 5));
        }
        const SkPlanningProblem problem = {steps, costs, 0x3ff, 0, {31, sk_pcg_below(&rng, 32)},
                                           32};
        const SkScenarioSpec plan = sk_plan(&problem);
        uint64_t world = 0;
        for (int i = 0; i < plan.length; i++) {
            assert_true(sk_facts_hold(steps[plan.steps[i]].needs, world));
            world = sk_facts_apply(steps[plan.steps[i]].gives, world);
            cost += costs[plan.steps[i]];
        }
        assert_true((sk_facts_hold(problem.goal, world) ? cost : INFINITY) ==
                    cheapest_plan(&problem, 10));
        long_plans += plan.length >= 3;
    }
    assert_true(long_plans > 100);
}

static void goap_pursues_goals_and_plans_again(void **state) {
    (void)state;
    const char *brain =
        "{'method': 'goap', 'review': 0.5, 'facts': {'armed': 'a', 'near': false, 'won': false, "
        "'safe': 'not c'},"
        "'goals': {'win': {'wants': {'won': true}}, 'live': {'wants': {'safe': true}, "
        "'insistence': 2}},"
        "'actions': {'arm': {'do': 'lose(1, 2)', 'gives': {'armed': true}}, 'shoot': {'do': "
        "'win(2, 1)', 'needs': {'armed': true}, 'gives': {'won': true}},"
        "'walk': {'do': 'win(3, 1)', 'gives': {'near': true}, 'cost': 2}, 'kick': {'do': 'win(4, "
        "2)', 'needs': {'near': true}, 'gives': {'won': true}},"
        "'hide': {'do': 'go(5)', 'gives': {'safe': true}}}}";
    tells(brain, ".aaa", "1 2 - 2");
    tells(brain, ".......", "1 1 3 4 4 - 1");
    tells(brain, ".cc.", "1 5 5 1");
    tells("{'method': 'goap', 'limit': 2, 'facts': {'p': false, 'q': false}, 'goals': {'g': "
          "{'wants': {'q': true}}},"
          "'actions': {'x': {'do': 'go(1)', 'gives': {'p': true}}, 'y': {'do': 'go(2)', 'needs': "
          "{'p': true}, 'gives': {'q': true}}}}",
          ".", "-");
}

#define DECIDER(root)                                                                              \
    "{'method': 'decider', 'states': ['move.run', 'move.walk', 'stunned'], 'root': " root "}"

static void deciders_choose_and_jobs_run_on(void **state) {
    (void)state;
    tells(DECIDER("{'first_valid': [{'if': 'a', 'do': 'win(1, 3)', 'priority': 1}, {'if': 'b', "
                  "'do': 'go(2)', 'stop': 'c'}]}"),
          "ba...c", "2 1 1 1 2 -");
    tells(DECIDER("{'highest_score': [{'score': 2, 'do': 'win(1, 1)'}, {'conditions': [{'if': 'a', "
                  "'score': 1.5}, {'if': 'b', 'score': 1}], 'do': 'win(2, 1)'}]}"),
          "a.*", "1 - 2");
    draws_share(
        DECIDER(
            "{'random_valid': [{'score': 1, 'do': 'go(1)', 'state': 'move.run', 'cancelled_by': "
            "'move'}, {'score': 3, 'do': 'go(2)', 'state': 'move.walk', 'cancelled_by': 'move'}]}"),
        0.25);
    tells(DECIDER("{'if': 'a', 'do': 'win(1, 1)', 'delay': 0.2, 'repeat': 2}"), "a.......",
          "- - 1 - - 1 - -");
    tells(DECIDER("{'if': 'a', 'do': 'win(1, 3)', 'stack': 2}"), "aaa......", "1 1 1 - 1 1 1 - -");
    tells(DECIDER("{'all_valid': [{'if': 'a', 'do': 'win(1, 2)', 'queue': 'q'}, {'if': 'b', 'do': "
                  "'win(2, 2)', 'queue': 'q'}]}"),
          "ba....", "2 2 1 1 - -");
    draws_share(DECIDER("{'do': 'win(1, 1)', 'delay': [0, 0.4]}"), 1 / 4.0);
}

static void labels_block_cancel_and_can_be_read(void **state) {
    (void)state;
    const char *brain = DECIDER(
        "{'all_valid': [{'if': 'c', 'do': 'win(9, 2)', 'state': 'stunned'},"
        "{'if': 'a', 'do': 'go(1)', 'state': 'move.run', 'blocked_by': 'stunned', 'cancelled_by': "
        "['stunned']},"
        "{'if': 'b and state.move and not state.move.walk', 'do': 'win(2, 1)', 'priority': 1}]}");
    tells(brain, "bab.", "- 1 2 1");
    tells(brain, "acaaab", "1 9 9 - 1 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_draw_and_skip),
        cmocka_unit_test(machines_take_one_transition_a_tick),
        cmocka_unit_test(machines_nest_and_run_their_effects),
        cmocka_unit_test(decision_trees_branch),
        cmocka_unit_test(utility_runs_the_best_that_can_start),
        cmocka_unit_test(considerations_pass_through_curves),
        cmocka_unit_test(an_option_is_scored_for_each_candidate),
        cmocka_unit_test(rules_match),
        cmocka_unit_test(fuzzy_outputs_match_their_definitions),
        cmocka_unit_test(plans_are_the_cheapest),
        cmocka_unit_test(goap_pursues_goals_and_plans_again),
        cmocka_unit_test(deciders_choose_and_jobs_run_on),
        cmocka_unit_test(labels_block_cancel_and_can_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
