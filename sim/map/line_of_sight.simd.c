// Computes a line-of-sight window with SIMD, by ORing the shadows of the walls around its centre.
#include "sim/map/line_of_sight.h"
#include "sim/base/math/wide_simd.h"

enum {
    STRIPS = SK_WINDOW / SK_LANES,
    REACH = SK_WINDOW - 1,
    MOST_PENDING = 64
};

_Static_assert((int)SK_WALL_BATCH == (int)SK_LANES, "a batch of walls fills one vector");

// Walls whose shadows are yet to be cast, as indices into SkShadows. They are cast many at once,
// because each loop over them ends in a mispredicted branch.
typedef struct {
    int32_t below[MOST_PENDING], above[MOST_PENDING];
    uint64_t used;
    int count;
} PendingWalls;

static inline void cast_pending(const SkShadows *shadows, PendingWalls *walls,
                                SkWideWords hidden[SK_WINDOW / SK_WIDE_LANES]) {
    for (; walls->used; walls->used &= walls->used - 1) {
        const int wall = __builtin_ctzll(walls->used);
        const uint32_t *below = shadows->below[walls->below[wall]].rows;
        const uint32_t *above = shadows->above[walls->above[wall]].rows;
#pragma GCC unroll 4
        for (size_t row = 0; row < SK_WINDOW; row += SK_WIDE_LANES) {
            hidden[row / SK_WIDE_LANES] |=
                sk_load_wide_words(below + row) & sk_load_wide_words(above + row);
        }
    }
    walls->count = 0;
}

// A batch of walls along one axis: their ends, in cells from the centre, clipped to the quadrant.
typedef struct {
    SkFloats near, far;
} Extents;

static inline SkFloats load_shorts(const int16_t *row) {
    const SkInts ints = {row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7]};
    return __builtin_convertvector(ints, SkFloats);
}

static inline Extents extents_from(int centre, bool backward, const int16_t *low,
                                   const int16_t *high) {
    const SkFloats near =
        backward ? (float)centre - load_shorts(high) : load_shorts(low) - (float)centre;
    const SkFloats far =
        backward ? (float)centre - load_shorts(low) : load_shorts(high) - (float)centre;
    return (Extents){sk_maxes(near, sk_splat(0)), sk_mins(far, sk_splat(REACH))};
}

static inline void cast_shadows(SkSightCache *sight, SkCell from, bool left, bool up,
                                SkWords strips[STRIPS]) {
    const SkCell corner = sk_cell(left ? from.x - REACH : from.x, up ? from.y - REACH : from.y);
    const SkCellRect cells = sk_rect_expanded(
        &sight->clear, (SkCellRect){corner.x, corner.x, corner.y, corner.y}, 0, REACH);
    SkWideWords hidden[SK_WINDOW / SK_WIDE_LANES] = {0};
    PendingWalls walls;
    walls.used = 0;
    walls.count = 0;
    for (int row = cells.top / SK_TILE; row <= cells.bottom / SK_TILE; row++) {
        for (int column = cells.left / SK_TILE; column <= cells.right / SK_TILE; column++) {
            if (!sight->listed[row * sight->tile_columns + column]) {
                sk_list_walls(sight, column, row);
            }
            const SkWallTile *tile = &sight->tiles[row * sight->tile_columns + column];
            for (int batch = 0; batch * SK_LANES < tile->count; batch++) {
                const Extents x = extents_from(from.x, left, tile->batches[batch].left,
                                               tile->batches[batch].right);
                const Extents y =
                    extents_from(from.y, up, tile->batches[batch].top, tile->batches[batch].bottom);
                sk_store_ints(walls.below + walls.count,
                              __builtin_convertvector(y.near * (float)SK_WINDOW + x.far, SkInts));
                sk_store_ints(walls.above + walls.count,
                              __builtin_convertvector(y.far * (float)SK_WINDOW + x.near, SkInts));
                const uint64_t inside =
                    sk_bits(sk_at_most(x.near, x.far) & sk_at_most(y.near, y.far)) &
                    sk_lanes_between(batch * SK_LANES, 0, tile->count);
                walls.used |= inside << walls.count;
                walls.count += inside ? SK_LANES : 0;
                if (walls.count == MOST_PENDING) {
                    cast_pending(sight->shadows, &walls, hidden);
                }
            }
        }
    }
    cast_pending(sight->shadows, &walls, hidden);
    memcpy(strips, hidden, sizeof hidden);
}

static inline SkWords reversed(SkWords bits) {
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    bits = (bits & 0x00ff00ff) << 8 | (bits >> 8 & 0x00ff00ff);
    return bits << 16 | bits >> 16;
}

static inline void fill_half(SkSightCache *sight, SkCell from, bool up, uint32_t *centre) {
    SkWords left[STRIPS], right[STRIPS];
    cast_shadows(sight, from, true, up, left);
    cast_shadows(sight, from, false, up, right);
#pragma GCC unroll 4
    for (ptrdiff_t strip = 0; strip < STRIPS; strip++) {
        const SkInts a = (SkInts)reversed(left[strip] >> 1), b = (SkInts)right[strip];
        // A row is two words, so a vector holds four rows.
        int32_t *rows = (int32_t *)centre - 1 + 2 * (up ? -strip * SK_LANES - 7 : strip * SK_LANES);
        sk_store_ints(rows, up ? __builtin_shufflevector(a, b, 7, 15, 6, 14, 5, 13, 4, 12)
                               : __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11));
        sk_store_ints(rows + SK_LANES,
                      up ? __builtin_shufflevector(a, b, 3, 11, 2, 10, 1, 9, 0, 8)
                         : __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15));
    }
}

__attribute__((flatten)) void SK_ISA_NAME(sk_fill_window)(SkSightCache *sight, int32_t owner,
                                                          int32_t place) {
    const SkCell from = sk_cell(~owner % SK_MAX_GRID_SIDE, ~owner / SK_MAX_GRID_SIDE);
    uint32_t *centre = &sight->windows[place].hidden[SK_WINDOW_CENTRE / 32];
    fill_half(sight, from, false, centre);
    fill_half(sight, from, true, centre);
    sight->owners[place] = owner;
}
