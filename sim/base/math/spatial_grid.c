// Builds the uniform spatial grid by counting sort.
#include "sim/base/math/spatial_grid.h"

#include <float.h>
#include <string.h>

typedef struct {
    float low, high;
} Extent;

static Extent widened(Extent extent, float low, float high) {
    return (Extent){sk_min(low, extent.low), sk_max(high, extent.high)};
}

// Separate running extremes, side by side, are what lets a compiler use vectors here.
static Extent extent_of(const float *values, int count) {
    enum {
        RUNS = 32
    };
    Extent extent = {FLT_MAX, -FLT_MAX};
    const int in_runs = count < 4 * RUNS ? 0 : count - count % RUNS;
    if (in_runs) {
        float lows[RUNS], highs[RUNS];
        memcpy(lows, values, sizeof lows);
        memcpy(highs, values, sizeof highs);
        for (int at = RUNS; at < in_runs; at += RUNS) {
            for (int run = 0; run < RUNS; run++) {
                lows[run] = sk_min(lows[run], values[at + run]);
                highs[run] = sk_max(highs[run], values[at + run]);
            }
        }
        for (int run = 0; run < RUNS; run++) {
            extent = widened(extent, lows[run], highs[run]);
        }
    }
    for (int at = in_runs; at < count; at++) {
        extent = widened(extent, values[at], values[at]);
    }
    return extent;
}

static float span_of(Extent extent) {
    return sk_clamp(extent.high - extent.low, 0, SK_BINS_FAR);
}

// There are at most (w / s + 1)(h / s + 1) = wh / s^2 + (w + h) / s + 1 cells of size s. Each of
// the two terms is held to this share.
static int share_of_cells(int points) {
    return 2 * points + 8;
}

static void lay_out(SkBins *bins, Extent across, Extent down, float cell_size) {
    const float width = span_of(across), height = span_of(down);
    const float share = (float)share_of_cells(bins->count);
    const float least = sk_max(sqrtf(width * height / share), (width + height) / share);
    bins->corner = (SkVec2){across.low, down.low};
    bins->cells_per_unit = 1 / sk_max(cell_size, sk_max(least * 1.001f, SK_TINY));
    bins->columns = (int)(width * bins->cells_per_unit) + 1;
    bins->rows = (int)(height * bins->cells_per_unit) + 1;
}

static void find_cells(SkBins bins, const float *x, const float *y) {
    for (int point = 0; point < bins.count; point++) {
        const int column =
            sk_bins_lane(x[point] - bins.corner.x, bins.cells_per_unit, bins.columns);
        const int row = sk_bins_lane(y[point] - bins.corner.y, bins.cells_per_unit, bins.rows);
        bins.cells[point] = row * bins.columns + column;
    }
}

static void sort_by_cell(SkBins bins) {
    // Kept one place up, each cell's cursor ends as the start of the next cell.
    int32_t *cursors = bins.starts + 1;
    const int cells = bins.columns * bins.rows;
    memset(cursors, 0, (size_t)cells * sizeof *cursors);
    for (int point = 0; point < bins.count; point++) {
        cursors[bins.cells[point]]++;
    }
    for (int cell = 0, before = 0; cell < cells; cell++) {
        const int inside = cursors[cell];
        cursors[cell] = before;
        before += inside;
    }
    for (int point = 0; point < bins.count; point++) {
        bins.order[cursors[bins.cells[point]]++] = point;
    }
}

static void copy_sorted(SkBins bins, const float *x, const float *y) {
    for (int at = 0; at < bins.count; at++) {
        bins.x[at] = x[bins.order[at]];
        bins.y[at] = y[bins.order[at]];
    }
    for (int at = bins.count; at < bins.count + SK_BINS_PADDING; at++) {
        bins.order[at] = 0;
        bins.x[at] = bins.y[at] = SK_BINS_FAR;
    }
}

SkBins sk_bins_make(SkArena *arena, int capacity) {
    return (SkBins){.order = SK_NEW(arena, int32_t, capacity + SK_BINS_PADDING),
                    .x = SK_NEW(arena, float, capacity + SK_BINS_PADDING),
                    .y = SK_NEW(arena, float, capacity + SK_BINS_PADDING),
                    .columns = 1,
                    .rows = 1,
                    .starts = SK_NEW(arena, int32_t, 2 * share_of_cells(capacity) + 2),
                    .cells = SK_NEW(arena, int32_t, capacity)};
}

void sk_bins_sort(SkBins *bins, const float *x, const float *y, int count, float cell_size) {
    bins->count = count;
    lay_out(bins, extent_of(x, count), extent_of(y, count), cell_size);
    find_cells(*bins, x, y);
    sort_by_cell(*bins);
    copy_sorted(*bins, x, y);
}
