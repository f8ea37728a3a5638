// The objectives: how each is scored and won.
#include "tests/unit/support/near.h"
#include "tests/unit/support/scenes.h"

#include <stdlib.h>
#include <string.h>

#define PLAYER                                                                                     \
    "{'method': 'bt', 'root': {'reactive_selector': [{'if': 'not carrying', 'do': "                \
    "'attack(nearest_enemy)'}, {'do': 'move_to(objective)'}]}}"

static void assert_ends(Play *play, SkWinner winner, const char *reason, float red, float blue) {
    const SkGameResult result = play_out(play, 1, 1);
    assert_int_equal(result.winner, winner);
    assert_string_equal(result.reason, reason);
    assert_near(result.scores[SK_RED], red, 1e-4f);
    assert_near(result.scores[SK_BLUE], blue, 1e-4f);
    play_close(play);
}

static void eliminate_counts_deaths(void **state) {
    (void)state;
    Play play = scene(RED_DOES("attack(nearest_enemy)") "," SQUAD(
        "blue", 8, DO("idle"), SOLDIER_AT(8, "") "," SOLDIER_AT(9, ""), ""));
    assert_asks(&play, 0, "hunting and not defending and objective.x == 8", 1);
    assert_ends(&play, SK_RED_WINS, "eliminated", 2, 0);
}

static void a_walker_captures_flags(void **state) {
    (void)state;
    Play play = scene("'objective': {'type': 'capture_the_flag', 'win_at': 2}," RED_DOES(
        "move_to(objective)") "," BLUE_DOES("idle"));
    assert_int_equal(play_ticks(&play, 100, SK_EVENT_TAKE), 1);
    assert_asks(&play, 0, "carrying and enemy_flag.held == 1 and distance(enemy_flag) == 0", 1);
    assert_asks(&play, 1, "own_flag.held == -1 and objective == own_flag", 1);
    assert_ends(&play, SK_RED_WINS, "score", 2, 0);
}

static void a_dropped_flag_is_sent_home(void **state) {
    (void)state;
    Play play = scene(
        "'objective': 'capture_the_flag', 'triggers': [{'if': 'time >= 11', "
        "'affects': 'red', 'damage': 1000}]," SQUAD(
            "red", 2.5, DO("occupy"), SOLDIER_AT(2.5, ""),
            "'respawn': 50,") "," SQUAD("blue", 27.5,
                                        "{'if': 'time > 12 and own_flag.x < 27', 'do': 'occupy'}",
                                        SOLDIER_AT(29, ""), ""));
    assert_int_equal(play_ticks(&play, 120, SK_EVENT_DROP), 1);
    assert_asks(&play, 1, "own_flag.x < 22 and own_flag.held == 0", 1);
    assert_int_equal(play_ticks(&play, 60, SK_EVENT_RETURN), 1);
    assert_asks(&play, 1, "own_flag.x", 27.5f);
    play_close(&play);
}

static void a_zone_scores_only_for_a_squad_alone_in_it(void **state) {
    (void)state;
    Play play = scene("'objective': {'type': 'hold', 'win_at': 7.5}," SQUAD(
        "red", 2.5, DO("idle"), SOLDIER_AT(14, ""), "") "," BLUE_DOES("idle"));
    assert_int_equal(play_out(&play, 1, 1).ticks, 75);
    assert_ends(&play, SK_RED_WINS, "score", 7.5f, 0);
    play = scene("'objective': 'hold'," RED_DOES("occupy") "," BLUE_DOES("occupy"));
    assert_ends(&play, SK_DRAW, "time_limit", 0, 0);
}

static void a_squad_spreads_over_the_zones(void **state) {
    (void)state;
    Play play = scene("'objective': {'type': 'hold', 'win_at': 0}, 'props': [{'tags': ['zone'], "
                      "'radius': 2, 'at': [[8, 2.5], [16, 2.5], [24, 2.5]]}]," SQUAD(
                          "red", 2.5, DO("occupy"), "{'type': 'soldier', 'count': 3}", ""));
    play_ticks(&play, 200, SK_EVENT_HOLD);
    assert_asks(&play, 0, "count(zone and it.held == 1)", 3);
    play_close(&play);
}

static void an_assault_needs_the_goal_clear(void **state) {
    (void)state;
    Play play = scene("'objective': 'assault'," RED_DOES("occupy") "," BLUE_DOES("occupy"));
    assert_asks(&play, 0, "attacking and not defending and not at_objective", 1);
    assert_asks(&play, 1, "defending and not attacking and at_objective", 1);
    assert_ends(&play, SK_BLUE_WINS, "defended", 0, 0);
    play = scene("'objective': {'type': 'assault', 'attacker': 'blue'}," SQUAD(
        "red", 2.5, DO("idle"), SOLDIER_AT(12, ""), "") "," BLUE_DOES("occupy"));
    assert_ends(&play, SK_BLUE_WINS, "score", 0, 10);
}

#define MINES "'props': [{'tags': ['mine'], 'at': [[9, 2.5], [12, 2.5]], 'amount': 2.5}],"

static void a_miner_brings_all_ore_home(void **state) {
    (void)state;
    Play play = scene("'objective': 'gather'," MINES RED_DOES("move_to(objective)"));
    assert_int_equal(play_ticks(&play, 600, SK_EVENT_TAKE), 6);
    assert_ends(&play, SK_RED_WINS, "exhausted", 5, 0);
    play = scene("'objective': {'type': 'gather', 'play_on': true, 'load': 2}," MINES SQUAD(
        "red", 2.5,
        "{'method': 'bt', 'root': {'sequence': [" DO(
            "collect(nearest(mine and it.amount > 0))") "," DO("deliver") "]}}",
        SOLDIER_AT(2.5, ""), ""));
    assert_int_equal(play_ticks(&play, 600, SK_EVENT_SCORE), 4);
    assert_int_equal(play.world->progress->tick, 600);
    assert_string_equal(play_action(&play, 0), "idle");
    play_close(&play);
}

static void the_last_ore_is_shared(void **state) {
    (void)state;
    Play play = scene("'objective': 'gather', 'props': [{'tags': ['mine'], 'at': [15, 2.5], "
                      "'radius': 13, 'amount': 1}]," RED_DOES("occupy") "," BLUE_DOES("occupy"));
    assert_ends(&play, SK_DRAW, "exhausted", 0.5f, 0.5f);
}

static void survivors_win_at_the_time_limit(void **state) {
    (void)state;
    Play play = scene("'objective': {'type': 'survive', 'attacker': 'red'}," RED_DOES(
        "idle") "," BLUE_DOES("idle"));
    assert_ends(&play, SK_BLUE_WINS, "survived", 1, 1);
    play = scene("'objective': {'type': 'survive', 'attacker': 'red', 'who': 'vip'}," RED_DOES(
        "attack(nearest_enemy)") "," SQUAD("blue", 27.5, DO("idle"),
                                           SOLDIER_AT(8, "'tags': ['vip'],") "," SOLDIER_AT(27.5,
                                                                                            ""),
                                           ""));
    assert_ends(&play, SK_RED_WINS, "eliminated", 1, 0);
}

static void the_dead_return_while_they_have_lives(void **state) {
    (void)state;
    Play play = scene(RED_DOES("attack(nearest_enemy)") "," SQUAD(
        "blue", 8, DO("idle"), SOLDIER_AT(8, "'max_health': 10,"), "'respawn': 2, 'lives': 3,"));
    play_ticks(&play, 20, SK_EVENT_DEATH);
    assert_false(sk_alive(play_body(&play, 1)));
    assert_int_equal(play_ticks(&play, 1, SK_EVENT_SPAWN), 1);
    assert_asks(&play, 1, "health == 10 and self.x == 8 and not under_ranged", 1);
    assert_ends(&play, SK_RED_WINS, "eliminated", 3, 0);
}

#define NEUTRAL(hostile_to)                                                                        \
    SQUAD("red", 2.5, DO("idle"), SOLDIER_AT(10, ""), "")                                          \
    "," SQUAD("blue", 27.5, DO("idle"), SOLDIER_AT(20, ""),                                        \
              "") "," SQUAD("neutral", 15, DO("attack(nearest_enemy)"), SOLDIER_AT(15, ""),        \
                            "'hostile_to': [" hostile_to "],")

static void neutrals_fight_only_whom_they_are_hostile_to(void **state) {
    (void)state;
    Play play = scene(NEUTRAL("'blue'"));
    assert_asks(&play, 0, "enemies == 1 and count(neutral) == 1 and count(neutral and enemy) == 0",
                1);
    assert_asks(&play, 1, "enemies == 2 and is(nearest_enemy, neutral)", 1);
    assert_asks(&play, 2, "enemies == 1 and nearest(red).health == 100 and count(ally) == 0", 1);
    assert_ends(&play, SK_RED_WINS, "eliminated", 1, 0);
    play = scene(NEUTRAL(""));
    assert_ends(&play, SK_DRAW, "time_limit", 0, 0);
}

// A crowded game with every kind of rule, the same from both sides. `size` is the number in a
// squad.
static Play melee(const char *objective, int size, int respawn) {
    char *rows = random_map_rows(&(SkPcg){0}, 40, 20, 0, 1);
    const Play play = play_text(
        "{'map': [%s], 'time_limit': 25, 'objective': '%s', 'types': {'soldier': {'damage': 40}},"
        "'props': [{'tags': ['mine'], 'at': [[20, 4], [20, 16]], 'amount': 9, 'radius': 2},"
        " {'at': [20, 10], 'radius': 3, 'again': 2, 'touch': {'heal': 30, 'push': 1}},"
        " {'at': [20, 10], 'lasts': 4, 'again': 1, 'expire': {'radius': 5, 'damage': 20}}],"
        "'red': {'base': [10, 10], 'spawn': 'scatter', 'respawn': %d, 'ai': <<" PLAYER ">>,"
        " 'agents': [{'type': 'soldier', 'count': %d}]},"
        "'blue': {'base': [30, 10], 'spawn': 'scatter', 'respawn': %d, 'ai': <<" PLAYER ">>,"
        " 'agents': [{'type': 'soldier', 'count': %d}]},"
        "'neutral': {'base': [20, 10], 'respawn': 9, 'ai': <<" PLAYER ">>,"
        " 'agents': [{'type': 'soldier', 'count': 2}]}}",
        rows, objective, respawn, size, respawn, size);
    free(rows);
    return play;
}

static void assert_knows_only_enemies(Play *play) {
    for (int index = 0; index < play->world->progress->living_count; index++) {
        const SkPercept percept = sk_percept(play->world, play->world->living[index]);
        SkThing known[SK_CONSIDERED];
        for (int count = sk_list_known(&percept, SK_ENEMIES, 0, known); count-- > 0;) {
            assert_true(sk_is_enemy(&percept, known[count]));
            assert_false(sk_is_dead(&percept, known[count].id));
        }
    }
}

static void assert_sound(const char *objective, int size) {
    Play play = melee(objective, size, 1), other = melee(objective, size, 1);
    void *snapshot = malloc(sk_game_snapshot_size(play.game));
    int64_t logged = 0, lived = 0;
    for (bool going = true; going;) {
        if (play.world->progress->tick == 120) {
            sk_game_snapshot(play.game, snapshot);
        }
        assert_knows_only_enemies(&play);
        going = sk_game_step(play.game);
        const SkStepLog log = sk_game_log(play.game);
        for (int index = 0; index < log.span_count; index++) {
            assert_true(log.spans[index].ticks > 0);
            logged += log.spans[index].ticks;
        }
    }
    const SkGameResult result = sk_game_result(play.game);
    SkAgentResult *agents = sk_alloc((size_t)play.match->scenario.agent_count, sizeof *agents);
    sk_game_agent_results(play.game, agents);
    for (int agent = 0; agent < play.match->scenario.agent_count; agent++) {
        lived += agents[agent].ticks;
    }
    assert_true(result.ticks > 120);
    assert_int_equal(logged, result.agent_ticks);
    assert_int_equal(lived, result.agent_ticks);
    play_out(&other, 7, 7);
    sk_game_restore(other.game, snapshot);
    while (sk_game_step(other.game)) {
    }
    assert_int_equal(sk_game_result(other.game).hash, result.hash);
    assert_int_equal(play_out(&other, 1, 1).hash, result.hash);
    free(agents);
    free(snapshot);
    play_close(&play);
    play_close(&other);
}

static void logs_and_snapshots_hold_under_every_objective(void **state) {
    (void)state;
    for (size_t row = 0; row < SK_OBJECTIVE_COUNT; row++) {
        assert_sound(SK_OBJECTIVES[row].name, 3);
        assert_sound(SK_OBJECTIVES[row].name, 30);
    }
}

static void no_objective_favours_a_side(void **state) {
    (void)state;
    const char *const even[] = {"capture_the_flag", "hold", "gather", "survive"};
    for (size_t row = 0; row < SK_COUNT(even); row++) {
        Play play = melee(even[row], 3, 12);
        int wins[SK_UNDECIDED] = {0};
        for (uint64_t number = 1; number <= 600; number++) {
            wins[play_out(&play, 1, number).winner]++;
        }
        const int decided = wins[SK_RED] + wins[SK_BLUE], lead = wins[SK_RED] - wins[SK_BLUE];
        assert_true(decided >= 50);
        assert_true(lead * lead < 11 * decided); // 3.3 standard deviations
        play_close(&play);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eliminate_counts_deaths),
        cmocka_unit_test(a_walker_captures_flags),
        cmocka_unit_test(a_dropped_flag_is_sent_home),
        cmocka_unit_test(a_zone_scores_only_for_a_squad_alone_in_it),
        cmocka_unit_test(a_squad_spreads_over_the_zones),
        cmocka_unit_test(an_assault_needs_the_goal_clear),
        cmocka_unit_test(a_miner_brings_all_ore_home),
        cmocka_unit_test(the_last_ore_is_shared),
        cmocka_unit_test(survivors_win_at_the_time_limit),
        cmocka_unit_test(the_dead_return_while_they_have_lives),
        cmocka_unit_test(neutrals_fight_only_whom_they_are_hostile_to),
        cmocka_unit_test(logs_and_snapshots_hold_under_every_objective),
        cmocka_unit_test(no_objective_favours_a_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
