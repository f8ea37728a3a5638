// The uniform spatial grid and its neighbour queries.
#include "sim/base/math/spatial_grid.h"
#include "tests/unit/support/plane.h"

#include <stdbool.h>

enum {
    MOST = 600
};

typedef struct {
    float x[MOST], y[MOST], spread;
    int count;
} Cloud;

// Wide or flat, near the origin or far off, and half the time on a lattice, where points repeat and
// lie on the edges of cells and of queries.
static Cloud any_cloud(SkPcg *pcg) {
    static const float SPREADS[] = {0, 0.001f, 1, 30, 4096, 1e7f};
    Cloud cloud = {.count = (int)sk_pcg_below(pcg, sk_pcg_below(pcg, 2) ? MOST + 1 : 12)};
    cloud.spread = SPREADS[sk_pcg_below(pcg, SK_COUNT(SPREADS))];
    const float flatness = sk_pcg_below(pcg, 4) ? 1 : 0;
    const bool lattice = sk_pcg_below(pcg, 2);
    const SkVec2 centre = within(pcg, SPREADS[sk_pcg_below(pcg, SK_COUNT(SPREADS))]);
    for (int at = 0; at < cloud.count; at++) {
        SkVec2 v = within(pcg, 10);
        v = lattice ? (SkVec2){floorf(v.x), floorf(v.y)} : v;
        cloud.x[at] = centre.x + v.x * cloud.spread / 10;
        cloud.y[at] = centre.y + v.y * cloud.spread / 10 * flatness;
    }
    return cloud;
}

static void check_order(const SkBins *bins, const Cloud *cloud) {
    assert_in_range(bins->columns * bins->rows, 1, 4 * cloud->count + 17);
    assert_int_equal(bins->starts[(ptrdiff_t)bins->columns * bins->rows], cloud->count);
    for (int at = 0, last = -1; at < cloud->count; at++) {
        const int index = bins->order[at], key = bins->cells[index] * MOST + index;
        assert_in_range(index, 0, cloud->count - 1);
        assert_true(key > last);
        assert_true(bins->x[at] == cloud->x[index] && bins->y[at] == cloud->y[index]);
        last = key;
    }
    for (int at = cloud->count; at < cloud->count + SK_BINS_PADDING; at++) {
        assert_true(bins->x[at] == SK_BINS_FAR && bins->y[at] == SK_BINS_FAR);
    }
}

// Returns how many candidates there were.
static int check_query(const SkBins *bins, const Cloud *cloud, SkVec2 centre, float radius) {
    int offered[MOST] = {0}, candidates = 0;
    const SkBinBox box = sk_bins_around(bins, centre, radius);
    for (int row = box.first_row; row <= box.last_row; row++) {
        const SkBinRun run = sk_bins_run(bins, box, row);
        for (int at = run.begin; at < run.end; at++, candidates++) {
            offered[bins->order[at]]++;
        }
    }
    for (int at = 0; at < cloud->count; at++) {
        const bool near = sk_distance(centre, (SkVec2){cloud->x[at], cloud->y[at]}) <= radius;
        assert_in_range(offered[at], near, 1);
    }
    return candidates;
}

static void sorts_stably_and_never_misses(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(1, 1);
    SkArena arena = {0};
    SkBins bins = sk_bins_make(&arena, MOST);
    for (int round = 0; round < 1500; round++) {
        const Cloud cloud = any_cloud(&pcg);
        sk_bins_sort(&bins, cloud.x, cloud.y, cloud.count,
                     cloud.spread / 10 * (float)sk_pcg_below(&pcg, 4));
        check_order(&bins, &cloud);
        check_query(&bins, &cloud, within(&pcg, 1e8f), 1e8f);
        for (int at = 1; at < cloud.count && at < 30; at++) {
            const SkVec2 centre = {cloud.x[at], cloud.y[at]};
            check_query(&bins, &cloud, centre,
                        sk_distance(centre, (SkVec2){cloud.x[0], cloud.y[0]}));
        }
    }
    sk_arena_free(&arena);
}

static void offers_few_far_points(void **state) {
    (void)state;
    Cloud cloud = {.count = 400};
    for (int at = 0; at < cloud.count; at++) {
        const int row = at / 20;
        cloud.x[at] = (float)(at % 20);
        cloud.y[at] = (float)row;
    }
    SkArena arena = {0};
    SkBins bins = sk_bins_make(&arena, cloud.count);
    assert_int_equal(check_query(&bins, &(Cloud){.count = 0}, (SkVec2){0, 0}, 1), 0);
    sk_bins_sort(&bins, cloud.x, cloud.y, cloud.count, 1);
    assert_int_equal(check_query(&bins, &cloud, (SkVec2){10.5f, 10.5f}, 1), 9);
    sk_arena_free(&arena);
}

static void survives_points_that_are_not_finite(void **state) {
    (void)state;
    const Cloud cloud = {.x = {NAN, 1, INFINITY, 2, -INFINITY}, .y = {0, 1, 5, 1, NAN}, .count = 5};
    SkArena arena = {0};
    SkBins bins = sk_bins_make(&arena, cloud.count);
    sk_bins_sort(&bins, cloud.x, cloud.y, cloud.count, 1);
    assert_in_range(check_query(&bins, &cloud, (SkVec2){1, 1}, 1), 2, 5);
    sk_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sorts_stably_and_never_misses),
                                       cmocka_unit_test(offers_few_far_points),
                                       cmocka_unit_test(survives_points_that_are_not_finite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
