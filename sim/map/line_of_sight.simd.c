// Computes a line-of-sight window with SIMD, by ORing the shadows of the walls around its centre.
#include "sim/map/line_of_sight.h"
#include "sim/base/math/simd.h"

enum {
    STRIPS = SK_WINDOW / SK_LANES
};

// Bit i stands for the cell i - SK_WINDOW to the right of x.
static uint64_t edges_around(const SkSightCache *sight, int x, int y) {
    const uint64_t *words = sight->edges + (size_t)y * sight->edge_words + x / 64;
    const uint64_t edges = words[0] >> x % 64 | words[1] << 1 << (63 - x % 64);
    return edges & ~UINT64_C(1);
}

static inline void cast_shadows(const SkSightCache *sight, SkCell from, bool left, bool up,
                                SkWords hidden[STRIPS]) {
    const uint64_t half = left ? (UINT64_C(2) << SK_WINDOW) - 1 : ~UINT64_C(0) << SK_WINDOW;
    const int rows = up ? from.y + 1 : sight->clear.height - from.y;
    for (int down = 0; down < rows && down < SK_WINDOW; down++) {
        uint64_t walls = edges_around(sight, from.x, up ? from.y - down : from.y + down) & half;
        for (; walls; walls &= walls - 1) {
            const int across = __builtin_ctzll(walls) - SK_WINDOW;
            const SkQuadrant *shadow = &sight->shadows->behind[down][left ? -across : across];
#pragma GCC unroll 4
            for (size_t strip = 0; strip < STRIPS; strip++) {
                hidden[strip] |=
                    (SkWords)sk_load_ints((const int32_t *)shadow->rows + strip * SK_LANES);
            }
        }
    }
}

static inline SkWords reversed(SkWords bits) {
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    bits = (bits & 0x00ff00ff) << 8 | (bits >> 8 & 0x00ff00ff);
    return bits << 16 | bits >> 16;
}

static inline void fill_half(const SkSightCache *sight, SkCell from, bool up, uint32_t *centre) {
    SkWords left[STRIPS] = {0}, right[STRIPS] = {0};
    cast_shadows(sight, from, true, up, left);
    cast_shadows(sight, from, false, up, right);
#pragma GCC unroll 4
    for (ptrdiff_t strip = 0; strip < STRIPS; strip++) {
        const SkWords mirrored = reversed(left[strip] >> 1);
        for (ptrdiff_t lane = 0; lane < SK_LANES; lane++) {
            const ptrdiff_t down = strip * SK_LANES + lane;
            uint32_t *row = centre + 2 * (up ? -down : down);
            row[-1] = mirrored[lane];
            row[0] = right[strip][lane];
        }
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
