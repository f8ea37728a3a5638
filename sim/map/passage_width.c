// Measures passages along rows, columns and diagonals, each cell when it is first asked about.
#include "sim/map/passage_width.h"

// How many cells of floor follow this one in a direction, up to `most`.
static int run_from(const SkGrid *floor, SkCell cell, int dx, int dy, int most) {
    int run = 0;
    while (run < most && sk_grid_open(floor, cell.x + (run + 1) * dx, cell.y + (run + 1) * dy)) {
        run++;
    }
    return run;
}

static int run_through(const SkGrid *floor, SkCell cell, int dx, int dy, int most) {
    const int ahead = run_from(floor, cell, dx, dy, most - 1);
    return 1 + ahead + run_from(floor, cell, -dx, -dy, most - 1 - ahead);
}

static float measure(const SkGrid *floor, SkCell cell) {
    const int straight =
        run_through(floor, cell, 0, 1, run_through(floor, cell, 1, 0, SK_WIDEST_PASSAGE));
    float width = (float)straight;
    for (int slope = -1; slope <= 1; slope += 2) {
        const int across = run_through(floor, cell, 1, slope, straight);
        const float metres = (float)across * (float)M_SQRT2;
        // A slanting cut across a room's corner is short too, but there is no way on through it.
        if (metres < width && run_from(floor, cell, 1, -slope, across) == across &&
            run_from(floor, cell, -1, slope, across) == across) {
            width = metres;
        }
    }
    return width;
}

float sk_passage_width(SkTerrain *terrain, SkCell cell) {
    const SkGrid *floor = &terrain->floor;
    if (!sk_grid_open(floor, cell.x, cell.y)) {
        return 0;
    }
    if (!terrain->passage_widths) {
        terrain->passage_widths = SK_NEW(&terrain->arena, float, sk_grid_cells(floor));
    }
    float *width = &terrain->passage_widths[sk_grid_index(floor, cell.x, cell.y)];
    if (*width == 0) {
        *width = measure(floor, cell);
    }
    return *width;
}
