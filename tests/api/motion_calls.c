// Uses each call of math.h, nav.h and steer.h, on cases that can be worked out by hand.
#include "check.h"

static const SkVec2 ORIGIN = {0, 0}, EAST = {1, 0}, FAR_EAST = {10, 0};

static void random_numbers(void) {
    SkPcg pcg = sk_pcg_seed(42, 54); // the first numbers of the reference implementation's demo
    CHECK(sk_pcg_next(&pcg) == 0xa15c02b7);
    CHECK(sk_pcg_below(&pcg, 256) == 0x7b);
    CHECK(sk_pcg_unit(&pcg) == 0xba1d33p-24f);
}

static void paths(void) {
    uint8_t open[] = {1, 1, 1, 1, 0, 1, 1, 1, 1};
    const SkGrid grid = {3, 3, open};
    SkNavDef def = sk_nav_defaults(&grid);
    def.pathfinder = sk_pathfinder("subgoals");
    CHECK(def.pathfinder > 0 && sk_pathfinder("none") == -1);
    SkNav *made = sk_nav_create(&def);
    SkError error = {0};
    CHECK(sk_nav_bytes(made) > 0 && sk_nav_save(made, "ring.nav", &error));
    sk_nav_destroy(made);

    SkNavFile found = SK_NAV_FILE_MISSING;
    SkNav *nav = sk_nav_load(&def, "ring.nav", &found);
    SkNavSearch *search = sk_nav_search_create(nav);
    CHECK(found == SK_NAV_FILE_LOADED);
    CHECK(sk_nav_find(search, sk_cell(0, 0), sk_cell(2, 0), false).length == 2);
    sk_nav_change(nav, &(SkCellChange){sk_cell(1, 0), false}, 1);
    CHECK(sk_nav_find(search, sk_cell(0, 0), sk_cell(2, 0), false).length == 6);
    sk_nav_search_destroy(search);
    sk_nav_destroy(nav);
}

static void one_agent(void) {
    CHECK_VECTOR(sk_steer(ORIGIN, sk_seek(ORIGIN, FAR_EAST, 4), 1), 1, 0);
    CHECK_VECTOR(sk_flee(ORIGIN, FAR_EAST, EAST, 4), -4, 0);
    CHECK_VECTOR(sk_arrive(ORIGIN, EAST, 4, 2), 2, 0);
    CHECK_VECTOR(sk_arrive_braking(ORIGIN, EAST, 4, 2, 0.1f), 1.9f, 0);
    CHECK_VECTOR(sk_predict(ORIGIN, 5, FAR_EAST, sk_heading(90), 9), 10, 2);
    CHECK_VECTOR(sk_face(EAST, sk_heading(170), sk_heading(90)), 0, 1);
    CHECK_VECTOR(sk_wander(EAST, sk_wander_spot(ORIGIN, sk_heading(90)), 0.75f, 5), 4, 3);
    CHECK_VECTOR(sk_orbit(FAR_EAST, ORIGIN, EAST, 10, 1, 4), 0, 4);
    CHECK_VECTOR(sk_blended(sk_blend_add((SkBlend){0}, SK_BLEND_WEIGHTS, EAST, 9, 4), 4), 4, 0);
    const SkLeader leader = {FAR_EAST, EAST, EAST, SK_FORMATION_COLUMN, 10, 1};
    CHECK_VECTOR(sk_follow_leader(leader, 0, ORIGIN, 4), 1, 0);
    const SkVec2 points[] = {ORIGIN, {100, 0}};
    int32_t leg = 0;
    CHECK_VECTOR(sk_follow_corridor(&(SkCorridor){points, 2, 1, 1, false}, &leg, EAST, EAST, 4), 4,
                 0);
}

static void neighbours(void) {
    CHECK_VECTOR(sk_separation(EAST, 2, sk_tie_point(0)), -2, 0);
    CHECK_VECTOR(sk_avoidance(EAST, EAST, 1, 2, 1), 0, 0.5f);
    CHECK(sk_in_view(sk_heading(40), EAST, sk_view(90)));
    CHECK(!sk_in_view(sk_heading(50), EAST, sk_view(90)));
    const SkFlockSums sums = {.offset = sk_add_if(ORIGIN, true, sk_heading(90)), .count = 1};
    CHECK_VECTOR(sk_flock(sums, (SkFlockWeights){.cohesion = 0.75f}, ORIGIN, EAST, 5), 4, 3);
}

static void obstacles(void) {
    const SkProbe probe = sk_probe((SkVec2){0.5f, 0.5f}, EAST, EAST, 0.25f, 10);
    const SkWall wall = {{2, -5}, {2, 5}};
    const SkThreat threat = sk_wall_threat(sk_no_threat(probe), probe, wall);
    uint8_t open[] = {1, 1, 0};
    CHECK(threat.distance == 1.25f);
    CHECK(sk_grid_threat(sk_no_threat(probe), probe, &(SkGrid){3, 1, open}).distance == 1.25f);
    const SkVec2 push = sk_swerve(threat, probe);
    CHECK(push.x < 0 && push.y > 0);
    CHECK_VECTOR(sk_avoid_obstacles(probe, &(SkObstacles){.walls = &wall, .wall_count = 1}), push.x,
                 push.y);
}

static void crowd(void) {
    SkArena arena = {0};
    const SkCrowd pair = sk_crowd_make(&arena, 2, 5, 12);
    const SkVec2s desired = sk_vec2s_make(&arena, 2);
    SkNeighbourhood near = sk_neighbourhood_make(&arena, 2);
    sk_put(pair.position, 1, (SkVec2){0, 1});
    sk_neighbourhood_sort(&near, &pair, 4);
    sk_batch(sk_isa())->flock(&pair, &near, (SkFlocking){2, 4, 360, {.separation = 0.75f}},
                              desired);
    CHECK_VECTOR(sk_get(desired, 0), 4, -3);
    sk_arena_free(&arena);
}

int main(void) {
    random_numbers();
    paths();
    one_agent();
    neighbours();
    obstacles();
    crowd();
    return 0;
}
