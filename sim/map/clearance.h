// Clearance: where bodies fit on a grid, and which straight lines are open. A body of size k, its
// width rounded up to whole cells, takes a square of k by k cells. Its node is the top left cell.
#pragma once

#include "sim/base/math/grid.h"
#include "sim/base/memory.h"

#include <skirmish/math.h>

enum {
    SK_MAX_BODY_SIZE = 8
};

// A rectangle of cells, edges included.
typedef struct {
    int left, right, top, bottom;
} SkCellRect;

// Expands a rectangle by `before` cells up and left and `after` down and right, clipped to the
// grid.
static inline SkCellRect sk_rect_expanded(const SkGrid *grid, SkCellRect rect, int before,
                                          int after) {
    return (SkCellRect){rect.left > before ? rect.left - before : 0,
                        rect.right + after < grid->width ? rect.right + after : grid->width - 1,
                        rect.top > before ? rect.top - before : 0,
                        rect.bottom + after < grid->height ? rect.bottom + after
                                                           : grid->height - 1};
}

static inline int sk_body_size(float radius) {
    const int whole = (int)(2 * radius);
    return whole + ((float)whole < 2 * radius);
}

// A point on an edge belongs to the cell after it, or in a `mirrored` game to the one before.
static inline int sk_cell_along(float coordinate, bool mirrored) {
    const int cell = (int)coordinate;
    return cell - (mirrored ? (float)cell >= coordinate : (float)cell > coordinate);
}

// As sk_cell_along(), for a coordinate that is first brought within a side.
static inline int sk_cell_within(float coordinate, int side, bool mirrored) {
    return sk_cell_along(sk_clamp(coordinate, 0.5f, (float)side - 0.5f), mirrored);
}

// The cell of the grid that is nearest to a point.
static inline SkCell sk_cell_at(const SkGrid *grid, SkVec2 at, bool mirrored) {
    return sk_cell(sk_cell_within(at.x, grid->width, mirrored),
                   sk_cell_within(at.y, grid->height, mirrored));
}

// Shifts a point so that the cell it then lies in is the nearest node for a body of this size.
static inline SkVec2 sk_node_space(SkVec2 at, int size) {
    const float shift = 0.5f * (float)(size - 1);
    return (SkVec2){at.x - shift, at.y - shift};
}

static inline SkVec2 sk_node_centre(SkCell node, int size) {
    return (SkVec2){(float)node.x + 0.5f * (float)size, (float)node.y + 0.5f * (float)size};
}

// A grid that is open at the nodes where a body of this size stands wholly on `floor`.
SkGrid sk_clearance_grid(const SkGrid *floor, int size, SkArena *arena);

// Brings these nodes of such a grid up to date with `floor`.
void sk_update_clearance_grid(SkGrid *fit, const SkGrid *floor, int size, SkCellRect nodes);

// The open cell whose centre is nearest to a point. False if no cell is open.
bool sk_nearest_open(const SkGrid *grid, SkVec2 at, bool mirrored, SkCell *cell);

// A ray is stopped by any cell that it touches; a body one cell wide may brush past.
typedef enum {
    SK_RAY,
    SK_BODY
} SkLine;

// Whether a line from the centre of cell (0, 0) to that of `end` meets cell (x, y), which lies
// between them on both axes.
static inline bool sk_line_meets(SkLine line, SkCell end, int x, int y) {
    const int off_line = __builtin_abs(x * end.y - y * end.x);
    const int extent = __builtin_abs(end.x) + __builtin_abs(end.y);
    return line == SK_RAY ? 2 * off_line <= extent : off_line < extent || extent == 0;
}

// Whether a body's line meets any of these cells.
bool sk_line_crosses(SkCell from, SkCell to, SkCellRect cells);

// Whether every cell that the line meets is open. Both ends lie on the grid. Symmetric.
bool sk_line_open(const SkGrid *grid, SkLine line, SkCell from, SkCell to);
