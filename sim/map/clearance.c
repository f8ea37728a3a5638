// Clearance grids, the nearest open cell, and line tests for rays and bodies.
#include "sim/map/clearance.h"

#include <stdlib.h>
#include <string.h>

SkGrid sk_clearance_grid(const SkGrid *floor, int size, SkArena *arena) {
    SkGrid fit = *floor;
    fit.open = sk_arena_copy(arena, floor->open, sk_grid_cells(floor), 1);
    const size_t width = (size_t)fit.width;
    // Each pass grows the square by a cell.
    for (int pass = 1; pass < size; pass++) {
        uint8_t *row = fit.open;
        for (int y = 1; y < fit.height; y++, row += width) {
            for (size_t x = 0; x + 1 < width; x++) {
                row[x] &= row[x + 1] & row[x + width] & row[x + width + 1];
            }
            row[width - 1] = 0;
        }
        memset(row, 0, width);
    }
    return fit;
}

void sk_update_clearance_grid(SkGrid *fit, const SkGrid *floor, int size, SkCellRect nodes) {
    for (int y = nodes.top; y <= nodes.bottom; y++) {
        for (int x = nodes.left; x <= nodes.right; x++) {
            bool fits = true;
            for (int cell = 0; fits && cell < size * size; cell++) {
                fits = sk_grid_open(floor, x + cell % size, y + cell / size);
            }
            fit->open[sk_grid_index(fit, x, y)] = fits;
        }
    }
}

bool sk_nearest_open(const SkGrid *grid, SkVec2 at, bool mirrored, SkCell *cell) {
    const SkCell home = sk_cell_at(grid, at, mirrored);
    const int way = mirrored ? -1 : 1;
    const int rings = grid->width > grid->height ? grid->width : grid->height;
    float best = INFINITY;
    for (int ring = 0; ring < rings && (float)ring - 0.5f < best; ring++) {
        for (int down = -ring; down <= ring; down++) {
            const int stride = abs(down) == ring ? 1 : 2 * ring;
            for (int across = -ring; across <= ring; across += stride) {
                const int x = home.x + way * across, y = home.y + way * down;
                if (!sk_grid_open(grid, x, y)) {
                    continue;
                }
                const float distance = sk_distance(sk_node_centre(sk_cell(x, y), 1), at);
                if (distance < best) {
                    best = distance;
                    *cell = sk_cell(x, y);
                }
            }
        }
    }
    return best < INFINITY;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

// sk_line_meets()'s offset from the line is linear, so the corners bound it.
bool sk_line_crosses(SkCell from, SkCell to, SkCellRect cells) {
    const int dx = to.x - from.x, dy = to.y - from.y, extent = most(abs(dx) + abs(dy), 1);
    const int left = most(cells.left - from.x, least(dx, 0));
    const int right = least(cells.right - from.x, most(dx, 0));
    const int top = most(cells.top - from.y, least(dy, 0));
    const int bottom = least(cells.bottom - from.y, most(dy, 0));
    return left <= right && top <= bottom &&
           least(left * dy, right * dy) - most(top * dx, bottom * dx) < extent &&
           most(left * dy, right * dy) - least(top * dx, bottom * dx) > -extent;
}

// A line's extent in one direction, and what a step that way adds to a cell's index.
typedef struct {
    int cells;
    ptrdiff_t step;
} Axis;

// Walks the ray cell by cell. Passing through a corner, it touches the cells on both sides.
static bool ray_is_open(const uint8_t *cell, Axis along, Axis aside) {
    int lead = along.cells - aside.cells;
    for (int left = along.cells + aside.cells; left > 0; left--) {
        const uint8_t beside = cell[lead > 0 ? along.step : aside.step];
        cell += lead >= 0 ? along.step : aside.step;
        lead += lead >= 0 ? -2 * aside.cells : 2 * along.cells;
        if (!(*cell & beside)) {
            return false;
        }
    }
    return true;
}

// At each step along, the body covers the cell that it is drifting out of and the one beside that.
// On the way to the next step it sweeps the cell ahead, and a third aside if it drifts past a row.
static bool swept_line_is_open(const uint8_t *cell, Axis along, Axis aside) {
    const ptrdiff_t side = aside.cells ? aside.step : 0;
    int drift = 0;
    for (int left = along.cells; left > 0; left--) {
        const int past = drift + aside.cells - along.cells;
        if (!(cell[side] & cell[along.step] & cell[past > 0 ? 2 * side : 0])) {
            return false;
        }
        const ptrdiff_t stays = past >> 31;
        cell += along.step + (side & ~stays);
        drift = past + (along.cells & (int)stays);
        if (!*cell) {
            return false;
        }
    }
    return true;
}

bool sk_line_open(const SkGrid *grid, SkLine line, SkCell from, SkCell to) {
    const Axis across = {abs(to.x - from.x), to.x < from.x ? -1 : 1};
    const Axis down = {abs(to.y - from.y), to.y < from.y ? -grid->width : grid->width};
    const bool flat = across.cells > down.cells;
    const Axis along = flat ? across : down, aside = flat ? down : across;
    const uint8_t *cell = grid->open + sk_grid_index(grid, from.x, from.y);
    return *cell && (line == SK_RAY ? ray_is_open(cell, along, aside)
                                    : swept_line_is_open(cell, along, aside));
}
