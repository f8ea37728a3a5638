// The connected components of a grid, kept as horizontal runs of open cells. They tell whether a
// path exists, and where a partial one ends, without a search.
#pragma once

#include "sim/base/math/grid.h"

typedef struct {
    int16_t y, first_x, last_x;
} SkRun;

typedef struct {
    int count, run_count;
    SkRun *runs;           // in reading order
    int32_t *row_start;    // into runs
    int32_t *component_of; // for each run; numbered in reading order
    SkRun *grouped;        // by component, then in reading order
    int32_t *component_start;
} SkComponents;

// With a `tile` below the grid's size, components also end at the edges of squares of that side.
SkComponents sk_components_create(const SkGrid *grid, int tile);
// Updates untiled components after one cell has opened or closed. False, with nothing changed,
// where components may have joined, split, appeared or vanished. Their numbers need no longer be in
// reading order.
bool sk_components_update(SkComponents *components, const SkGrid *grid, SkCell changed);
void sk_components_destroy(SkComponents *components);
size_t sk_components_bytes(const SkComponents *components);

int sk_component_at(const SkComponents *components, SkCell open_cell);
// A cell of the largest component; there must be one.
SkCell sk_largest_component_cell(const SkComponents *components);
// The cell in the component of `from` that is nearest to `goal`; of several, the nearest to `from`.
SkCell sk_component_nearest(const SkComponents *components, SkCell from, SkCell goal);
