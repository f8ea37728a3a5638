// The pathfinders: their paths, changes to the grid, and saved preprocessing.
#include "ai/nav/nav.h"
#include "sim/base/math/pcg.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static int below(SkPcg *random, int bound) {
    return (int)sk_pcg_below(random, (uint32_t)bound);
}

static SkGrid open_grid(int width, int height) {
    SkGrid grid = {width, height, NULL};
    grid.open = memset(sk_alloc(sk_grid_cells(&grid), 1), 1, sk_grid_cells(&grid));
    return grid;
}

static void block(SkGrid *grid, int x, int y) {
    if (sk_grid_holds(grid, x, y)) {
        grid->open[sk_grid_index(grid, x, y)] = 0;
    }
}

// Specks, straight walls and slanting walls, from none to so many that the grid falls apart.
static SkGrid random_grid(SkPcg *random, int width, int height) {
    SkGrid grid = open_grid(width, height);
    const int longest = below(random, 2) ? 1 : 1 + below(random, 20);
    for (int left = width * height * below(random, 50) / 100; left > 0;) {
        const int x = below(random, width), y = below(random, height);
        const int dx = below(random, 3) - 1, dy = below(random, 2);
        for (int i = below(random, longest); i >= 0; i--, left--) {
            block(&grid, x + i * dx, y + i * dy);
        }
    }
    return grid;
}

// Now and then outside the grid.
static SkCell random_cell(SkPcg *random, const SkGrid *grid) {
    const int margin = below(random, 20) ? 0 : 3;
    const int x = below(random, grid->width + 2 * margin) - margin;
    return sk_cell(x, below(random, grid->height + 2 * margin) - margin);
}

static bool can_step(const SkGrid *grid, int x, int y, int dx, int dy) {
    return sk_grid_open(grid, x + dx, y + dy) && sk_grid_open(grid, x + dx, y) &&
           sk_grid_open(grid, x, y + dy);
}

// The oracle: Dijkstra's algorithm as the textbook has it, in floating point.
static double *dijkstra(const SkGrid *grid, SkCell from, bool diagonals) {
    double *lengths = sk_alloc(sk_grid_cells(grid), sizeof *lengths);
    int *waiting = sk_alloc(sk_grid_cells(grid), sizeof *waiting), count = 1;
    for (size_t i = 0; i < sk_grid_cells(grid); i++) {
        lengths[i] = HUGE_VAL;
    }
    waiting[0] = from.y * grid->width + from.x;
    lengths[waiting[0]] = 0;
    while (count) {
        int best = 0;
        for (int i = 1; i < count; i++) {
            best = lengths[waiting[i]] < lengths[waiting[best]] ? i : best;
        }
        const int at = waiting[best];
        waiting[best] = waiting[--count];
        for (int step = 0; step < 9; step++) {
            const int dx = step % 3 - 1, dy = step / 3 - 1, next = at + dy * grid->width + dx;
            if ((diagonals || !dx || !dy) &&
                can_step(grid, at % grid->width, at / grid->width, dx, dy)) {
                if (isinf(lengths[next])) {
                    waiting[count++] = next;
                }
                lengths[next] = fmin(lengths[next], lengths[at] + sqrt(dx * dx + dy * dy));
            }
        }
    }
    free(waiting);
    return lengths;
}

static SkCell end_of(SkPath path) {
    return path.waypoints[path.waypoint_count - 1];
}

// Walks the path step by step: each is legal, each waypoint turns, and the length is as stated.
static void assert_walkable(const SkGrid *grid, SkPath path, SkCell from) {
    assert_true(sk_same_cell(path.waypoints[0], from));
    double length = 0;
    for (int i = 1, last_dx = 0, last_dy = 0; i < path.waypoint_count; i++) {
        const SkCell to = path.waypoints[i];
        const int dx = (to.x > from.x) - (to.x < from.x), dy = (to.y > from.y) - (to.y < from.y);
        assert_true((dx || dy) && (dx != last_dx || dy != last_dy));
        for (; !sk_same_cell(from, to); from = sk_cell(from.x + dx, from.y + dy)) {
            assert_true(can_step(grid, from.x, from.y, dx, dy));
            length += sqrt(dx * dx + dy * dy);
        }
        last_dx = dx;
        last_dy = dy;
    }
    assert_true(fabs(path.length - length) < 1e-6);
}

static double gap(SkCell a, SkCell b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static double least_gap(const SkGrid *grid, const double *lengths, SkCell goal) {
    double least = HUGE_VAL;
    for (int i = 0; i < grid->width * grid->height; i++) {
        if (isfinite(lengths[i])) {
            least = fmin(least, gap(sk_cell(i % grid->width, i / grid->width), goal));
        }
    }
    return least;
}

static void check_query(SkNavSearch *search, const SkNavDef *def, const double *lengths,
                        SkCell from, SkCell to) {
    const SkGrid *grid = def->grid;
    const bool reachable =
        sk_grid_holds(grid, to.x, to.y) && isfinite(lengths[sk_grid_index(grid, to.x, to.y)]);
    if (!reachable) {
        assert_int_equal(sk_nav_find(search, from, to, false).status, SK_PATH_UNREACHABLE);
    }
    const SkPath path = sk_nav_find(search, from, to, true);
    assert_int_equal(path.status, reachable ? SK_PATH_FOUND : SK_PATH_PARTIAL);
    assert_walkable(grid, path, from);
    assert_true(gap(end_of(path), to) == (reachable ? 0 : least_gap(grid, lengths, to)));
    const double excess =
        path.length - lengths[sk_grid_index(grid, end_of(path).x, end_of(path).y)];
    // A path of `regions` is shortest as far as the goal's region, which it then crosses once.
    const bool near_optimal = def->pathfinder == sk_pathfinder("regions");
    assert_true(excess > -1e-6 &&
                excess < 1e-6 + (near_optimal ? def->region_size * def->region_size : 0));
}

static void check_against_dijkstra(const SkGrid *grid, SkPcg *random, int starts, int goals) {
    for (int row = 0; row < (int)SK_PATHFINDER_COUNT; row++) {
        SkNavDef def = sk_nav_defaults(grid);
        def.pathfinder = row;
        def.region_size = 1 + below(random, 12);
        def.field_bytes = (size_t)below(random, 20000);
        SkNav *nav = sk_nav_create(&def);
        SkNavSearch *search = sk_nav_search_create(nav);
        for (int start = 0; start < starts; start++) {
            const SkCell from = random_cell(random, grid);
            if (!sk_grid_open(grid, from.x, from.y)) {
                const SkPath path = sk_nav_find(search, from, random_cell(random, grid), start % 2);
                assert_int_equal(path.status, SK_PATH_BLOCKED_START);
                assert_int_equal(path.waypoint_count, 0);
                continue;
            }
            double *lengths = dijkstra(grid, from, row != sk_pathfinder("astar_manhattan"));
            // The default is quick and has the most cases, so it gets the most goals.
            for (int goal = 0; goal < (row ? goals : 10 * goals); goal++) {
                check_query(search, &def, lengths, from, goal ? random_cell(random, grid) : from);
            }
            free(lengths);
        }
        sk_nav_search_destroy(search);
        sk_nav_destroy(nav);
    }
}

static void small_random_grids_match_dijkstra(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(1, 1);
    for (int round = 0; round < 300; round++) {
        const int width = 1 + below(&random, 30);
        SkGrid grid = random_grid(&random, width, 1 + below(&random, 30));
        check_against_dijkstra(&grid, &random, 4, 12);
        free(grid.open);
    }
}

// These have more corners than the hierarchy's top holds, and some are too dense to contract.
static void large_random_grids_match_dijkstra(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(2, 1);
    for (int round = 0; round < 12; round++) {
        SkGrid grid = random_grid(&random, 150, 110);
        check_against_dijkstra(&grid, &random, 2, 15);
        free(grid.open);
    }
}

// Corners are seen here from farther than one byte can count.
static void long_sparse_grids_match_dijkstra(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(7, 1);
    for (int round = 0; round < 8; round++) {
        SkGrid grid = round % 2 ? open_grid(1500, 4) : open_grid(4, 1500);
        for (int i = 0; i < 8; i++) {
            const SkCell cell = random_cell(&random, &grid);
            block(&grid, cell.x, cell.y);
        }
        check_against_dijkstra(&grid, &random, 3, 10);
        free(grid.open);
    }
}

// Pillars on every other row and column give more corners than a subgoal graph may have.
static void a_grid_past_the_limits_still_gets_shortest_paths(void **state) {
    (void)state;
    SkGrid grid = open_grid(SK_MAX_GRID_SIDE, 601);
    for (int y = 1; y < grid.height; y += 2) {
        for (int x = 1; x < grid.width; x += 2) {
            block(&grid, x, y);
        }
    }
    const char *const names[] = {"hierarchy", "subgoals", "alt"};
    for (size_t i = 0; i < SK_COUNT(names); i++) {
        SkNavDef def = sk_nav_defaults(&grid);
        def.pathfinder = sk_pathfinder(names[i]);
        SkNav *nav = sk_nav_create(&def);
        SkNavSearch *search = sk_nav_search_create(nav);
        const SkPath path = sk_nav_find(search, sk_cell(0, 1), sk_cell(4095, 20), false);
        assert_walkable(&grid, path, sk_cell(0, 1));
        assert_true(path.length == 4095 + 19);
        assert_true(sk_nav_bytes(nav) < 12 * sk_grid_cells(&grid));
        sk_nav_search_destroy(search);
        sk_nav_destroy(nav);
    }
    free(grid.open);
}

static void regions_go_round_a_wall_that_splits_a_square(void **state) {
    (void)state;
    SkGrid grid = open_grid(10, 30);
    for (int y = 0; y < 29; y++) {
        block(&grid, 5, y);
    }
    SkNavDef def = sk_nav_defaults(&grid);
    def.pathfinder = sk_pathfinder("regions");
    SkNav *nav = sk_nav_create(&def);
    SkNavSearch *search = sk_nav_search_create(nav);
    const SkPath path = sk_nav_find(search, sk_cell(4, 0), sk_cell(6, 0), false);
    assert_int_equal(path.status, SK_PATH_FOUND);
    assert_true(path.length == 60);
    sk_nav_search_destroy(search);
    sk_nav_destroy(nav);
    free(grid.open);
}

// `used` has its history, and each query is also put to a new search of `nav`.
static void assert_same_paths(SkNavSearch *used, const SkNav *nav, const SkGrid *grid,
                              SkPcg *random) {
    const SkCell shared_goal = random_cell(random, grid);
    for (int i = 0; i < 40; i++) {
        const SkCell from = random_cell(random, grid);
        const SkCell to = i % 2 ? shared_goal : random_cell(random, grid);
        SkNavSearch *fresh = sk_nav_search_create(nav);
        const SkPath a = sk_nav_find(used, from, to, true), b = sk_nav_find(fresh, from, to, true);
        assert_int_equal(a.status, b.status);
        assert_int_equal(a.waypoint_count, b.waypoint_count);
        assert_memory_equal(a.waypoints, b.waypoints, (size_t)a.waypoint_count * sizeof(SkCell));
        sk_nav_search_destroy(fresh);
    }
}

// Against a nav made from `def`, which it destroys along with `nav`.
static void assert_same_as_new(SkNav *nav, const SkNavDef *def, SkPcg *random) {
    SkNav *fresh = sk_nav_create(def);
    SkNavSearch *search = sk_nav_search_create(nav);
    assert_same_paths(search, fresh, def->grid, random);
    sk_nav_search_destroy(search);
    sk_nav_destroy(fresh);
    sk_nav_destroy(nav);
}

static void threads_memory_and_history_change_no_path(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(3, 1);
    for (int round = 0; round < 6; round++) {
        SkGrid grid = random_grid(&random, 50, 40);
        for (int row = 0; row < (int)SK_PATHFINDER_COUNT; row++) {
            SkNavDef def = sk_nav_defaults(&grid);
            def.pathfinder = row;
            SkNavDef other = def;
            other.threads = 3;
            other.field_bytes = (size_t)round * 4000;
            assert_same_as_new(sk_nav_create(&def), &other, &random);
            assert_same_as_new(sk_nav_create(&other), &def, &random);
        }
        free(grid.open);
    }
}

static void a_changed_nav_equals_a_new_one(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(4, 1);
    for (int row = 0; row < (int)SK_PATHFINDER_COUNT; row++) {
        SkGrid grid = random_grid(&random, 30, 20);
        SkNavDef def = sk_nav_defaults(&grid);
        def.pathfinder = row;
        SkNav *nav = sk_nav_create(&def);
        SkNavSearch *search = sk_nav_search_create(nav);
        for (int round = 0; round < 10; round++) {
            SkCellChange changes[20];
            for (size_t i = 0; i < SK_COUNT(changes); i++) {
                const SkCell cell = random_cell(&random, &grid);
                changes[i] = (SkCellChange){cell, below(&random, 2)};
                if (sk_grid_holds(&grid, cell.x, cell.y)) {
                    grid.open[sk_grid_index(&grid, cell.x, cell.y)] = changes[i].open;
                }
            }
            sk_nav_change(nav, changes, SK_COUNT(changes));
            SkNav *fresh = sk_nav_create(&def);
            assert_same_paths(search, fresh, &grid, &random);
            sk_nav_destroy(fresh);
        }
        sk_nav_search_destroy(search);
        sk_nav_destroy(nav);
        free(grid.open);
    }
}

static void a_nav_that_is_mended_cell_by_cell_equals_a_new_one(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(5, 1);
    for (int round = 0; round < 8; round++) {
        SkGrid grid = random_grid(&random, 12, 9);
        SkNavDef def = sk_nav_defaults(&grid);
        def.pathfinder = sk_pathfinder("jps");
        SkNav *nav = sk_nav_create(&def);
        SkNavSearch *search = sk_nav_search_create(nav);
        for (int step = 0; step < 300; step++) {
            const SkCellChange change = {random_cell(&random, &grid), below(&random, 3) > 0};
            if (sk_grid_holds(&grid, change.cell.x, change.cell.y)) {
                grid.open[sk_grid_index(&grid, change.cell.x, change.cell.y)] = change.open;
            }
            sk_nav_change(nav, &change, 1);
            SkNav *fresh = sk_nav_create(&def);
            assert_int_equal(sk_nav_bytes(nav), sk_nav_bytes(fresh));
            assert_same_paths(search, fresh, &grid, &random);
            sk_nav_destroy(fresh);
        }
        sk_nav_search_destroy(search);
        sk_nav_destroy(nav);
        free(grid.open);
    }
}

static void save(const SkNavDef *def, const char *path) {
    SkError error = {0};
    SkNav *nav = sk_nav_create(def);
    assert_true(sk_nav_save(nav, path, &error));
    sk_nav_destroy(nav);
}

static void assert_loads_as(SkNavFile expected, const SkNavDef *def, const char *path,
                            SkPcg *random) {
    SkNavFile found = SK_NAV_FILE_LOADED;
    SkNav *nav = sk_nav_load(def, path, &found);
    assert_int_equal(found, expected);
    assert_same_as_new(nav, def, random);
}

// Flips a bit, cuts the file short or lengthens it.
static void damage(const char *path, int kind, SkPcg *random) {
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    const int size = (int)ftell(file), at = below(random, below(random, 2) ? size : 400);
    if (kind == 0) {
        fseek(file, at, SEEK_SET);
        const int byte = fgetc(file);
        fseek(file, at, SEEK_SET);
        fputc(byte ^ 1 << below(random, 8), file);
    } else {
        assert_int_equal(ftruncate(fileno(file), kind == 1 ? at : size + 1), 0);
    }
    fclose(file);
}

static void saved_files_are_loaded_or_noticed(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(5, 1);
    char path[] = "/tmp/skirmish-nav-XXXXXX";
    close(mkstemp(path));
    for (int row = 0; row < (int)SK_PATHFINDER_COUNT; row++) {
        SkGrid grid = random_grid(&random, 30, 30);
        SkNavDef def = sk_nav_defaults(&grid);
        def.pathfinder = row;
        for (int round = 0; round < 9; round++) {
            save(&def, path);
            damage(path, round % 3, &random);
            assert_loads_as(SK_NAV_FILE_DAMAGED, &def, path, &random);
        }
        save(&def, path);
        assert_loads_as(SK_NAV_FILE_LOADED, &def, path, &random);
        SkNavDef other = def;
        other.pathfinder = !row;
        assert_loads_as(SK_NAV_FILE_STALE, &other, path, &random);
        other = def;
        other.region_size++;
        assert_loads_as(SK_NAV_FILE_STALE, &other, path, &random);
        grid.open[100] ^= 1;
        assert_loads_as(SK_NAV_FILE_STALE, &def, path, &random);
        unlink(path);
        assert_loads_as(SK_NAV_FILE_MISSING, &def, path, &random);
        free(grid.open);
    }
}

static void grids_of_all_wall_or_all_floor_are_saved_and_loaded(void **state) {
    (void)state;
    SkPcg random = sk_pcg_seed(6, 1);
    char path[] = "/tmp/skirmish-nav-XXXXXX";
    close(mkstemp(path));
    SkGrid grid = open_grid(5, 3);
    for (int open = 0; open < 2; open++) {
        memset(grid.open, open, sk_grid_cells(&grid));
        for (int row = 0; row < (int)SK_PATHFINDER_COUNT; row++) {
            SkNavDef def = sk_nav_defaults(&grid);
            def.pathfinder = row;
            save(&def, path);
            assert_loads_as(SK_NAV_FILE_LOADED, &def, path, &random);
        }
    }
    unlink(path);
    free(grid.open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_random_grids_match_dijkstra),
        cmocka_unit_test(large_random_grids_match_dijkstra),
        cmocka_unit_test(long_sparse_grids_match_dijkstra),
        cmocka_unit_test(a_grid_past_the_limits_still_gets_shortest_paths),
        cmocka_unit_test(regions_go_round_a_wall_that_splits_a_square),
        cmocka_unit_test(threads_memory_and_history_change_no_path),
        cmocka_unit_test(a_changed_nav_equals_a_new_one),
        cmocka_unit_test(a_nav_that_is_mended_cell_by_cell_equals_a_new_one),
        cmocka_unit_test(saved_files_are_loaded_or_noticed),
        cmocka_unit_test(grids_of_all_wall_or_all_floor_are_saved_and_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
