// The tactical senses and `best_place`, against slow geometry on random maps, and in play.
#include "tests/unit/support/scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 16,
    MAPS = 12,
    RED = 0,
    BLUE = 1
};

typedef struct {
    char cells[SIDE][SIDE + 1];
} Map;

static bool is_floor(const Map *map, int x, int y) {
    return x >= 0 && y >= 0 && x < SIDE && y < SIDE && map->cells[y][x] == '.';
}

// Red stands at (7.5, 7.5) and blue at (10.5, 8.5).
static Play random_game(Map *map, SkPcg *rng) {
    char rows[SIDE * (SIDE + 4)] = "";
    for (int y = 0, length = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const bool taken = (y == 7 && x >= 7 && x <= 10) || (x == 10 && y == 8);
            map->cells[y][x] = "..........##+~"[taken ? 0 : sk_pcg_below(rng, 14)];
        }
        map->cells[y][SIDE] = 0;
        length += sprintf(rows + length, "%s'%s'", y ? "," : "", map->cells[y]);
    }
    return play_text(
        "{'map': [%s], 'types': {'soldier': {'range': 5, 'view_distance': 7, 'view_angle': 100}},"
        "'red': {'base': [7.5, 7.5], 'ai': <<{'do': 'idle'}>>,"
        "        'agents': [{'type': 'soldier', 'at': [7.5, 7.5]}]},"
        "'blue': {'base': [10.5, 8.5], 'ai': <<{'do': 'idle'}>>,"
        "         'agents': [{'type': 'soldier', 'at': [10.5, 8.5]}]}}",
        rows);
}

static float ask_about(Play *play, const char *before, int x, int y, const char *after) {
    char text[200];
    snprintf(text, sizeof text, "%spoint(%d.5, %d.5)%s", before, x, y, after);
    return ask(play, RED, text);
}

// Clips the line between two cells' centres against every wall's square.
static bool slow_line(const Map *map, SkCell a, SkCell b) {
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        const int wall[] = {cell % SIDE, cell / SIDE}, from[] = {a.x, a.y};
        const int along[] = {b.x - a.x, b.y - a.y};
        double enters = 0, leaves = 1;
        for (int axis = 0; axis < 2; axis++) {
            const double low = (wall[axis] - 0.5 - from[axis]) / along[axis];
            const double high = (wall[axis] + 0.5 - from[axis]) / along[axis];
            enters = fmax(enters, fmin(low, high));
            leaves = fmin(leaves, fmax(low, high));
        }
        if (map->cells[wall[1]][wall[0]] == '#' && enters <= leaves + 1e-9) {
            return false;
        }
    }
    return true;
}

// Bellman-Ford from (7, 7) over the floor within a radius, with no corner cut.
static void slow_distances(const Map *map, int radius, double metres[SIDE][SIDE]) {
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        metres[cell / SIDE][cell % SIDE] = cell == 7 * SIDE + 7 ? 0 : HUGE_VAL;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int move = 0; move < SIDE * SIDE * 9; move++) {
            const int x = move / 9 % SIDE, y = move / 9 / SIDE;
            const int dx = move % 3 - 1, dy = move / 3 % 3 - 1;
            if (is_floor(map, x, y) && is_floor(map, x + dx, y + dy) && is_floor(map, x + dx, y) &&
                is_floor(map, x, y + dy) && hypot(x - 7, y - 7) <= radius &&
                metres[y + dy][x + dx] + hypot(dx, dy) < metres[y][x] - 1e-9) {
                metres[y][x] = metres[y + dy][x + dx] + hypot(dx, dy);
                changed = true;
            }
        }
    }
}

static void check_cell(Play *play, const Map *map, int x, int y, double walk) {
    const bool line = slow_line(map, sk_cell(7, 7), sk_cell(x, y));
    const double away = hypot(x - 7, y - 7);
    const SkVec2 facing = sk_facing(play_body(play, RED));
    const double turn = atan2(y - 7, x - 7) - atan2((double)facing.y, (double)facing.x);
    const bool in_cone = away == 0 || fabs(remainder(turn, 2 * M_PI)) <= 50 * M_PI / 180;
    assert_int_equal(ask_about(play, "line_of_sight(self, ", x, y, ")"), line);
    assert_int_equal(ask_about(play, "can_see(self, ", x, y, ")"), line && in_cone && away <= 7);
    assert_int_equal(ask_about(play, "can_see(", x, y, ", self)"), line && away <= 7);
    assert_int_equal(ask_about(play, "can_hit(", x, y, ", self)"), line && away <= 5);
    assert_int_equal(ask_about(play, "line_of_sight(enemy_base, ", x, y, ")"),
                     slow_line(map, sk_cell(10, 8), sk_cell(x, y)));
    assert_int_equal(ask_about(play, "walkable(", x, y, ")"), is_floor(map, x, y));
    if (is_floor(map, x, y)) {
        // Routes are smoothed, so they lie between the straight line and the grid's path.
        const double metres = (double)ask_about(play, "path_distance(self, ", x, y, ")");
        assert_int_equal(isinf(metres) != 0, isinf(walk) != 0);
        assert_true(metres <= walk + 1e-3 && metres >= fmax(away, 0.85 * walk) - 1e-3);
    }
}

static void sight_and_paths_match_slow_geometry(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(5, 1);
    for (int trial = 0; trial < MAPS; trial++) {
        Map map;
        Play play = random_game(&map, &rng);
        double walks[SIDE][SIDE];
        slow_distances(&map, 2 * SIDE, walks);
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            check_cell(&play, &map, cell % SIDE, cell / SIDE, walks[cell / SIDE][cell % SIDE]);
        }
        play_close(&play);
    }
}

static void best_place_matches_a_slow_search(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(6, 1);
    for (int trial = 0; trial < 3 * MAPS; trial++) {
        Map map;
        Play play = random_game(&map, &rng);
        const int radius = trial % 11;
        double walks[SIDE][SIDE], best = -1;
        slow_distances(&map, radius, walks);
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            const int x = cell % SIDE, y = cell / SIDE;
            if (isfinite(walks[y][x]) && !slow_line(&map, sk_cell(10, 8), sk_cell(x, y))) {
                best = fmax(best, x + 0.5 + 100 * (y + 0.5));
            }
        }
        // The padding makes the filter the costlier part, which changes the order of evaluation.
        char query[160], text[600];
        snprintf(query, sizeof query,
                 "best_place(self, %d, place.x + 100 * place.y, not line_of_sight(enemy_base, "
                 "place)%s)",
                 radius, trial % 2 ? " and health + ammo + time > 0" : "");
        snprintf(text, sizeof text, "if(exists(%s), %s.x + 100 * %s.y, -1)", query, query, query);
        assert_asks(&play, RED, text, (float)best);
        play_close(&play);
    }
}

// The inner queries ask for many more sets of places than are cached, and so evict the outer one's.
static void a_nested_best_place_leaves_the_outer_one_alone(void **state) {
    (void)state;
    Map map;
    Play play = random_game(&map, &(SkPcg){1, 1});
#define OUTER(inner)                                                                               \
    "distance(best_place(self, 10, " inner                                                         \
    " + covered(place, enemy_base) + 0.01 * place.x), point(-31.4, -2.7))"
    const float alone = ask(&play, RED, OUTER("1"));
    for (int radius2 = 0; radius2 < 100; radius2++) {
        char text[200];
        snprintf(text, sizeof text, OUTER("exists(best_place(place, sqrt(%d.5), 0))"), radius2);
        assert_asks(&play, RED, text, alone);
    }
#undef OUTER
    play_close(&play);
}

// Two rooms with a door at (7.5, 2.5), low cover at (11.5, 5.5), and a slanting gap at (3.5, 9.5).
static Play rooms(const char *red_brain, const char *red_agents, const char *blue_brain) {
    return play_text(
        "{'map': ['.......#........', '.......#........', '................', '.......#........',"
        "         '.......#........', '.......#...+....', '.......#........', '.......#........',"
        "         '..#....#........', '.......#........', '....#..#........', '.......#........'],"
        "'types': {'soldier': {'view_angle': 360, 'cooldown': 3, 'max_health': 1000}},"
        "'red': {'base': [9.5, 4.5], 'ai': <<%s>>, 'agents': [%s]},"
        "'blue': {'base': [15.5, 5.5], 'ai': <<%s>>,"
        "         'agents': [{'type': 'soldier', 'at': [15.5, 5.5]}]}}",
        red_brain, red_agents, blue_brain);
}
#define RED_AT(x, y) "{'type': 'soldier', 'at': [" #x ", " #y "]}"

static void step(Play *play, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_true(sk_game_step(play->game));
    }
}

static void passages_have_their_widths(void **state) {
    (void)state;
    Play play = rooms(DO("idle"), RED_AT(9.5, 4.5), DO("idle"));
    assert_asks(&play, RED, "passage_width(point(7.5, 2.5))", 1);
    assert_asks(&play, RED, "passage_width(point(3.5, 9.5))", sqrtf(2));
    assert_asks(&play, RED, "passage_width(point(0.5, 0.5))", 7);
    assert_asks(&play, RED, "passage_width(point(7.5, 0.5)) + passage_width(point(-3, 2))", 0);
    assert_asks(&play, RED, "can_see(nothing, self) + can_hit(self, nothing) + walkable(nothing)",
                0);
    assert_asks(&play, RED, "exists(best_place(nothing, 3, 0)) + exists(target_of(nothing))", 0);
    play_close(&play);
}

static void a_door_changes_the_widths_round_it(void **state) {
    (void)state;
    Play play = scene("'doors': [{'at': [15, 0], 'size': [1, 3], 'open': true, 'toggles': [0.5, 1, "
                      "1.5]}]," RED_DOES("idle") "," BLUE_DOES("idle"));
    step(&play, 2);
    for (int toggles = 0; toggles < 4; toggles++) {
        assert_asks(&play, RED, "passage_width(point(15.5, 4.5))", (toggles % 2 ? 2.0f : 5.0f));
        assert_asks(&play, RED, "walkable(point(15.5, 1.5))", (toggles % 2 ? 0.0f : 1.0f));
        step(&play, 5);
    }
    play_close(&play);
}

// Nobody moves, and red's sight, a far ray and the node nearest to a point in the door are all
// cached.
static void a_door_changes_what_is_kept_about_it(void **state) {
    (void)state;
    const char *row = "'.............................................'";
    Play play = play_text(
        "{'map': [%s, %s, %s], 'types': {'soldier': {'view_angle': 360, 'memory': 0}},"
        "'doors': [{'at': [5, 0], 'size': [1, 3], 'open': true, 'toggles': [0.5, 1, 1.5]},"
        "          {'at': [7, 1], 'size': [1, 1], 'open': true, 'toggles': [100]}],"
        "'red': {'base': [1.5, 1.5], 'ai': <<%s>>, 'agents': [%s]},"
        "'blue': {'base': [9.5, 1.5], 'ai': <<%s>>, 'agents': [%s]}}",
        row, row, row, DO("idle"), RED_AT(1.5, 1.5), DO("idle"), RED_AT(9.5, 1.5));
    step(&play, 2);
    for (int toggles = 0; toggles < 4; toggles++) {
        const float open = toggles % 2 ? 0 : 1;
        assert_asks(&play, RED, "enemies", open);
        assert_asks(&play, RED, "line_of_sight(self, point(44.5, 1.5))", open);
        assert_asks(&play, RED, "best_place(point(5.6, 1.5), 0, 0).x", 6.5f - open);
        step(&play, 5);
    }
    play_close(&play);
}

// The field is the same when turned round, so blue's choice in a mirrored game must be red's,
// turned.
static void ties_favour_neither_side(void **state) {
    (void)state;
    Play play = scene(RED_DOES("idle") "," BLUE_DOES("idle"));
    for (int trial = 0; trial < 8; trial++) {
        char text[100];
        const bool mirrored = trial % 2;
        snprintf(text, sizeof text, "best_place(self, 2, 0, distance(place) > %g).%c",
                 0.5 + 0.7 * (trial / 2 % 2), trial < 4 ? 'x' : 'y');
        play.world->progress->mirrored = mirrored;
        const float red = ask(&play, RED, text);
        play.world->progress->mirrored = !mirrored;
        assert_asks(&play, BLUE, text, ((trial < 4 ? 30.0f : 5.0f) - red));
    }
    play_close(&play);
}

static void peeking_ends_behind_cover_with_a_shot(void **state) {
    (void)state;
    Play play = rooms(DO("strafe(best_place(self, 4, 0, covered(place, nearest_enemy) and "
                         "can_hit(place, nearest_enemy)), nearest_enemy)"),
                      RED_AT(9.5, 8.5), DO("face(nearest_enemy)"));
    assert_asks(&play, BLUE, "covered(nearest_enemy, self)", 0);
    step(&play, 40);
    assert_asks(&play, RED, "in_cover and can_hit(self, nearest_enemy)", 1);
    assert_asks(&play, BLUE, "covered(nearest_enemy, self)", 1);
    assert_asks(&play, RED, "target_of(nearest_enemy) == self", 1);
    play_close(&play);
}

static void a_choke_is_held_facing_the_enemy(void **state) {
    (void)state;
    Play play = rooms(DO("strafe(best_place(base, 6, -passage_width(place)), enemy_base)"),
                      RED_AT(13.5, 2.5), DO("idle"));
    step(&play, 10);
    assert_asks(&play, RED, "self.velocity_x < -2 and self.facing_x > 0.5", 1);
    assert_asks(&play, BLUE, "nearest_enemy.velocity_x < -2 and nearest_enemy.facing_x > 0.5", 1);
    step(&play, 40);
    assert_asks(&play, RED, "distance(point(7.5, 2.5)) <= 0.25", 1);
    play_close(&play);
}

static void a_squad_spreads_out_and_comes_to_rest(void **state) {
    (void)state;
    Play play =
        rooms(DO("move_to(best_place(self, 3, -count(ally and distance(it, place) < 3)))"),
              RED_AT(9.5, 8.5) "," RED_AT(10.5, 8.5) "," RED_AT(9.5, 9.5) "," RED_AT(10.5, 9.5),
              DO("idle"));
    step(&play, 100);
    for (int agent = 0; agent < 4; agent++) {
        assert_asks(&play, agent, "distance(nearest_ally) > 2.5", 1);
        assert_asks(&play, agent, "abs(self.velocity_x) + abs(self.velocity_y)", 0);
    }
    play_close(&play);
}

// On the way to the door it comes nearer to other places that pass the filter than to its goal.
static void it_keeps_to_one_of_equal_places(void **state) {
    (void)state;
    Play play =
        rooms(DO("move_to(best_place(self, 10, 0, place.x < 7))"), RED_AT(8.5, 6.5), DO("idle"));
    step(&play, 80);
    assert_asks(&play, RED, "distance(point(6.5, 6.5)) <= 0.25", 1);
    play_close(&play);
}

static void a_lost_enemy_is_as_last_known(void **state) {
    (void)state;
    Play play =
        rooms(DO("move_to(point(5.5, 8.5))"), RED_AT(8.5, 2.5), DO("attack(nearest_enemy)"));
    int remembered = 0;
    for (int tick = 0; tick < 20; tick++) {
        step(&play, 1);
        assert_asks(&play, RED, "nearest_enemy.reloading", ask(&play, BLUE, "reloading"));
        remembered += ask(&play, RED, "nearest_enemy.age > 0 and nearest_enemy.reloading > 0") > 0;
    }
    assert_true(remembered > 0);
    play_close(&play);
}

// What it remembers is what it saw on the last tick that it saw the other, whatever came after.
static void memory_holds_the_last_load_and_shot_seen(void **state) {
    (void)state;
    Play play = play_shipped("flags", "bt", "rules", false);
    struct {
        float carrying;
        int32_t weapon_ready;
    } seen[32][32] = {0};
    const int count = play.match->scenario.agent_count;
    int carriers = 0, outdated = 0;
    assert_true(count <= 32);
    do {
        for (int pair = 0; pair < count * count; pair++) {
            const int agent = pair / count, other = pair % count;
            const SkPercept *percept = &play.game->controllers[agent].percept;
            const SkBody body = play_body(&play, other);
            const SkThing thing =
                sk_alive(percept->self) ? sk_recall(percept, other) : sk_nothing();
            if (thing.id == SK_NOTHING) {
                continue;
            }
            if (sk_is_current(thing)) {
                seen[agent][other].carrying = SK_FIELD(body, carrying);
                seen[agent][other].weapon_ready = SK_FIELD(body, weapon_ready);
            }
            assert_true(sk_known_carrying(percept, thing) == seen[agent][other].carrying);
            assert_int_equal(sk_known_weapon_ready(percept, thing),
                             seen[agent][other].weapon_ready);
            carriers += !sk_is_current(thing) && seen[agent][other].carrying > 0;
            outdated += seen[agent][other].weapon_ready != SK_FIELD(body, weapon_ready);
        }
    } while (sk_game_step(play.game));
    assert_true(carriers > 0 && outdated > 0);
    play_close(&play);
}

static void authors_keep_their_names(void **state) {
    (void)state;
    Play play = scene("'variables': {'walkable': 4, 'best_place': 5}," SQUAD(
        "red", 2.5,
        "{'params': {'place': 2, 'can_hit': 3}, 'variables': {'can_see': 7},"
        " 'if': 'place + can_hit + can_see + walkable + best_place == 21 and walkable(self) "
        "and count(enemy and covered) == 1', 'do': 'move_to(best_place(self, 1, place.x))'}",
        SOLDIER_AT(2.5, ""),
        "") "," SQUAD("blue", 9.5, DO("idle"), SOLDIER_AT(9.5, "'tags': ['covered'],"), ""));
    step(&play, 10);
    assert_true(x_of(&play, RED) > 4);
    play_close(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_and_paths_match_slow_geometry),
        cmocka_unit_test(best_place_matches_a_slow_search),
        cmocka_unit_test(a_nested_best_place_leaves_the_outer_one_alone),
        cmocka_unit_test(passages_have_their_widths),
        cmocka_unit_test(a_door_changes_the_widths_round_it),
        cmocka_unit_test(a_door_changes_what_is_kept_about_it),
        cmocka_unit_test(ties_favour_neither_side),
        cmocka_unit_test(peeking_ends_behind_cover_with_a_shot),
        cmocka_unit_test(a_choke_is_held_facing_the_enemy),
        cmocka_unit_test(a_squad_spreads_out_and_comes_to_rest),
        cmocka_unit_test(it_keeps_to_one_of_equal_places),
        cmocka_unit_test(a_lost_enemy_is_as_last_known),
        cmocka_unit_test(memory_holds_the_last_load_and_shot_seen),
        cmocka_unit_test(authors_keep_their_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
