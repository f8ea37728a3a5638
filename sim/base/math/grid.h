// A rectangle of open and blocked cells. Everything outside it is blocked.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SK_MAX_GRID_SIDE = 4096
};

typedef struct {
    int16_t x, y;
} SkCell;

// A view: whoever made it owns the cells.
typedef struct {
    int width, height;
    uint8_t *open; // row by row, 1 or 0
} SkGrid;

static inline SkCell sk_cell(int x, int y) {
    return (SkCell){(int16_t)x, (int16_t)y};
}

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
