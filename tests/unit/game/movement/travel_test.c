// Path following: nobody gets stuck.
#include "tests/unit/support/playing.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    float radius, speed, acceleration, turn_rate;
} Build;

static const Build BUILDS[] = {{0.4f, 3, 20, 540},  {0.5f, 2, 10, 270}, {0.1f, 5, 30, 720},
                               {0.9f, 3, 10, 180},  {1.3f, 4, 20, 90},  {0.4f, 10, 4, 30},
                               {0.3f, 20, 100, 45}, {0.45f, 6, 1, 20}};

// Along the shortest path of cells, as fast as the body could if it kept to that path's corridor:
// through each corner at the speed that its acceleration can turn within a cell.
static double ideal_seconds(const SkPath *path, Build build) {
    const double speed = (double)build.speed, acceleration = (double)build.acceleration;
    const double corner_speed = fmin(speed, sqrt(acceleration * 2.4));
    double seconds = 180 / (double)build.turn_rate;
    for (int index = 1; index < path->waypoint_count; index++) {
        const SkCell a = path->waypoints[index - 1], b = path->waypoints[index];
        const double length = hypot(a.x - b.x, a.y - b.y);
        const double peak = fmin(speed, sqrt(corner_speed * corner_speed + acceleration * length));
        seconds +=
            length / peak + (peak - corner_speed) * (peak - corner_speed) / (acceleration * peak);
    }
    return seconds + corner_speed / acceleration;
}

static SkCell random_node(SkPcg *rng, const SkGrid *walkable) {
    SkCell node = {0, 0};
    const float x = sk_pcg_unit(rng) * (float)walkable->width;
    assert_true(sk_nearest_open(walkable, (SkVec2){x, sk_pcg_unit(rng) * (float)walkable->height},
                                false, &node));
    return node;
}

static SkVec2 spot_at(SkPcg *rng, SkCell node, float radius) {
    const int size = sk_body_size(radius);
    const float play = (float)size - 2 * radius, across = play * (sk_pcg_unit(rng) - 0.5f);
    return sk_add(sk_node_centre(node, size), (SkVec2){across, play * (sk_pcg_unit(rng) - 0.5f)});
}

static Play send(const char *map, Build build, SkVec2 from, SkVec2 to, SkVec2 aside) {
    return play_text("{'map': %s, 'time_limit': 9000, 'red': {'base': [%g, %g], 'ai': <<{'do': "
                     "'move_to(point(%g, %g))'}>>,"
                     "'agents': [{'type': 'soldier', 'at': [%g, %g], 'radius': %g, 'speed': %g, "
                     "'acceleration': %g,"
                     "'turn_rate': %g}]}, 'blue': {'base': [%g, %g], 'ai': <<{'do': 'idle'}>>,"
                     "'agents': [{'type': 'soldier', 'radius': 0.05}]}}",
                     map, (double)from.x, (double)from.y, (double)to.x, (double)to.y,
                     (double)from.x, (double)from.y, (double)build.radius, (double)build.speed,
                     (double)build.acceleration, (double)build.turn_rate, (double)aside.x,
                     (double)aside.y);
}

static void check_trip(const char *map, Build build, SkVec2 from, SkVec2 to, double ideal,
                       uint64_t game) {
    Play play = send(map, build, from, to, (SkVec2){0, 0});
    sk_game_reset(play.game, 1, game);
    const SkBody body = play_body(&play, 0);
    // Blue is only there because a game needs it, so it is made intangible.
    SK_FIELD(play_body(&play, 1), derived.contact_range) = -SK_FIELD(body, derived.contact_range);
    int ticks = 0;
    for (; sk_distance(sk_position(body), to) > 0.3f && ticks <= 10 * (1.5 * ideal + 3); ticks++) {
        sk_game_step(play.game);
        assert_true(distance_to_walls(&play.world->terrain->floor, sk_position(body)) >=
                    (double)build.radius - 0.0011);
    }
    if (ticks > 10 * (1.5 * ideal + 3)) {
        fail_msg("radius %g, speed %g: from (%g, %g) to (%g, %g) in game %d, at (%g, %g) after %d "
                 "ticks on %s",
                 (double)build.radius, (double)build.speed, (double)from.x, (double)from.y,
                 (double)to.x, (double)to.y, (int)game, (double)SK_NOW(body, x),
                 (double)SK_NOW(body, y), ticks, map);
    }
    play_close(&play);
}

// Returns how many of the trips were possible.
static int check_trips(const char *map, Build build, SkPcg *rng, int trips) {
    Play play = play_text("{'map': %s, 'red': {'base': [15, 15], 'agents': [{'type': 'soldier'}]},"
                          "'blue': {'base': [1, 1], 'agents': [{'type': 'soldier'}]}}",
                          map);
    SkArena arena = {0};
    const SkGrid walkable =
        sk_clearance_grid(&play.world->terrain->floor, sk_body_size(build.radius), &arena);
    SkNavDef def = sk_nav_defaults(&walkable);
    def.pathfinder = sk_pathfinder("astar");
    SkNav *nav = sk_nav_create(&def);
    SkNavSearch *search = sk_nav_search_create(nav);
    int possible = 0;
    for (int trip = 1; trip <= trips; trip++) {
        const SkCell from = random_node(rng, &walkable), to = random_node(rng, &walkable);
        const SkPath path = sk_nav_find(search, from, to, false);
        if (path.status == SK_PATH_FOUND) {
            const SkVec2 start = spot_at(rng, from, build.radius);
            check_trip(map, build, start, spot_at(rng, to, build.radius),
                       ideal_seconds(&path, build), (uint64_t)trip);
            possible++;
        }
    }
    sk_nav_search_destroy(search);
    sk_nav_destroy(nav);
    sk_arena_free(&arena);
    play_close(&play);
    return possible;
}

static void everyone_arrives_on_random_maps(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(5, 1);
    const int rounds = getenv("SKIRMISH_THOROUGH") ? 4000 : 64;
    int trips = 0;
    for (int round = 0; round < rounds; round++) {
        const Build build = BUILDS[round % (int)SK_COUNT(BUILDS)];
        const int size = sk_body_size(build.radius), side = round / 8 % 2 ? 1 : 6;
        char *rows = random_map_rows(&rng, 40, 30, (side == 1 ? 330 : 45) / (size * size), side);
        char *map = sk_format("[%s]", rows);
        trips += check_trips(map, build, &rng, 5);
        free(map);
        free(rows);
    }
    assert_true(trips > 3 * rounds);
}

static void everyone_arrives_on_real_maps(void **state) {
    (void)state;
    const char *const names[] = {"arena", "den520d", "lak203d", "random-32-32-20", "Berlin_0_256"};
    char *folder = realpath("../shared/movingai", NULL);
    if (!folder) {
        skip();
    }
    SkPcg rng = sk_pcg_seed(6, 1);
    int trips = 0;
    for (size_t round = 0; round < SK_COUNT(names) * SK_COUNT(BUILDS);
         round += getenv("SKIRMISH_THOROUGH") ? 1 : 3) {
        char *map = sk_format("'%s/%s.map'", folder, names[round % SK_COUNT(names)]);
        trips += check_trips(map, BUILDS[round % SK_COUNT(BUILDS)], &rng,
                             getenv("SKIRMISH_THOROUGH") ? 20 : 2);
        free(map);
    }
    assert_true(trips > 15);
    free(folder);
}

static void an_unreachable_goal_is_given_up_at_the_nearest_point(void **state) {
    (void)state;
    Play play =
        play_duel("'.......~...', '.......~...', '.......~...', '.......~...', '.......~...'", "",
                  "move_to(point(10.5, 4.5))", 9, "", "idle");
    play_ticks(&play, 200, SK_EVENT_HIT);
    assert_true(sk_distance(sk_position(play_body(&play, 0)), (SkVec2){6.5f, 4.5f}) < 0.3f);
    assert_string_equal(play_action(&play, 0), "idle");
    assert_int_equal(SK_FIELD(play_body(&play, 0), stuck_ticks), 0);
    play_close(&play);
}

// How many actions end in this way in so many ticks.
static int count_endings(Play *play, int ticks, SkSpanEnd end) {
    int count = 0;
    for (int tick = 0; tick < ticks; tick++) {
        sk_game_step(play->game);
        const SkStepLog log = sk_game_log(play->game);
        for (const SkSpan *span = log.spans; span < log.spans + log.span_count; span++) {
            count += span->end == end;
        }
    }
    return count;
}

static void a_goal_off_the_map_is_given_up_at_its_edge(void **state) {
    (void)state;
    const struct {
        const char *action;
        SkVec2 end;
    } cases[] = {{"move_to(point(-10, 3.5))", {0.5f, 3.5f}},
                 {"move_to(point(8.5, 100))", {8.5f, 4.5f}},
                 {"move_to(point(1e30, -1e30))", {29.5f, 0.5f}}};
    for (size_t index = 0; index < SK_COUNT(cases); index++) {
        Play play = play_duel(OPEN_ROWS, "", cases[index].action, 20, "", "idle");
        assert_int_equal(count_endings(&play, 120, SK_SPAN_FAILURE), 1);
        assert_true(sk_distance(sk_position(play_body(&play, 0)), cases[index].end) < 0.3f);
        assert_int_equal(SK_FIELD(play_body(&play, 0), stuck_ticks), 0);
        play_close(&play);
    }
}

static void nobody_circles_a_goal_that_others_stand_on(void **state) {
    (void)state;
    const char *const types[] = {"soldier", "scout", "tank"};
    const char *const steerings[] = {"separate", "avoid", "direct"};
    for (int trial = 0; trial < 9 * 6; trial++) {
        const int count = 2 + trial / 9;
        Play play = play_text(
            "{'map': [" OPEN_ROWS "," OPEN_ROWS "], 'red': {'base': [3, 5], 'spawn': 'scatter',"
            "'ai': <<{'sequence': [{'do': 'move_to(point(12.5, 5.5))'}, {'do': 'idle'}]}>>,"
            "'agents': [{'type': '%s', 'count': %d, 'steering': '%s'}]},"
            "'blue': {'base': [28, 5], 'ai': <<{'do': 'idle'}>>, 'agents': [{'type': 'tank'}]}}",
            types[trial % 3], count, steerings[trial / 3 % 3]);
        assert_int_equal(count_endings(&play, 150, SK_SPAN_SUCCESS), count);
        play_close(&play);
    }
    Play play =
        play_text("{'map': [" OPEN_ROWS "," OPEN_ROWS "], 'red': {'base': [3, 5],"
                  "'ai': <<{'do': 'move_to(enemy_base)'}>>, 'agents': [{'type': 'soldier'}]},"
                  "'blue': {'base': [20, 5], 'ai': <<{'do': 'idle'}>>,"
                  "'agents': [{'type': 'tank', 'radius': 2.5}]}}");
    assert_int_equal(count_endings(&play, 200, SK_SPAN_SUCCESS), 1);
    play_close(&play);
}

static void pushing_against_a_wall_counts_as_stuck(void **state) {
    (void)state;
    Play play =
        play_duel("'...#..', '...#..', '...#..', '...#..'", "", "seek(enemy_base)", 5, "", "idle");
    play_ticks(&play, 100, SK_EVENT_HIT);
    assert_in_range(SK_FIELD(play_body(&play, 0), stuck_ticks), 75, 80);
    play_close(&play);
}

static float closest_bodies(const SkWorld *world) {
    float share = 1;
    for (const SkContact *touch = world->contacts; touch < world->contacts + world->contact_count;
         touch++) {
        for (int lane = 0; lane < SK_BLOCK; lane++) {
            share = sk_min(share,
                           touch->in_contact[lane] ? 1 + touch->gap[lane] / touch->span[lane] : 1);
        }
    }
    return share;
}

// Two rooms, joined by a passage; each squad walks to the other's base.
static void check_crossing(int count, int width, int length, const char *steering, int seconds) {
    char *rows = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&rows, &size);
    for (int y = 0; y < 25; y++) {
        const bool open = y >= 11 && y < 11 + width;
        fprintf(out, "%s'%.24s%.*s%.24s'", y ? "," : "", &OPEN_ROW[1], length,
                open ? "............" : "############", &OPEN_ROW[1]);
    }
    fclose(out);
    char *squad = sk_format("'spawn': 'scatter', 'ai': <<{'do': 'move_to(enemy_base)'}>>, 'agents':"
                            "[{'type': 'soldier', 'count': %d, 'steering': '%s'}]",
                            count, steering);
    Play play = play_text("{'map': [%s], 'time_limit': %d, 'red': {'base': [10, 12.5], %s},"
                          "'blue': {'base': [%d, 12.5], %s}}",
                          rows, seconds, squad, 38 + length, squad);
    for (uint64_t game = 1; game <= (getenv("SKIRMISH_THOROUGH") ? 100 : 4); game++) {
        float closest = 1;
        int waiting = 2 * count;
        sk_game_reset(play.game, 1, game);
        while (waiting && sk_game_step(play.game)) {
            closest = sk_min(closest, closest_bodies(play.world));
            waiting = 0;
            for (int agent = 0; agent < 2 * count; agent++) {
                const float x = SK_NOW(play_body(&play, agent), x);
                waiting += agent < count ? x < (float)(26 + length) : x > 22;
            }
        }
        if (waiting) {
            fail_msg("%d are waiting at a passage %d by %d in game %d, with %s", waiting, width,
                     length, (int)game, steering);
        }
        assert_true(closest > 0.649f);
    }
    play_close(&play);
    free(squad);
    free(rows);
}

static void two_crowds_pass_in_a_doorway(void **state) {
    (void)state;
    for (size_t steering = 0; steering < SK_STEERING_COUNT; steering++) {
        check_crossing(50, 3, 1, SK_STEERINGS[steering].name, 90);
    }
    check_crossing(50, 3, 10, "separate", 240);
}

static void files_pass_in_a_corridor_one_body_wide(void **state) {
    (void)state;
    check_crossing(1, 1, 12, "separate", 40);
    check_crossing(6, 1, 8, "separate", 90);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_arrives_on_random_maps),
        cmocka_unit_test(everyone_arrives_on_real_maps),
        cmocka_unit_test(an_unreachable_goal_is_given_up_at_the_nearest_point),
        cmocka_unit_test(a_goal_off_the_map_is_given_up_at_its_edge),
        cmocka_unit_test(nobody_circles_a_goal_that_others_stand_on),
        cmocka_unit_test(pushing_against_a_wall_counts_as_stuck),
        cmocka_unit_test(two_crowds_pass_in_a_doorway),
        cmocka_unit_test(files_pass_in_a_corridor_one_body_wide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
