// The rules of combat, aid and doors, in games small enough to work out by hand.
#include "sim/world/combat.h"
#include "tests/unit/support/near.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>

#define FIRE "attack(nearest_enemy)"
#define SPLIT_ROW(symbol)                                                                          \
    "'.......'"                                                                                    \
    ","                                                                                            \
    "'.......'"                                                                                    \
    ","                                                                                            \
    "'....." symbol ".'"                                                                           \
    ","                                                                                            \
    "'.......'"                                                                                    \
    ","                                                                                            \
    "'.......'"

// Within four standard deviations.
static void assert_share(int count, int trials, double expected) {
    const double deviation = sqrt(expected * (1 - expected) / trials);
    assert_true(fabs((double)count / trials - expected) <= 4 * deviation);
}

// The chance that the fourth hit comes with exactly this shot.
static double kills_on(int shot, double accuracy) {
    return (shot - 1) * (shot - 2) * (shot - 3) / 6.0 * pow(accuracy, 4) *
           pow(1 - accuracy, shot - 4);
}

static void the_duel_matches_its_closed_form(void **state) {
    (void)state;
    double expected[3] = {0};
    for (int red = 4; red < 100; red++) {
        for (int blue = 4; blue < 100; blue++) {
            expected[red < blue   ? SK_RED_WINS
                     : red > blue ? SK_BLUE_WINS
                                  : SK_DRAW] += kills_on(red, 0.7) * kills_on(blue, 0.5);
        }
    }
    assert_true(fabs(expected[SK_RED_WINS] - 0.7023) < 5e-5 &&
                fabs(expected[SK_DRAW] - 0.1196) < 5e-5);
    enum {
        GAMES = 20000
    };
    int counts[3] = {0};
    Play play = play_shipped("duel", NULL, NULL, false);
    for (uint64_t game = 1; game <= GAMES; game++) {
        counts[play_out(&play, 7, game).winner]++;
    }
    for (int outcome = 0; outcome < 3; outcome++) {
        assert_share(counts[outcome], GAMES, expected[outcome]);
    }
    play_close(&play);
}

static void two_agents_kill_each_other_in_one_tick(void **state) {
    (void)state;
    Play play = play_duel(OPEN_ROWS, "'damage': 50", FIRE, 8, "'damage': 50", FIRE);
    const SkGameResult result = play_out(&play, 1, 1);
    assert_int_equal(result.winner, SK_DRAW);
    assert_string_equal(result.reason, "eliminated");
    assert_int_equal(result.ticks, 11);
    assert_int_equal(result.agent_ticks, 22);
    play_close(&play);
}

static void shots_cost_ammunition(void **state) {
    (void)state;
    Play play = play_duel(OPEN_ROWS, "'ammo': 3", FIRE, 8, "", "idle");
    assert_int_equal(play_ticks(&play, 100, SK_EVENT_HIT), 3);
    assert_near(SK_NOW(play_body(&play, 1), health), 64, 0);
    assert_string_equal(play_action(&play, 0), "idle");
    play_close(&play);
}

static void check_hit_chance(const char *rows, const char *stats, double expected) {
    char *red = sk_format("'cooldown': 0.1, 'max_ammo': 9000, 'damage': 0.01, 'speed': 0%s", stats);
    Play play = play_duel(rows, red, FIRE, 6.5, "", "idle");
    assert_share(play_ticks(&play, 5000, SK_EVENT_HIT), 5000, expected);
    play_close(&play);
    free(red);
}

static void cover_aim_and_walls_set_the_hit_chance(void **state) {
    (void)state;
    check_hit_chance(SPLIT_ROW("~"), ", 'accuracy': 0.5", 0.5);
    check_hit_chance(SPLIT_ROW("+"), ", 'accuracy': 0.5", 0.5 * (double)SK_COVER_FACTOR);
    check_hit_chance(SPLIT_ROW("#"), "", 0);
    check_hit_chance(SPLIT_ROW("."), ", 'expertise': 0.5, 'blunder_rate': 0", 0.75);
    // Cover beside the shooter is not in its way.
    check_hit_chance("'.......', '.......', '...+...', '.......'", "", 1);
}

static void blunders_come_at_their_rate(void **state) {
    (void)state;
    Play play = play_duel(OPEN_ROWS, "'expertise': 0.2, 'damage': 0", "idle", 8, "", "idle");
    int blunders = 0;
    for (int tick = 0; tick < 5000; tick++) {
        sk_game_step(play.game);
        const SkStepLog log = sk_game_log(play.game);
        for (const SkSpan *span = log.spans; span < log.spans + log.span_count; span++) {
            assert_int_equal(span->agent, 0);
            blunders += span->node == SK_BLUNDER_NODE ? span->ticks : 0;
        }
    }
    assert_share(blunders, 5000, 0.2);
    play_close(&play);
}

static void survival_saves_an_agent_once(void **state) {
    (void)state;
    Play play = play_duel(OPEN_ROWS, "'damage': 500", FIRE, 8, "'survival': 0.3", "idle");
    int saved = 0;
    for (uint64_t game = 1; game <= 2000; game++) {
        const int32_t ticks = play_out(&play, 1, game).ticks;
        assert_true(ticks == 1 || ticks == 11);
        saved += ticks == 11;
    }
    assert_share(saved, 2000, 0.3);
    play_close(&play);
}

static Play aid_game(const char *helper, const char *action, const char *patient,
                     const char *enemy) {
    return play_text(
        "{'map': [" OPEN_ROWS "], 'red': {'base': [1, 1], 'ai': {'default': <<{'do': 'idle'}>>,"
        "'helper': <<{'do': '%s(nearest_ally)'}>>}, 'agents': [{'name': 'helper', %s},"
        "{'type': 'soldier', 'at': [10.5, 2.5], %s}]}, 'blue': {'base': [29, 2],"
        "'ai': <<{'do': '" FIRE "'}>>, 'agents': [{'type': 'soldier', 'at': [15.5, 2.5], %s}]}}",
        action, helper, patient, enemy);
}

static void aid_closes_in_and_stops_when_full(void **state) {
    (void)state;
    Play play = aid_game("'type': 'healer'", "heal", "'health': 50", "'damage': 0");
    assert_int_equal(play_ticks(&play, 100, SK_EVENT_HEAL), 3);
    assert_near(SK_NOW(play_body(&play, 1), health), 100, 0);
    assert_near(SK_NOW(play_body(&play, 0), supplies), 9, 0);
    play_close(&play);
    play = aid_game("'type': 'supplier', 'supplies': 2", "resupply", "'ammo': 1", "'damage': 0");
    assert_int_equal(play_ticks(&play, 100, SK_EVENT_SUPPLY), 2);
    assert_near(SK_NOW(play_body(&play, 1), ammo), 17, 0);
    play_close(&play);
}

static void fractions_add_up_as_they_do_on_paper(void **state) {
    (void)state;
    for (int tenths = 1; tenths <= 40; tenths++) {
        for (int blows = 5; blows <= 50; blows *= 10) {
            char *red = sk_format("'damage': %g, 'cooldown': 0.1, 'max_ammo': 99", tenths / 10.0);
            char *blue = sk_format("'max_health': %g", blows * tenths / 10.0);
            Play play = play_duel(OPEN_ROWS, red, FIRE, 6, blue, "idle");
            assert_int_equal(play_ticks(&play, 99, SK_EVENT_HIT), blows);
            play_close(&play);
            free(red);
            free(blue);
        }
    }
    Play play =
        aid_game("'type': 'healer', 'heal_amount': 0.1", "heal", "'health': 99", "'damage': 0");
    assert_int_equal(play_ticks(&play, 200, SK_EVENT_HEAL), 10);
    play_close(&play);
}

static void nothing_off_the_map_is_visible(void **state) {
    (void)state;
    Play play = play_duel(OPEN_ROWS, "'view_angle': 360",
                          "wait(visible(point(0.5, 2)) - visible(point(-1, 2)))", 6, "", "idle");
    play_ticks(&play, 1, SK_EVENT_HIT);
    assert_string_equal(play_action(&play, 0), "wait");
    play_close(&play);
}

static void healing_and_damage_are_summed_before_death(void **state) {
    (void)state;
    Play play =
        aid_game("'type': 'healer', 'at': [9, 2.5]", "heal", "'health': 5", "'accuracy': 1");
    assert_int_equal(play_ticks(&play, 1, SK_EVENT_DEATH), 0);
    assert_near(SK_NOW(play_body(&play, 1), health), 5 + 20 - 12, 0);
    play_close(&play);
}

static void doors_change_sight_and_routes(void **state) {
    (void)state;
    Play play = play_text(
        "{'map': ['.....#.....', '...........', '.....#.....'], 'time_limit': 60,"
        "'doors': [{'name': 'gate', 'at': [5, 1], 'size': [1, 1], 'open': false, 'toggles': [3, "
        "20]}],"
        "'red': {'base': [1.5, 1.5], 'ai': <<{'do': 'move_to(point(5.5, 1.5))'}>>, 'agents':"
        "[{'type': 'soldier', 'view_angle': 360}]}, 'blue': {'base': [9.5, 1.5], 'ai': <<{'do': "
        "'idle'}>>,"
        "'agents': [{'type': 'soldier'}]}}");
    const SkBody walker = play_body(&play, 0);
    assert_int_equal(play_ticks(&play, 29, SK_EVENT_OPEN), 0);
    assert_true(SK_FIELD(walker, knows[SK_ENEMIES].count) == 0 && SK_NOW(walker, x) < 4.61f);
    assert_int_equal(play_ticks(&play, 1, SK_EVENT_OPEN), 1);
    assert_true(SK_FIELD(walker, knows[SK_ENEMIES].count) == 1);
    play_ticks(&play, 100, SK_EVENT_OPEN);
    assert_near(SK_NOW(walker, x), 5.5f, 0.26f);
    assert_int_equal(play_ticks(&play, 70, SK_EVENT_SHUT), 1);
    assert_true(distance_to_walls(&play.world->terrain->floor, sk_position(walker)) > 0.398);
    play_close(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_duel_matches_its_closed_form),
        cmocka_unit_test(two_agents_kill_each_other_in_one_tick),
        cmocka_unit_test(shots_cost_ammunition),
        cmocka_unit_test(cover_aim_and_walls_set_the_hit_chance),
        cmocka_unit_test(blunders_come_at_their_rate),
        cmocka_unit_test(survival_saves_an_agent_once),
        cmocka_unit_test(aid_closes_in_and_stops_when_full),
        cmocka_unit_test(fractions_add_up_as_they_do_on_paper),
        cmocka_unit_test(nothing_off_the_map_is_visible),
        cmocka_unit_test(healing_and_damage_are_summed_before_death),
        cmocka_unit_test(doors_change_sight_and_routes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
