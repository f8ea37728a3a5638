// Bodies in each other's way, on generated layouts: they give way, settle and never overlap.
#include "tests/unit/support/playing.h"

#include <stdlib.h>

#define IDLE "<<{'do': 'idle'}>>"
#define FIELD OPEN_ROWS "," OPEN_ROWS "," OPEN_ROWS
#define MAZE "{'generate': 'maze', 'passage': 1, 'density': 1, 'size': [25, 17], 'clearing': %d"

static const char *const TYPES[] = {"soldier", "tank", "scout"};

static int rounds(int usual) {
    return getenv("SKIRMISH_THOROUGH") ? 20 * usual : usual;
}

// The ticks until so many actions have succeeded, or `limit` if they don't.
static int ticks_to_succeed(Play *play, int count, int limit) {
    for (int tick = 1; tick < limit && sk_game_step(play->game); tick++) {
        const SkStepLog log = sk_game_log(play->game);
        for (const SkSpan *span = log.spans; span < log.spans + log.span_count; span++) {
            count -= span->end == SK_SPAN_SUCCESS;
        }
        if (count <= 0) {
            return tick;
        }
    }
    return limit;
}

static float distance_to(const Play *play, int agent, SkVec2 at) {
    return sk_distance(sk_position(play_body(play, agent)), at);
}

// Moves all but the first agent to different cells of floor, away from that one.
static void strew(Play *play, SkPcg *rng, int count) {
    const SkGrid *floor = &play->world->terrain->floor;
    for (int agent = 1; agent < count;) {
        const int x = (int)sk_pcg_below(rng, (uint32_t)floor->width);
        const int y = (int)sk_pcg_below(rng, (uint32_t)floor->height);
        const SkVec2 at = sk_node_centre(sk_cell(x, y), 1);
        bool is_free = sk_grid_open(floor, x, y);
        for (int other = 0; other < agent; other++) {
            is_free &= distance_to(play, other, at) >= 1;
        }
        if (is_free) {
            sk_place_body(play->world, play_body(play, agent++), at);
        }
    }
}

static void idle_allies_let_a_walker_through_a_maze(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(7, 1);
    for (int round = 0; round < rounds(18); round++) {
        Play play = play_text(
            "{'map': " MAZE ", 'seed': %d}, 'time_limit': 900,"
            "'red': {'base': [2.5, 8.5], 'ai': {'default': " IDLE ", '%s1':"
            "<<{'do': 'move_to(enemy_base)'}>>}, 'agents': [{'type': '%s'},"
            "{'type': 'healer', 'count': 8}]}, 'blue': {'base': [22.5, 8.5], 'ai': " IDLE ","
            "'agents': [{'type': 'soldier', 'radius': 0.05, 'at': [23.5, 9.5]}]}}",
            2, round + 1, TYPES[round % 3], TYPES[round % 3]);
        strew(&play, &rng, 9);
        if (ticks_to_succeed(&play, 1, 1200) == 1200 ||
            distance_to(&play, 0, (SkVec2){22.5f, 8.5f}) > 2.5f) {
            fail_msg("in round %d it is at (%g, %g)", round, (double)SK_NOW(play_body(&play, 0), x),
                     (double)SK_NOW(play_body(&play, 0), y));
        }
        play_close(&play);
    }
}

static void squads_swap_ends_of_a_maze(void **state) {
    (void)state;
    for (int round = 0; round < rounds(12); round++) {
        const int count = 1 + round % 4 * 2;
        char *squad = sk_format("'ai': <<{'sequence': [{'do': 'move_to(enemy_base)'}, {'do':"
                                "'idle'}]}>>, 'agents': [{'type': '%s', 'count': %d}]",
                                TYPES[round % 3], count);
        Play play = play_text("{'map': " MAZE ", 'seed': %d}, 'time_limit': 900,"
                              "'red': {'base': [3.5, 8.5], %s}, 'blue': {'base': [21.5, 8.5], %s}}",
                              4, round + 1, squad, squad);
        if (ticks_to_succeed(&play, 2 * count, 3000) == 3000) {
            fail_msg("some never arrive in round %d", round);
        }
        play_close(&play);
        free(squad);
    }
}

static void bt_is_seldom_stuck_in_mazes(void **state) {
    (void)state;
    Play play = play_text("{'extends': 'arena', 'time_limit': 600, 'map': {'generate': 'maze',"
                          "'passage': 1, 'density': 1, 'clearing': 2}}");
    int64_t stuck = 0, lived = 0;
    for (int game = 1; game <= rounds(20); game++) {
        sk_game_reset(play.game, 1, (uint64_t)game);
        while (sk_game_step(play.game)) {
            lived += play.world->progress->living_count;
        }
        for (int agent = 0; agent < play.match->scenario.agent_count; agent++) {
            assert_in_range(SK_FIELD(play_body(&play, agent), stuck_ticks), 0, 600);
            stuck += SK_FIELD(play_body(&play, agent), stuck_ticks);
        }
    }
    assert_in_range(stuck, 0, lived / 100);
    play_close(&play);
}

static void crowds_pass_in_long_corridors(void **state) {
    (void)state;
    for (int round = 0; round < rounds(4); round++) {
        const int length = 6 + round * 5 % 14, count = 30 - round % 3 * 6;
        char *wall = sk_format("'........%.*s........'", length, "####################");
        char *squad = sk_format("'ai': <<{'sequence': [{'do': 'move_to(enemy_base)'}, {'do':"
                                "'idle'}]}>>, 'agents': [{'type': 'soldier', 'count': %d}]",
                                count);
        Play play =
            play_text("{'map': [%s, %s, %s, %s, '%.*s', %s, %s, %s, %s], 'time_limit': 900,"
                      "'red': {'base': [3.5, 4.5], %s}, 'blue': {'base': [%d.5, 4.5], %s}}",
                      wall, wall, wall, wall, length + 16, "....................................",
                      wall, wall, wall, wall, squad, length + 12, squad);
        sk_game_reset(play.game, 1, (uint64_t)round + 1);
        // An enemy that has arrived and stands in the corridor's mouth may keep stragglers out.
        if (ticks_to_succeed(&play, 2 * count * 19 / 20, 1500) == 1500) {
            fail_msg("some never arrive in round %d", round);
        }
        int stuck = 0;
        for (int agent = 0; agent < 2 * count; agent++) {
            stuck += SK_FIELD(play_body(&play, agent), stuck_ticks);
        }
        assert_in_range(stuck / (2 * count), 0, 80);
        play_close(&play);
        free(squad);
        free(wall);
    }
}

static void allies_elsewhere_are_no_crowd_at_the_goal(void **state) {
    (void)state;
    for (int blocked_at = 23; blocked_at < 27; blocked_at++) {
        Play play = play_text(
            "{'map': [" OPEN_ROW ", '##############################'," FIELD "],"
            "'red': {'base': [10, 9], 'ai': {'default': " IDLE ", 'scout':"
            "<<{'do': 'move_to(point(28.5, 0.5))'}>>}, 'agents': [{'type': 'scout', 'at': [15, "
            "0.5]},"
            "{'type': 'soldier', 'count': 99}]}, 'blue': {'base': [28, 9], 'ai': " IDLE ","
            "'agents': [{'type': 'tank', 'speed': 0, 'at': [%d.5, 0.5]}]}}",
            blocked_at);
        assert_int_equal(ticks_to_succeed(&play, 1, 100), 100);
        play_close(&play);
    }
}

// The ticks that it takes to cross a block of allies, who stand `spacing` metres apart.
static int crossing_ticks(const char *type, int allies, float spacing, uint64_t game) {
    Play play =
        play_text("{'map': [" FIELD "], 'red': {'base': [15, 7], 'ai': {'default': " IDLE
                  ", '%s': <<{'do': 'move_to(point(27, 7.3))'}>>}, 'agents': [{'type':"
                  "'%s', 'at': [2, 7.6]}, {'type': 'healer', 'count': %d}]},"
                  "'blue': {'base': [29, 1], 'ai': " IDLE ", 'agents': [{'type': 'tank'}]}}",
                  type, type, allies);
    sk_game_reset(play.game, 1, game);
    SkPcg rng = sk_pcg_seed(8, game);
    for (int ally = 0; ally < allies; ally++) {
        const int column = ally / 12, row = ally % 12;
        const SkVec2 at = {8 + (float)column * spacing + 0.1f * sk_pcg_unit(&rng),
                           7.5f + ((float)row - 5.5f) * spacing};
        sk_place_body(play.world, play_body(&play, 1 + ally), at);
    }
    const int ticks = ticks_to_succeed(&play, 1, 1000);
    play_close(&play);
    return ticks;
}

static void a_standing_crowd_parts_for_an_ally(void **state) {
    (void)state;
    for (int round = 0; round < rounds(9); round++) {
        const char *type = TYPES[round % 3];
        const float spacing = 0.9f + 0.15f * (float)(round / 3 % 3);
        const int alone = crossing_ticks(type, 1, spacing, 1);
        const int crowded = crossing_ticks(type, 120, spacing, (uint64_t)round + 1);
        assert_in_range(crowded, alone, alone * 8 / 5);
    }
}

static void a_goal_under_a_giant_is_reached_at_its_side(void **state) {
    (void)state;
    const char *const actions[] = {"arrive", "seek", "move_to"};
    SkPcg rng = sk_pcg_seed(9, 1);
    int mirrored = 0; // such games list blue's contacts first
    for (int round = 0; round < rounds(27); round++) {
        const float radius = 1 + 3 * sk_pcg_unit(&rng);
        const SkVec2 giant = {20, round % 2 ? 7.5f : radius};
        const SkVec2 goal = sk_add(
            giant, sk_scale(sk_heading(360 * sk_pcg_unit(&rng)), radius * sk_pcg_unit(&rng)));
        Play play = play_text(
            "{'map': [" FIELD "], 'red': {'base': [3, 7], 'ai': <<{'do': '%s(point(%g, %g))'}>>,"
            "'agents': [{'type': '%s'}]}, 'blue': {'base': [20, 7], 'ai': " IDLE ","
            "'agents': [{'type': 'tank', 'speed': 0, 'radius': %g, 'at': [%g, %g]}]}}",
            actions[round % 3], (double)goal.x, (double)goal.y, TYPES[round / 3 % 3],
            (double)radius, (double)giant.x, (double)giant.y);
        sk_game_reset(play.game, 1, (uint64_t)round + 1);
        mirrored += play.world->progress->mirrored;
        if (ticks_to_succeed(&play, 1, 250) == 250 ||
            distance_to(&play, 0, giant) > radius + 1.5f) {
            fail_msg("round %d: %s ends %g m from a giant of radius %g", round, actions[round % 3],
                     (double)distance_to(&play, 0, giant), (double)radius);
        }
        play_close(&play);
    }
    assert_true(mirrored > 0);
}

static void assert_bodies_apart(const Play *play) {
    for (int agent = 0; agent < play->match->scenario.agent_count; agent++) {
        const SkBody body = play_body(play, agent);
        if (!sk_alive(body)) {
            continue;
        }
        assert_true(distance_to_walls(&play->world->terrain->floor, sk_position(body)) >=
                    (double)SK_STAT(body, radius) - 0.0011);
        for (int index = 0; index < agent; index++) {
            const SkBody other = play_body(play, index);
            assert_true(!sk_alive(other) ||
                        distance_to(play, index, sk_position(body)) >=
                            0.649f * (SK_STAT(body, radius) + SK_STAT(other, radius)));
        }
    }
}

static void nobody_respawns_on_another(void **state) {
    (void)state;
    for (int round = 0; round < rounds(6); round++) {
        Play play = play_text(
            "{'map': {'generate': 'caves', 'size': [24, 16], 'passage': 3, 'seed': %d},"
            "'triggers': [{'if': 'time >= 0.5', 'affects': ['red'], 'damage': 1000}],"
            "'red': {'base': [5, 8], 'respawn': 12, 'ai': " IDLE ", 'agents': [{'type': 'soldier',"
            "'count': 6, 'radius': %g}]}, 'blue': {'base': [19, 8], 'ai':"
            "<<{'do': 'move_to(enemy_base)'}>>, 'agents': [{'type': 'soldier', 'count': 12}]}}",
            round + 1, 0.3 + 0.25 * (round % 3));
        int spawns = 0;
        for (int tick = 0; tick < 130; tick++) {
            spawns += play_ticks(&play, 1, SK_EVENT_SPAWN);
            assert_bodies_apart(&play);
        }
        assert_true(spawns >= 6);
        play_close(&play);
    }
}

static void a_shutting_door_puts_nobody_on_another(void **state) {
    (void)state;
    for (int round = 0; round < rounds(6); round++) {
        Play play = play_text(
            "{'map': [" FIELD "], 'doors': [{'at': [14, 3], 'size': [%d, 9], 'open': true,"
            "'toggles': [8]}], 'red': {'base': [5, 7], 'ai': <<{'do': 'move_to(point(15, 7))'}>>,"
            "'agents': [{'type': '%s', 'count': 25}]}, 'blue': {'base': [28, 1], 'ai': " IDLE ","
            "'agents': [{'type': 'tank'}]}}",
            1 + round / 2 % 3, TYPES[round % 2]);
        sk_game_reset(play.game, 1, (uint64_t)round + 1);
        int shut = 0;
        for (int tick = 0; tick < 90; tick++) {
            shut += play_ticks(&play, 1, SK_EVENT_SHUT);
            assert_bodies_apart(&play);
        }
        assert_int_equal(shut, 1);
        play_close(&play);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_allies_let_a_walker_through_a_maze),
        cmocka_unit_test(squads_swap_ends_of_a_maze),
        cmocka_unit_test(bt_is_seldom_stuck_in_mazes),
        cmocka_unit_test(crowds_pass_in_long_corridors),
        cmocka_unit_test(allies_elsewhere_are_no_crowd_at_the_goal),
        cmocka_unit_test(a_standing_crowd_parts_for_an_ally),
        cmocka_unit_test(a_goal_under_a_giant_is_reached_at_its_side),
        cmocka_unit_test(nobody_respawns_on_another),
        cmocka_unit_test(a_shutting_door_puts_nobody_on_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
