// Each action does what its row says.
#include "game/actions/actions.h"
#include "tests/unit/support/near.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>

#define WIDE_ROWS OPEN_ROWS "," OPEN_ROWS "," OPEN_ROWS
#define SEES_ALL "'view_angle': 360, 'view_distance': 99"

// Plays until red's first action ends, and returns that span.
static SkSpan first_span(Play *play) {
    while (true) {
        sk_game_step(play->game);
        const SkStepLog log = sk_game_log(play->game);
        for (const SkSpan *span = log.spans; span < log.spans + log.span_count; span++) {
            if (span->agent == 0) {
                return *span;
            }
        }
    }
}

static float apart(const Play *play) {
    return sk_distance(sk_position(play_body(play, 0)), sk_position(play_body(play, 1)));
}

static void finite_actions_succeed_where_they_should(void **state) {
    (void)state;
    const struct {
        const char *rows, *action;
        SkVec2 end;
        float overshoot;
        int least_ticks, most_ticks;
    } cases[] = {
        {WIDE_ROWS, "wait(1.26)", {2.5f, 2.5f}, 0, 13, 13},
        {WIDE_ROWS, "face(point(0, 2.5))", {2.5f, 2.5f}, 0, 4, 4},
        {WIDE_ROWS, "move_to(point(2.5, 11.5))", {2.5f, 11.5f}, 0.25f, 30, 32},
        {WIDE_ROWS, "move_to(nearest_enemy, 5)", {7, 2.5f}, 0.3f, 15, 17},
        {WIDE_ROWS, "move_to(ahead(nearest_enemy, 3))", {9, 2.5f}, 0.25f, 21, 24},
        {WIDE_ROWS, "seek(point(2.5, 11.5))", {2.5f, 11.5f}, 0.5f, 29, 32},
        {WIDE_ROWS, "arrive(point(2.5, 11.5))", {2.5f, 11.5f}, 0.25f, 30, 32},
        {WIDE_ROWS, "pursue(nearest_enemy)", {11, 2.5f}, 0.4f, 28, 31},
        {"'..............', '..............', '..............', '..............', '....+.........'",
         "take_cover",
         {3.5f, 3.5f},
         0.75f,
         2,
         6},
    };
    for (size_t index = 0; index < SK_COUNT(cases); index++) {
        Play play = play_duel(cases[index].rows, SEES_ALL, cases[index].action, 12, "", "idle");
        const SkSpan span = first_span(&play);
        assert_int_equal(span.end, SK_SPAN_SUCCESS);
        assert_in_range(span.ticks, cases[index].least_ticks, cases[index].most_ticks);
        assert_true(sk_distance(sk_position(play_body(&play, 0)), cases[index].end) <=
                    cases[index].overshoot);
        play_close(&play);
    }
}

static void actions_that_cannot_start_leave_the_body_idle(void **state) {
    (void)state;
    const char *const actions[] = {"attack(nearest_ally)", "attack(base)",
                                   "heal(self)",           "resupply(self)",
                                   "flee(nearest_ally)",   "take_cover",
                                   "follow(weakest_ally)", "patrol(nearest_ally, base)"};
    for (size_t index = 0; index < SK_COUNT(actions); index++) {
        Play play = play_duel(OPEN_ROWS, "'health': 9", actions[index], 12, "", "idle");
        const SkSpan span = first_span(&play);
        assert_true(span.node == SK_NO_NODE && span.end == SK_SPAN_GAME_OVER);
        play_close(&play);
    }
}

// Brains skip the arguments of such an action, so no target may let it start.
static void an_action_that_the_host_rules_out_fails_on_any_target(void **state) {
    (void)state;
    Play play = play_shipped("rations", "bt", "bt", false);
    int ruled_out[SK_MAX_BUILTIN_ACTIONS] = {0}, kinds = 0;
    while (sk_game_step(play.game)) {
        for (int index = 0; index < play.world->progress->living_count; index++) {
            SkController *controller = &play.game->controllers[play.world->living[index]];
            SkThing things[2 + 2 * SK_CONSIDERED] = {sk_nothing(), sk_itself(&controller->percept)};
            int count = 2 + sk_list_known(&controller->percept, SK_ALLIES, 0, things + 2);
            count += sk_list_known(&controller->percept, SK_ENEMIES, 0, things + count);
            for (int32_t action = 0; action < (int32_t)SK_ACTION_COUNT; action++) {
                for (int i = 0; i < count && !sk_can_start_action(controller, action); i++) {
                    SkCombatActionState fresh = {0};
                    const SkCall call = {&fresh, 1, {{.thing = things[i]}}};
                    assert_int_equal(SK_ACTIONS[action].check(controller, &call), SK_FAILURE);
                    kinds += ruled_out[action]++ == 0;
                }
            }
        }
    }
    assert_int_equal(kinds, 3);
    play_close(&play);
}

static void attack_closes_in_then_stands(void **state) {
    (void)state;
    Play play = play_duel(OPEN_ROWS, SEES_ALL, "attack(nearest_enemy)", 25, "", "idle");
    assert_int_equal(play_ticks(&play, 48, SK_EVENT_HIT), 0);
    assert_int_equal(play_ticks(&play, 30, SK_EVENT_HIT), 3);
    assert_near(apart(&play), 7.8f, 0.25f);
    assert_true(sk_length(sk_velocity(play_body(&play, 0))) == 0);
    play_close(&play);
}

static void patrol_visits_its_places_in_order(void **state) {
    (void)state;
    const SkVec2 places[] = {{12, 12}, {20, 8}, {3, 8}};
    Play play = play_duel(WIDE_ROWS, "", "patrol(point(12, 12), point(20, 8), point(3, 8))", 28, "",
                          "idle");
    int visits = 0;
    for (int tick = 0; tick < 300; tick++) {
        sk_game_step(play.game);
        visits += sk_distance(sk_position(play_body(&play, 0)), places[visits % 3]) <= 1;
    }
    assert_in_range(visits, 7, 9);
    play_close(&play);
}

static void orbit_flank_and_follow_keep_their_distance(void **state) {
    (void)state;
    Play play = play_duel(WIDE_ROWS, "", "orbit(point(12, 8), 5)", 28, "", "idle");
    play_ticks(&play, 60, SK_EVENT_HIT);
    for (int tick = 0; tick < 200; tick++) {
        sk_game_step(play.game);
        assert_near(sk_distance(sk_position(play_body(&play, 0)), (SkVec2){12, 8}), 5, 0.3f);
        assert_near(sk_length(sk_velocity(play_body(&play, 0))), 3, 0.01f);
    }
    play_close(&play);

    play = play_duel(WIDE_ROWS, SEES_ALL, "flank(nearest_enemy, 6)", 15, "'facing': 190", "idle");
    assert_int_equal(first_span(&play).end, SK_SPAN_SUCCESS);
    play_close(&play);

    play = play_duel(WIDE_ROWS, SEES_ALL, "follow(nearest_enemy, 3)", 9, "'speed': 2",
                     "move_to(point(28, 13))");
    play_ticks(&play, 200, SK_EVENT_HIT);
    assert_near(apart(&play), 2.9f, 0.2f);
    play_close(&play);
}

static void fleeing_runs_along_walls(void **state) {
    (void)state;
    const char *const actions[] = {"flee(nearest_enemy)", "evade(nearest_enemy)"};
    for (size_t index = 0; index < SK_COUNT(actions); index++) {
        Play play = play_duel(WIDE_ROWS, SEES_ALL, actions[index], 5, "", "idle");
        play_ticks(&play, 40, SK_EVENT_HIT);
        assert_true(apart(&play) > 9);
        play_close(&play);
    }
}

static void roaming_covers_the_map(void **state) {
    (void)state;
    const char *const actions[] = {"wander", "explore", "flock"};
    for (size_t index = 0; index < SK_COUNT(actions); index++) {
        Play play = play_duel(WIDE_ROWS, "", actions[index], 28, "", "idle");
        unsigned quarters = 0;
        for (int tick = 0; tick < 1200; tick++) {
            sk_game_step(play.game);
            const SkVec2 at = sk_position(play_body(&play, 0));
            quarters |= 1u << ((at.x > 15) + 2 * (at.y > 7.5f));
        }
        assert_int_equal(quarters, 15);
        assert_int_equal(SK_FIELD(play_body(&play, 0), stuck_ticks), 0);
        play_close(&play);
    }
}

static void a_flock_aligns(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(1, 1);
    char *rows = random_map_rows(&rng, 150, 150, 0, 1);
    Play play = play_text(
        "{'map': [%s], 'red': {'base': [75, 75], 'ai': <<{'do': 'flock'}>>, 'agents': ["
        "{'type': 'soldier', 'count': 4, 'facing': 0}, {'type': 'soldier', 'count': 3,"
        "'facing': 120}, {'type': 'soldier', 'count': 2, 'facing': 240}]},"
        "'blue': {'base': [1, 1], 'ai': <<{'do': 'idle'}>>, 'agents': [{'type': 'soldier'}]}}",
        rows);
    play_ticks(&play, 150, SK_EVENT_HIT);
    SkVec2 sum = {0, 0};
    for (int agent = 0; agent < 9; agent++) {
        sum = sk_add(sum, sk_facing(play_body(&play, agent)));
        assert_true(sk_distance(sk_position(play_body(&play, agent)),
                                sk_position(play_body(&play, 0))) < 10);
    }
    assert_true(sk_length(sum) > 8);
    play_close(&play);
    free(rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finite_actions_succeed_where_they_should),
        cmocka_unit_test(actions_that_cannot_start_leave_the_body_idle),
        cmocka_unit_test(an_action_that_the_host_rules_out_fails_on_any_target),
        cmocka_unit_test(attack_closes_in_then_stands),
        cmocka_unit_test(patrol_visits_its_places_in_order),
        cmocka_unit_test(orbit_flank_and_follow_keep_their_distance),
        cmocka_unit_test(fleeing_runs_along_walls),
        cmocka_unit_test(roaming_covers_the_map),
        cmocka_unit_test(a_flock_aligns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
