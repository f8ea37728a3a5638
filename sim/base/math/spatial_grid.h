// A uniform grid over points, for finding neighbours. It is rebuilt by a stable counting sort, so
// the cells of a row that a query touches hold one contiguous run of sorted points:
//
//     const SkBinBox box = sk_bins_around(&bins, centre, radius);
//     for (int row = box.first_row; row <= box.last_row; row++) {
//         const SkBinRun run = sk_bins_run(&bins, box, row);
//         for (int at = run.begin; at < run.end; at++) { ... bins.x[at], bins.order[at] ... }
//     }
#pragma once

#include "sim/base/memory.h"

#include <skirmish/math.h>

#include <stdint.h>

enum {
    SK_BINS_PADDING = 16, // readable entries after the last point of `order`, `x` and `y`
    SK_MAX_BINNED = 1 << 22
};
// Both coordinates of the padding: out of any range, and finite when squared.
#define SK_BINS_FAR 1e18f

typedef struct {
    int32_t *order; // each sorted point's index in the input: by row, column, then index
    float *x, *y;   // sorted
    int count, columns, rows;
    SkVec2 corner;
    float cells_per_unit;
    int32_t *starts; // each cell's first sorted point, and then `count`
    int32_t *cells;  // each input point's cell
} SkBins;

// Cells, both ends included.
typedef struct {
    int first_column, last_column, first_row, last_row;
} SkBinBox;

typedef struct {
    int begin, end;
} SkBinRun;

// Empty, with room for `capacity` points, at most SK_MAX_BINNED.
SkBins sk_bins_make(SkArena *arena, int capacity);
// Covers the points' bounding box with cells of `cell_size`, or larger ones where that would take
// more than about four cells a point. `count` is at most the capacity. Allocates nothing.
void sk_bins_sort(SkBins *bins, const float *x, const float *y, int count, float cell_size);

// Points and queries go through this one function, which never decreases as `offset` grows, so
// rounding cannot put a point outside a box that holds it.
static inline int sk_bins_lane(float offset, float cells_per_unit, int lanes) {
    return (int)sk_clamp(offset * cells_per_unit, 0, (float)(lanes - 1));
}

// The cells of every point from `low` to `high`, edges included. Never empty.
static inline SkBinBox sk_bins_box(const SkBins *bins, SkVec2 low, SkVec2 high) {
    return (SkBinBox){sk_bins_lane(low.x - bins->corner.x, bins->cells_per_unit, bins->columns),
                      sk_bins_lane(high.x - bins->corner.x, bins->cells_per_unit, bins->columns),
                      sk_bins_lane(low.y - bins->corner.y, bins->cells_per_unit, bins->rows),
                      sk_bins_lane(high.y - bins->corner.y, bins->cells_per_unit, bins->rows)};
}

// The cells of every point within `radius` of that box, also when the distance is a rounded one.
static inline SkBinBox sk_bins_near_box(const SkBins *bins, SkVec2 low, SkVec2 high, float radius) {
    const float reach = radius * (1 + 0x1p-20f);
    const SkVec2 margin = {reach, reach};
    return sk_bins_box(bins, sk_sub(low, margin), sk_add(high, margin));
}

static inline SkBinBox sk_bins_around(const SkBins *bins, SkVec2 centre, float radius) {
    return sk_bins_near_box(bins, centre, centre, radius);
}

static inline SkBinRun sk_bins_run(const SkBins *bins, SkBinBox box, int row) {
    const int32_t *starts = bins->starts + (ptrdiff_t)row * bins->columns;
    return (SkBinRun){starts[box.first_column], starts[box.last_column + 1]};
}
