// The cave generator, a cellular automaton: each cell of noise becomes the majority of its 3 by 3.
#include "sim/map/generators/canvas.h"

#include <string.h>

enum {
    SMOOTHINGS = 4,
    CELLS_PER_COVER_TRY = 16
};

_Static_assert(SK_FLOOR == 0 && SK_WALL == 1, "cells are summed to count walls");

// `framed` is scratch for a copy of the map with a border of wall.
static void smooth(const SkMap *map, uint8_t *framed) {
    const ptrdiff_t width = map->width, stride = width + 2;
    for (ptrdiff_t y = 0; y < map->height; y++) {
        memcpy(framed + (y + 1) * stride + 1, map->cells + y * width, (size_t)width);
    }
    for (ptrdiff_t y = 0; y < map->height; y++) {
        const uint8_t *above = framed + y * stride, *level = above + stride,
                      *below = level + stride;
        uint8_t *row = map->cells + y * width;
        for (ptrdiff_t x = 0; x < width; x++) {
            int walls = 0;
            for (ptrdiff_t across = x; across < x + 3; across++) {
                walls += above[across] + level[across] + below[across];
            }
            row[x] = walls > 4 ? SK_WALL : SK_FLOOR;
        }
    }
}

void sk_draw_caves(SkCanvas *canvas) {
    const SkMap *map = &canvas->map;
    const int rock = sk_by_density(canvas, 36, 52), cells = map->width * map->height;
    for (int cell = 0; cell < cells; cell++) {
        const int image = cells - 1 - cell;
        map->cells[cell] =
            canvas->recipe->symmetric && image < cell ? map->cells[image] : sk_chance(canvas, rock);
    }
    const size_t framed_cells = (size_t)(map->width + 2) * (size_t)(map->height + 2);
    uint8_t *framed = SK_NEW(&canvas->scratch, uint8_t, framed_cells);
    memset(framed, SK_WALL, framed_cells);
    for (int round = 0; round < SMOOTHINGS; round++) {
        smooth(map, framed);
    }
    sk_scatter_cover(canvas, CELLS_PER_COVER_TRY);
}
