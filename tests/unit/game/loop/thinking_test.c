// Brains in the squad game: when they think, what they tell each other, and what they can ask.
#include "tests/unit/support/near.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>

// Red soldiers stand in a row, 4 m apart, and a blind blue one far from them.
static Play play_row(int count, const char *stats, const char *ai, const char *blue_action,
                     double blue_x) {
    char *agents = sk_format("{'type': 'soldier', 'name': 'first', 'at': [1.5, 2.5]}");
    for (int i = 1; i < count; i++) {
        char *more = sk_format("%s, {'type': 'soldier', 'at': [%g, 2.5]}", agents, 1.5 + 4 * i);
        free(agents);
        agents = more;
    }
    const Play play = play_text("{'map': [" OPEN_ROWS
                                "], 'time_limit': 1000, 'types': {'soldier': {'accuracy': 1, %s}},"
                                "'red': {'base': [1.5, 2.5], 'ai': %s, 'agents': [%s]},"
                                "'blue': {'base': [28.5, 2.5], 'ai': <<{'do': '%s'}>>, 'agents': "
                                "[{'type': 'soldier', 'at': [%g, 2.5]}]}}",
                                stats, ai, agents, blue_action, blue_x);
    free(agents);
    return play;
}

// These brains show a number as the argument of a long wait.
static float shown(const Play *play, int agent) {
    return play->game->controllers[agent].decision.call.arguments[0].number - 1000;
}

#define COUNTS_THOUGHTS                                                                            \
    "'variables': {'n': 0}, 'method': 'rules', 'rules': [{'set': {'n': 'n + 1'}}, {'do': "         \
    "'wait(1000 + n)'}]"

static int total_shown(const Play *play, int count) {
    int total = 0;
    for (int agent = 0; agent < count; agent++) {
        total += play->game->controllers[agent].decision.action == SK_NO_ACTION
                     ? 0
                     : (int)shown(play, agent);
    }
    return total;
}

static void periodic_thinking_is_staggered(void **state) {
    (void)state;
    Play play =
        play_row(5, "'view_distance': 1", "<<{'think': 0.5, " COUNTS_THOUGHTS "}>>", "idle", 28.5);
    for (int tick = 0; tick < 21; tick++) {
        sk_game_step(play.game);
        assert_int_equal(total_shown(&play, 5), 5 + tick);
    }
    for (int agent = 0; agent < 5; agent++) {
        assert_int_equal(shown(&play, agent), 5);
    }
    play_close(&play);
}

static void a_lineups_budget_goes_round_the_squad(void **state) {
    (void)state;
    Play play = play_row(
        5, "'view_distance': 1",
        "{'default': {'think': {'budget': 2}, 'brain': <<{'think': 9, " COUNTS_THOUGHTS "}>>}}",
        "idle", 28.5);
    for (int tick = 1; tick <= 20; tick++) {
        sk_game_step(play.game);
        assert_int_equal(total_shown(&play, 5), 2 * tick);
    }
    for (int agent = 0; agent < 5; agent++) {
        assert_int_equal(shown(&play, agent), 8);
    }
    play_close(&play);
}

static void events_make_an_agent_think(void **state) {
    (void)state;
    Play play = play_row(1, "'damage': 1", "<<{'think': {'on': 'hit'}, " COUNTS_THOUGHTS "}>>",
                         "attack(nearest_enemy)", 6.5);
    const int hits = play_ticks(&play, 35, SK_EVENT_HIT);
    assert_in_range(hits, 3, 4);
    assert_int_equal(shown(&play, 0), 1 + hits);
    play_close(&play);

    play = play_row(1, "'view_distance': 10",
                    "<<{'think': {'on': ['enemy_seen']}, " COUNTS_THOUGHTS "}>>",
                    "move_to(enemy_base, 3)", 20.5);
    play_ticks(&play, 10, SK_EVENT_HIT);
    assert_int_equal(shown(&play, 0), 1);
    play_ticks(&play, 60, SK_EVENT_HIT);
    assert_int_equal(shown(&play, 0), 2);
    play_close(&play);

    play = play_row(1, "'view_distance': 1",
                    "<<{'think': {'on': 'action_ended'}, 'sequence': [{'do': 'wait(0.3)'}, {'do': "
                    "'wait(1007)'}]}>>",
                    "idle", 28.5);
    play_ticks(&play, 4, SK_EVENT_HIT);
    assert_int_equal(shown(&play, 0), 7);
    play_close(&play);
}

static void a_squad_variable_shows_on_the_next_tick_within_range(void **state) {
    (void)state;
    Play play = play_row(4, "'comm_range': 5, 'view_distance': 1",
                         "<<{'squad_variables': {'word': 0}, 'method': 'rules', 'rules': ["
                         "{'if': 'self.x < 2 and time == 0', 'set': {'word': 7}}, {'if': 'self.x > "
                         "12 and time == 0', 'set': {'word': 9}},"
                         "{'if': 'self.x < 6 and time == 0.5', 'set': {'word': 'self.x'}}, {'do': "
                         "'wait(1000 + word)'}]}>>",
                         "idle", 28.5);
    const float expected[][4] = {{0, 0, 0, 0}, {7, 7, 9, 9}, {1.5f, 5.5f, 5.5f, 9}};
    for (int phase = 0; phase < 3; phase++) {
        play_ticks(&play, phase < 2 ? 1 : 5, SK_EVENT_HIT);
        for (int agent = 0; agent < 4; agent++) {
            assert_near(shown(&play, agent), expected[phase][agent], 1e-3);
        }
    }
    play_close(&play);
}

static void an_ally_named_by_radio_is_known_though_nothing_else_asks_about_allies(void **state) {
    (void)state;
    const char *const ways[][2] = {
        {"'messages': {'boss': 9}", "'send': 'boss', 'about': 'self'"},
        {"'squad_variables': {'boss': 'nothing'}", "'set': {'boss': 'self'}"}};
    for (size_t way = 0; way < SK_COUNT(ways); way++) {
        char *ai = sk_format("<<{%s, 'method': 'rules', 'rules': [{'if': 'self.x < 2', %s}, "
                             "{'do': 'wait(1000 + boss.health)'}]}>>",
                             ways[way][0], ways[way][1]);
        Play play = play_row(2, "'view_distance': 1", ai, "idle", 28.5);
        play_ticks(&play, 2, SK_EVENT_HIT);
        assert_string_equal(play_action(&play, 1), "wait");
        assert_int_equal(shown(&play, 1), 100);
        play_close(&play);
        free(ai);
    }
}

static void a_message_wakes_another_brain_in_range(void **state) {
    (void)state;
    Play play = play_row(
        3, "'comm_range': 5, 'view_distance': 1",
        "{'first': <<{'messages': {'other': 1, 'help': 1}, 'method': 'rules', 'rules': [{'if': "
        "'time == 0.2', 'send': 'help'}, {'do': 'wait(1000 + exists(help))'}]}>>,"
        "'default': <<{'think': {'on': 'message'}, 'messages': {'HELP': 1}, 'test': "
        "'exists(help)', 'then': {'do': 'wait(1000 + help.x)'}, 'else': {'do': 'wait(1000)'}}>>}",
        "idle", 28.5);
    play_ticks(&play, 3, SK_EVENT_HIT);
    assert_int_equal(shown(&play, 1), 0);
    play_ticks(&play, 1, SK_EVENT_HIT);
    assert_near(shown(&play, 1), 1.5f, 1e-3);
    assert_true(shown(&play, 0) == 0 && shown(&play, 2) == 0);
    play_close(&play);
}

static void the_further_methods_beat_random(void **state) {
    (void)state;
    static const char *const brains[] = {"rules", "fuzzy", "goap", "decider"};
    for (size_t i = 0; i < SK_COUNT(brains); i++) {
        Play play = play_shipped("arena", brains[i], "random", false);
        int wins = 0;
        for (uint64_t game = 1; game <= 100; game++) {
            wins += play_out(&play, 1, game).winner == SK_RED_WINS;
        }
        assert_in_range(wins, 95, 100);
        play_close(&play);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(periodic_thinking_is_staggered),
        cmocka_unit_test(a_lineups_budget_goes_round_the_squad),
        cmocka_unit_test(events_make_an_agent_think),
        cmocka_unit_test(a_squad_variable_shows_on_the_next_tick_within_range),
        cmocka_unit_test(an_ally_named_by_radio_is_known_though_nothing_else_asks_about_allies),
        cmocka_unit_test(a_message_wakes_another_brain_in_range),
        cmocka_unit_test(the_further_methods_beat_random),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
