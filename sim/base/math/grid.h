// Looking cells up in an SkGrid.
#pragma once

#include <skirmish/math.h>

static inline bool sk_same_cell(SkCell a, SkCell b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool sk_grid_holds(const SkGrid *grid, int x, int y) {
    return (unsigned)x < (unsigned)grid->width && (unsigned)y < (unsigned)grid->height;
}

static inline size_t sk_grid_index(const SkGrid *grid, int x, int y) {
    return (size_t)y * (size_t)grid->width + (size_t)x;
}

static inline size_t sk_grid_cells(const SkGrid *grid) {
    return (size_t)grid->width * (size_t)grid->height;
}

static inline bool sk_grid_open(const SkGrid *grid, int x, int y) {
    return sk_grid_holds(grid, x, y) && grid->open[sk_grid_index(grid, x, y)];
}
