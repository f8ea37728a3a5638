// Terrains and routes that follow changing doors, against ones made afresh.
#include "tests/unit/support/playing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 150, // wider than the span of sight's cache
    HEIGHT = 40,
    DOORS = 20,
    ROUTES = 12
};

static Play play_doors(SkPcg *rng, int blocks) {
    char *rows = random_map_rows(rng, WIDTH, HEIGHT, blocks, 6);
    for (char *cell = rows; (cell = strchr(cell, '#')); cell++) {
        *cell = sk_pcg_below(rng, 4) ? '#' : '+';
    }
    char doors[DOORS * 64], *end = doors;
    for (int door = 0; door < DOORS; door++) {
        // Each has a column of its own. The first four shut off the map's left end, rim and all.
        const int x = door < 4 ? 6 : door * 7 + (int)sk_pcg_below(rng, 3);
        const int y = door < 4 ? door * HEIGHT / 4 : (int)sk_pcg_below(rng, HEIGHT / 2);
        const int height = door < 4 ? HEIGHT / 4 : 1 + (int)sk_pcg_below(rng, HEIGHT / 2);
        end += sprintf(end, "%s{'at': [%d, %d], 'size': [%d, %d]}", door ? "," : "", x, y,
                       1 + (int)sk_pcg_below(rng, 3), height);
    }
    const Play play = play_text("{'map': [%s], 'doors': [%s], 'red': {'base': [15, 15], 'agents': "
                                "[{'type': 'soldier'}]}, 'blue': {'base': [99, 9], 'agents': "
                                "[{'type': 'soldier'}]}}",
                                rows, doors);
    free(rows);
    return play;
}

static uint64_t change_doors(SkPcg *rng, uint64_t doors) {
    for (uint32_t left = 1 + sk_pcg_below(rng, 4); left > 0; left--) {
        doors ^= UINT64_C(1) << sk_pcg_below(rng, DOORS);
    }
    return doors;
}

static SkCell random_open(SkPcg *rng, const SkGrid *grid) {
    const float x = sk_pcg_unit(rng) * WIDTH, y = sk_pcg_unit(rng) * HEIGHT;
    SkCell cell = {0};
    assert_true(sk_nearest_open(grid, (SkVec2){x, y}, false, &cell));
    return cell;
}

static void check_sight(SkTerrain *mended, SkTerrain *fresh) {
    for (int y = 0; y < HEIGHT; y += 3) {
        for (int x = 0; x < WIDTH; x++) {
            // No ray reaches a window's first row, which is left unset.
            const size_t row = SK_WINDOW_SIDE / 32;
            assert_true(!sk_grid_open(&fresh->sight.clear, x, y) ||
                        memcmp(sk_sight_window(&mended->sight, x, y)->hidden + row,
                               sk_sight_window(&fresh->sight, x, y)->hidden + row,
                               sizeof(SkSightWindow) - row * sizeof(uint32_t)) == 0);
        }
    }
}

static void a_mended_terrain_equals_a_new_one(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(18, 1);
    for (int blocks = 0; blocks <= 60; blocks += 20) {
        Play play = play_doors(&rng, blocks);
        SkTerrain *mended = sk_terrain_create(&play.match->scenario, 0);
        for (int round = 0; round < 20; round++) {
            sk_terrain_set_doors(mended, change_doors(&rng, mended->doors));
            SkTerrain *fresh = sk_terrain_create(&play.match->scenario, mended->doors);
            const size_t cells = sk_grid_cells(&fresh->floor);
            assert_memory_equal(mended->map.cells, fresh->map.cells, cells);
            assert_memory_equal(mended->floor.open, fresh->floor.open, cells);
            assert_memory_equal(mended->sight.clear.open, fresh->sight.clear.open, cells);
            assert_memory_equal(mended->wall_distance, fresh->wall_distance, cells);
            assert_memory_equal(mended->cover, fresh->cover, cells);
            check_sight(mended, fresh);
            sk_terrain_destroy(fresh);
        }
        sk_terrain_destroy(mended);
        play_close(&play);
    }
}

static void a_line_crosses_the_cells_that_block_it(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(18, 2);
    for (int round = 0; round < 20000; round++) {
        int at[8];
        for (size_t i = 0; i < SK_COUNT(at); i++) {
            at[i] = (int)sk_pcg_below(&rng, i < 6 ? 12 : 4);
        }
        const SkCellRect wall = {at[4], at[4] + at[6], at[5], at[5] + at[7]};
        uint8_t open[16 * 16];
        for (int cell = 0; cell < (int)sizeof open; cell++) {
            open[cell] = cell % 16 < wall.left || cell % 16 > wall.right || cell / 16 < wall.top ||
                         cell / 16 > wall.bottom;
        }
        const SkCell from = sk_cell(at[0], at[1]), to = sk_cell(at[2], at[3]);
        assert_int_equal(sk_line_crosses(from, to, wall),
                         !sk_line_open(&(SkGrid){16, 16, open}, SK_BODY, from, to));
    }
}

typedef struct {
    SkCell from, to;
    SkRoute route;
    uint64_t doors, watched;
} Planned;

// A* on the present grid is the oracle. `slack` is for a route that was planned with other doors.
static void check_route(const Planned *planned, const SkGrid *walkable, SkNavSearch *oracle,
                        double overshoot) {
    const SkPath best = sk_nav_find(oracle, planned->from, planned->to, true);
    SkCell at = planned->from;
    double length = 0;
    for (int index = 0; index < planned->route.count; index++) {
        const SkCell next = planned->route.points[index];
        assert_true(sk_line_open(walkable, SK_BODY, at, next));
        length += hypot(next.x - at.x, next.y - at.y);
        at = next;
    }
    if (planned->route.end != SK_ROUTE_TRUNCATED) {
        assert_int_equal(planned->route.end == SK_ROUTE_COMPLETE, best.status == SK_PATH_FOUND);
    }
    assert_true(best.status != SK_PATH_FOUND || length <= best.length + overshoot + 1e-3);
}

static void plan(SkRouteCache *route_cache, const SkTerrain *terrain, int size, int pathfinder,
                 bool mirrored, Planned *planned) {
    SkNavLayer *layer = sk_route_cache_layer(route_cache, terrain, size, pathfinder);
    planned->route = *sk_route_cache_route(route_cache, layer, planned->from, planned->to, mirrored,
                                           &planned->watched);
    planned->doors = terrain->doors;
}

// Returns how many routes outlasted a change of the doors.
static int check_routes(const Play *play, SkPcg *rng, int size, int pathfinder) {
    SkTerrain *terrain = sk_terrain_create(&play->match->scenario, 0);
    Planned routes[ROUTES] = {0};
    int outlasted = 0;
    for (int round = 0; round < 12; round++) {
        sk_terrain_set_doors(terrain, change_doors(rng, terrain->doors));
        SkArena arena = {0};
        const SkGrid walkable = sk_clearance_grid(&terrain->floor, size, &arena);
        SkNav *nav = sk_build_nav(&walkable, sk_pathfinder("astar"));
        SkNavSearch *oracle = sk_nav_search_create(nav);
        SkRouteCache *fresh = sk_route_cache_create(play->match->shared);
        for (int index = 0; index < ROUTES; index++) {
            Planned *planned = &routes[index];
            if (round > 0 && !((planned->doors ^ terrain->doors) & planned->watched)) {
                check_route(planned, &walkable, oracle, 2);
                outlasted++;
            }
            if (round == 0 || !sk_grid_open(&walkable, planned->from.x, planned->from.y)) {
                planned->from = random_open(rng, &walkable);
                planned->to = random_open(rng, &terrain->floor);
            }
            Planned again = *planned;
            plan(play->game->route_cache, terrain, size, pathfinder, index % 2, planned);
            check_route(planned, &walkable, oracle, 0);
            plan(fresh, terrain, size, pathfinder, index % 2, &again);
            assert_int_equal(again.watched, planned->watched);
            assert_int_equal(again.route.count, planned->route.count);
            assert_memory_equal(again.route.points, planned->route.points,
                                again.route.count * sizeof(SkCell));
        }
        sk_route_cache_destroy(fresh);
        sk_nav_search_destroy(oracle);
        sk_nav_destroy(nav);
        sk_arena_free(&arena);
    }
    sk_terrain_destroy(terrain);
    return outlasted;
}

static void routes_are_shortest_whatever_came_before(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(18, 3);
    int outlasted = 0;
    for (int row = 0; row < (int)SK_PATHFINDER_COUNT; row++) {
        Play play = play_doors(&rng, 30);
        for (int size = 1; size <= 2 && SK_PATHFINDERS[row].exact; size++) {
            outlasted += check_routes(&play, &rng, size, row);
        }
        play_close(&play);
    }
    assert_true(outlasted > 100);
}

// The straight way shuts before the walker gets there, and the other opens only later.
static void a_walker_takes_the_door_that_opens(void **state) {
    (void)state;
    Play play = play_text(
        "{'map': ['..........#.........', '..........#.........', '..........#.........',"
        "'..........#.........', '..........#.........'], 'doors': [{'at': [10, 0], 'open': true,"
        "'toggles': [1]}, {'at': [10, 4], 'toggles': [6]}], 'red': {'base': [1, 1], 'ai': <<{'do':"
        "'move_to(point(18.5, 0.5))'}>>, 'agents': [{'type': 'soldier', 'at': [0.5, 0.5]}]},"
        "'blue': {'base': [1, 4], 'ai': <<{'do': 'idle'}>>, 'agents': [{'type': 'soldier'}]}}");
    play_ticks(&play, 59, SK_EVENT_OPEN);
    assert_true(sk_position(play_body(&play, 0)).x < 10);
    play_ticks(&play, 70, SK_EVENT_OPEN);
    assert_true(sk_distance(sk_position(play_body(&play, 0)), (SkVec2){18.5f, 0.5f}) < 0.5f);
    play_close(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mended_terrain_equals_a_new_one),
        cmocka_unit_test(a_line_crosses_the_cells_that_block_it),
        cmocka_unit_test(routes_are_shortest_whatever_came_before),
        cmocka_unit_test(a_walker_takes_the_door_that_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
