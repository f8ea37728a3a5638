// Line of sight between cell centres. Each viewing cell has a cached window: a bitmap of the cells
// around it that walls hide.
#pragma once

#include "sim/base/math/isa.h"
#include "sim/map/clearance.h"

enum {
    SK_WINDOW = 32
}; // cells from the centre to the edge, both included

// One quarter of a window: a row for each |dy|, a bit for each |dx|.
typedef struct {
    uint32_t rows[SK_WINDOW];
} SkQuadrant;

enum {
    SK_WINDOW_SIDE = 2 * SK_WINDOW,
    SK_WINDOW_BITS = SK_WINDOW_SIDE * SK_WINDOW_SIDE,
    SK_WINDOW_CENTRE = SK_WINDOW * SK_WINDOW_SIDE + SK_WINDOW
};
// Points this near each other lie in each other's windows.
#define SK_WINDOW_RANGE 30.0f

// The cells that cannot be seen from one cell, row by row.
typedef struct {
    uint32_t hidden[SK_WINDOW_BITS / 32];
} SkSightWindow;

// The difference of two cells' codes is one's bit index in the other's window, from its centre.
static inline int32_t sk_sight_code(int x, int y) {
    return y * SK_WINDOW_SIDE + x;
}

// For each offset, the cells whose rays meet a cell that lies no farther along and no nearer down
// (`below`), or the reverse (`above`). A ray that does both for opposite corners of a rectangle
// meets the rectangle. The same for every map.
typedef struct {
    _Alignas(64) SkQuadrant below[SK_WINDOW * SK_WINDOW],
        above[SK_WINDOW * SK_WINDOW]; // row by row
} SkShadows;

enum {
    SK_TILE = SK_WINDOW,
    SK_MOST_TILE_WALLS = SK_TILE * SK_TILE / 2,
    SK_WALL_BATCH = 8
};

// The walls of a square of the map, as rectangles with their edges included. They are listed when a
// window first needs them.
typedef struct {
    int32_t count;
    struct {
        int16_t left[SK_WALL_BATCH], right[SK_WALL_BATCH], top[SK_WALL_BATCH],
            bottom[SK_WALL_BATCH];
    } batches[SK_MOST_TILE_WALLS / SK_WALL_BATCH];
} SkWallTile;

// The cache of windows. One thread uses it.
typedef struct SkSightCache {
    SkGrid clear;
    const SkShadows *shadows;
    SkWallTile *tiles; // row by row
    bool *listed;      // by tile
    int tile_columns;
    SkSightWindow *windows; // direct-mapped by cell coordinates
    int32_t *owners;        // for each, sk_window_owner() of the cell that it holds
    int columns, last_column, last_row;
    // Direct-mapped: the two cells of a ray beyond a window, and whether it is open.
    uint64_t *far_rays;
    void (*fill)(struct SkSightCache *sight, int32_t owner, int32_t place);
} SkSightCache;

// `span` is a power of two: the side of the largest area whose windows all fit in the cache.
SkSightCache sk_sight_create(const SkGrid *clear, int span, SkArena *arena);
// Drops the windows that are outdated now that these cells of `clear` have changed.
void sk_sight_update(SkSightCache *sight, SkCellRect changed);
// Lists the walls of the tile in this column and row of tiles.
void sk_list_walls(SkSightCache *sight, int column, int row);
SK_ISA_DECLARE(void, sk_fill_window, (SkSightCache * sight, int32_t owner, int32_t place))

static inline int32_t sk_window_place(const SkSightCache *sight, int x, int y) {
    return (y & sight->last_row) * sight->columns + (x & sight->last_column);
}

// Never 0, which an unused window has.
static inline int32_t sk_window_owner(int x, int y) {
    return ~(y * SK_MAX_GRID_SIDE + x);
}

// Valid until the next call.
static inline const SkSightWindow *sk_sight_window(SkSightCache *sight, int x, int y) {
    const int32_t place = sk_window_place(sight, x, y);
    if (sight->owners[place] != sk_window_owner(x, y)) {
        sight->fill(sight, sk_window_owner(x, y), place);
    }
    return &sight->windows[place];
}

static inline bool sk_window_holds(int dx, int dy) {
    return ((unsigned)(dx + SK_WINDOW - 1) < SK_WINDOW_SIDE - 1) &
           ((unsigned)(dy + SK_WINDOW - 1) < SK_WINDOW_SIDE - 1);
}

// `code` is the sk_sight_code() of a cell's offset from the window's centre.
static inline bool sk_window_hides(const SkSightWindow *window, int code) {
    const uint32_t bit = (uint32_t)(SK_WINDOW_CENTRE + code);
    return window->hidden[bit / 32] >> bit % 32 & 1;
}

// For cells that lie beyond each other's windows.
bool sk_far_in_sight(SkSightCache *sight, SkCell from, SkCell to);

// `from` must not be a wall.
static inline bool sk_in_sight(SkSightCache *sight, SkCell from, SkCell to) {
    const int dx = to.x - from.x, dy = to.y - from.y;
    return sk_window_holds(dx, dy)
               ? !sk_window_hides(sk_sight_window(sight, from.x, from.y), sk_sight_code(dx, dy))
               : sk_far_in_sight(sight, from, to);
}
