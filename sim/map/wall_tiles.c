// Lists the walls of one tile of the line-of-sight cache as rectangles.
#include "sim/map/line_of_sight.h"

static void add_wall(SkWallTile *tile, SkCellRect wall) {
    const int batch = tile->count / SK_WALL_BATCH, first = tile->count++ % SK_WALL_BATCH;
    // Filling the rest of the batch too leaves nothing unset for a vector to load.
    for (int lane = first; lane < SK_WALL_BATCH; lane++) {
        tile->batches[batch].left[lane] = (int16_t)wall.left;
        tile->batches[batch].right[lane] = (int16_t)wall.right;
        tile->batches[batch].top[lane] = (int16_t)wall.top;
        tile->batches[batch].bottom[lane] = (int16_t)wall.bottom;
    }
}

// Covers a tile's walls greedily: each run in a row is extended down as far as it is all wall.
// Rectangles may overlap, and each begins a run, so there are at most SK_MOST_TILE_WALLS.
void sk_list_walls(SkSightCache *sight, int column, int row) {
    const SkGrid *clear = &sight->clear;
    const SkCell corner = sk_cell(column * SK_TILE, row * SK_TILE);
    SkWallTile *tile = &sight->tiles[row * sight->tile_columns + column];
    sight->listed[row * sight->tile_columns + column] = true;
    uint32_t walls[SK_TILE + 1] = {0}, covered[SK_TILE] = {0};
    for (int y = 0; y < SK_TILE && corner.y + y < clear->height; y++) {
        const uint8_t *open = clear->open + sk_grid_index(clear, corner.x, corner.y + y);
        for (int x = 0; x < SK_TILE && corner.x + x < clear->width; x++) {
            walls[y] |= (uint32_t)!open[x] << x;
        }
    }
    tile->count = 0;
    for (int top = 0; top < SK_TILE; top++) {
        for (uint32_t left = walls[top], run; left; left &= ~run) {
            run = left & ~(left + (left & -left));
            if (run & ~covered[top]) {
                int end = top;
                for (; (walls[end] & run) == run; end++) {
                    covered[end] |= run;
                }
                add_wall(tile, (SkCellRect){corner.x + __builtin_ctz(run),
                                            corner.x + 31 - __builtin_clz(run), corner.y + top,
                                            corner.y + end - 1});
            }
        }
    }
}
