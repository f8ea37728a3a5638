// Lines, sight and walls on random grids, against geometry worked out the slow way.
#include "sim/base/math/pcg.h"
#include "sim/map/terrain.h"
#include "sim/motion/wall_collision.h"
#include "tests/unit/support/near.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>
#include <string.h>

static SkGrid random_grid(SkPcg *rng, int width, int height, float blocked, SkArena *arena) {
    const SkGrid grid = {width, height, SK_NEW(arena, uint8_t, width * height)};
    for (size_t index = 0; index < sk_grid_cells(&grid); index++) {
        grid.open[index] = sk_pcg_unit(rng) >= blocked;
    }
    return grid;
}

static SkCell random_cell(SkPcg *rng, const SkGrid *grid) {
    const uint32_t x = sk_pcg_below(rng, (uint32_t)grid->width);
    return sk_cell((int)x, (int)sk_pcg_below(rng, (uint32_t)grid->height));
}

// Clips the segment to a square around the cell's centre.
static bool crosses(SkCell from, SkCell to, int x, int y, double half_side) {
    const double starts[] = {from.x - x, from.y - y}, ways[] = {to.x - from.x, to.y - from.y};
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double a = (-half_side - starts[axis]) / ways[axis];
        const double b = (half_side - starts[axis]) / ways[axis];
        enter = fmax(enter, fmin(a, b));
        leave = fmin(leave, fmax(a, b));
    }
    return enter <= leave;
}

static bool slowly_open(const SkGrid *grid, SkLine line, SkCell from, SkCell to) {
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0; x < grid->width; x++) {
            if (!sk_grid_open(grid, x, y) &&
                crosses(from, to, x, y, line == SK_RAY ? 0.500001 : 0.999999)) {
                return false;
            }
        }
    }
    return true;
}

static void lines_match_clipping(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(1, 1);
    int open = 0;
    for (int round = 0; round < 40; round++) {
        SkArena arena = {0};
        const SkGrid grid = random_grid(&rng, 3 + round, 24, 0.05f, &arena);
        for (int trial = 0; trial < 400; trial++) {
            const SkCell from = random_cell(&rng, &grid), to = random_cell(&rng, &grid);
            const SkLine line = trial % 2 ? SK_RAY : SK_BODY;
            const bool expected = slowly_open(&grid, line, from, to);
            assert_int_equal(sk_line_open(&grid, line, from, to), expected);
            open += expected;
        }
        sk_arena_free(&arena);
    }
    assert_in_range(open, 3000, 13000);
}

static void lines_meet_exactly_their_cells(void **state) {
    (void)state;
    enum {
        REACH = 13,
        SIDE = 2 * REACH + 1
    };
    uint8_t open[SIDE * SIDE];
    memset(open, 1, sizeof open);
    const SkGrid grid = {SIDE, SIDE, open};
    for (int wall = 0; wall < SIDE * SIDE; open[wall++] = 1) {
        open[wall] = 0;
        const int x = wall % SIDE - REACH, y = wall / SIDE - REACH;
        for (int goal = 0; goal < SIDE * SIDE; goal++) {
            const SkCell to = sk_cell(goal % SIDE, goal / SIDE);
            const SkCell end = sk_cell(to.x - REACH, to.y - REACH);
            const bool between = x * (x - end.x) <= 0 && y * (y - end.y) <= 0;
            for (SkLine line = SK_RAY; line <= SK_BODY; line++) {
                assert_int_equal(sk_line_open(&grid, line, sk_cell(REACH, REACH), to),
                                 !(between && sk_line_meets(line, end, x, y)));
            }
        }
    }
}

static void cached_sight_matches_rays_both_ways(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(2, 1);
    SkArena arena = {0};
    const float densities[] = {0.005f, 0.03f, 0.1f, 0.5f};
    for (size_t round = 0; round < SK_COUNT(densities); round++) {
        const SkGrid grid = random_grid(&rng, 131, 40, densities[round], &arena);
        // Solid walls too, as shadows are cast by rectangles.
        for (int wall = 0; wall < 12; wall++) {
            const SkCell corner = random_cell(&rng, &grid);
            const int width = 1 + (int)sk_pcg_below(&rng, 12),
                      height = 1 + (int)sk_pcg_below(&rng, 6);
            for (int y = corner.y; y < corner.y + height && y < grid.height; y++) {
                for (int x = corner.x; x < corner.x + width && x < grid.width; x++) {
                    grid.open[sk_grid_index(&grid, x, y)] = 0;
                }
            }
        }
        // The small span makes cells evict each other's windows.
        SkSightCache sight = sk_sight_create(&grid, 8, &arena);
        for (int trial = 0; trial < 300; trial++) {
            const SkCell from = random_cell(&rng, &grid);
            for (int index = 0; index < 131 * 40 && sk_grid_open(&grid, from.x, from.y); index++) {
                const SkCell to = sk_cell(index % 131, index / 131);
                assert_int_equal(sk_in_sight(&sight, from, to),
                                 sk_line_open(&grid, SK_RAY, to, from));
            }
        }
    }
    sk_arena_free(&arena);
}

static void sliding_never_enters_a_wall(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(3, 1);
    int contacts = 0;
    for (int round = 0; round < 60; round++) {
        SkArena arena = {0};
        const SkGrid grid = random_grid(&rng, 20, 20, 0.12f, &arena);
        const float radius = 0.05f + sk_pcg_unit(&rng);
        SkVec2 at = sk_nearest_free_position(&grid, (SkVec2){10, 10}, radius, round % 2);
        for (int step = 0; step < 200; step++) {
            const SkVec2 way = sk_heading(360 * sk_pcg_unit(&rng));
            const SkSlide slid =
                sk_slide(&grid, at, sk_add(at, sk_scale(way, 3 * sk_pcg_unit(&rng))), radius);
            at = slid.at;
            contacts += slid.touched;
            assert_true(distance_to_walls(&grid, at) >= (double)radius - 0.0011);
        }
        sk_arena_free(&arena);
    }
    assert_true(contacts > 2000);
}

static void a_fast_body_stops_at_a_thin_wall(void **state) {
    (void)state;
    uint8_t open[] = {1, 1, 0, 1, 1, 1, 1, 1};
    const SkGrid grid = {8, 1, open};
    const SkSlide slid = sk_slide(&grid, (SkVec2){0.5f, 0.5f}, (SkVec2){7.5f, 0.5f}, 0.1f);
    assert_true(slid.touched);
    assert_near(slid.at.x, 1.9f, 0.002f);
}

static void nearest_open_is_nearest(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(4, 1);
    SkArena arena = {0};
    const SkGrid grid = random_grid(&rng, 30, 17, 0.97f, &arena);
    for (int trial = 0; trial < 500; trial++) {
        const float x = 40 * sk_pcg_unit(&rng) - 5;
        const SkVec2 at = {x, 27 * sk_pcg_unit(&rng) - 5};
        float least = INFINITY;
        for (int index = 0; index < 30 * 17; index++) {
            const float distance =
                sk_distance(sk_node_centre(sk_cell(index % 30, index / 30), 1), at);
            least = grid.open[index] ? sk_min(least, distance) : least;
        }
        SkCell found;
        assert_true(sk_nearest_open(&grid, at, trial % 2, &found));
        assert_near(sk_distance(sk_node_centre(found, 1), at), least, 0);
    }
    sk_arena_free(&arena);
}

static void pcg_gives_the_published_numbers(void **state) {
    (void)state;
    const uint32_t expected[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                 0x83d2f293, 0xbfa4784b, 0xcbed606e};
    SkPcg rng = sk_pcg_seed(42, 54);
    for (size_t index = 0; index < SK_COUNT(expected); index++) {
        assert_int_equal(sk_pcg_next(&rng), expected[index]);
    }
}

static void headings_match_libm(void **state) {
    (void)state;
    for (int degrees = -800; degrees <= 800; degrees += 7) {
        const SkVec2 heading = sk_heading((float)degrees);
        assert_true(fabs((double)heading.x - cos(degrees * M_PI / 180)) < 1e-7);
        assert_true(fabs((double)heading.y - sin(degrees * M_PI / 180)) < 1e-7);
    }
    assert_true(sk_heading(90).x == 0 && sk_heading(180).x == -1 && sk_heading(-90).y == -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_match_clipping),
        cmocka_unit_test(lines_meet_exactly_their_cells),
        cmocka_unit_test(cached_sight_matches_rays_both_ways),
        cmocka_unit_test(sliding_never_enters_a_wall),
        cmocka_unit_test(a_fast_body_stops_at_a_thin_wall),
        cmocka_unit_test(nearest_open_is_nearest),
        cmocka_unit_test(pcg_gives_the_published_numbers),
        cmocka_unit_test(headings_match_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
