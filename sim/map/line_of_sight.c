// The line-of-sight cache: its shadow table, its creation, and updates when walls change.
#include "sim/map/line_of_sight.h"

#include <pthread.h>
#include <string.h>

enum {
    FAR_RAY_BITS = 12
};

// A constant table, computed on first use.
static SkShadows shadows;
static pthread_once_t shadows_known = PTHREAD_ONCE_INIT;

static void add_shadow(SkQuadrant *to, const SkQuadrant *shadow) {
    for (int row = 0; row < SK_WINDOW; row++) {
        to->rows[row] |= shadow->rows[row];
    }
}

static void compute_shadows(void) {
    for (int down = 0; down < SK_WINDOW; down++) {
        for (int across = 0; across < SK_WINDOW; across++) {
            for (int y = 0; y <= down; y++) {
                // The ray is in this row only between where it is in the rows around it.
                const int first = y > 0 ? (y - 1) * across / down : 0;
                const int last = y + 1 < down ? (y + 1) * across / down + 1 : across;
                for (int x = first; x <= last && x <= across; x++) {
                    const uint32_t hides = sk_line_meets(SK_RAY, sk_cell(across, down), x, y);
                    shadows.below[y * SK_WINDOW + x].rows[down] |= hides << across;
                    shadows.above[y * SK_WINDOW + x].rows[down] |= hides << across;
                }
            }
        }
    }
    for (int i = 0; i < SK_WINDOW; i++) {
        for (int j = 1, back = SK_WINDOW - 2; j < SK_WINDOW; j++, back--) {
            add_shadow(&shadows.below[i * SK_WINDOW + j], &shadows.below[i * SK_WINDOW + j - 1]);
            add_shadow(&shadows.above[i * SK_WINDOW + back],
                       &shadows.above[i * SK_WINDOW + back + 1]);
        }
    }
    for (int j = 1, back = SK_WINDOW - 2; j < SK_WINDOW; j++, back--) {
        for (int i = 0; i < SK_WINDOW; i++) {
            add_shadow(&shadows.below[back * SK_WINDOW + i],
                       &shadows.below[(back + 1) * SK_WINDOW + i]);
            add_shadow(&shadows.above[j * SK_WINDOW + i], &shadows.above[(j - 1) * SK_WINDOW + i]);
        }
    }
}

static int span_for(int side, int span) {
    while (span / 2 >= side) {
        span /= 2;
    }
    return span;
}

SkSightCache sk_sight_create(const SkGrid *clear, int span, SkArena *arena) {
    pthread_once(&shadows_known, compute_shadows);
    SkSightCache sight = {.clear = *clear,
                          .shadows = &shadows,
                          .fill = SK_ISA_PICK(sk_isa(), sk_fill_window),
                          .tile_columns = (clear->width + SK_TILE - 1) / SK_TILE,
                          .columns = span_for(clear->width, span),
                          .last_column = span_for(clear->width, span) - 1,
                          .last_row = span_for(clear->height, span) - 1};
    const int places = sight.columns * (sight.last_row + 1);
    sight.windows = sk_arena_alloc_unset(arena, (size_t)places, sizeof(SkSightWindow));
    sight.far_rays = SK_NEW(arena, uint64_t, 1 << FAR_RAY_BITS);
    sight.owners = SK_NEW(arena, int32_t, places);
    const int tiles = sight.tile_columns * ((clear->height + SK_TILE - 1) / SK_TILE);
    sight.tiles = sk_arena_alloc_unset(arena, (size_t)tiles, sizeof(SkWallTile));
    sight.listed = SK_NEW(arena, bool, tiles);
    return sight;
}

bool sk_far_in_sight(SkSightCache *sight, SkCell from, SkCell to) {
    const uint64_t key = (uint64_t)(uint32_t)sk_window_owner(from.x, from.y) << 32 |
                         (uint32_t)sk_window_owner(to.x, to.y) << 1;
    uint64_t *ray = &sight->far_rays[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - FAR_RAY_BITS)];
    if ((*ray ^ key) > 1) {
        *ray = key | sk_line_open(&sight->clear, SK_RAY, from, to);
    }
    return *ray & 1;
}

void sk_sight_update(SkSightCache *sight, SkCellRect changed) {
    memset(sight->far_rays, 0, sizeof *sight->far_rays << FAR_RAY_BITS);
    for (int row = changed.top / SK_TILE; row <= changed.bottom / SK_TILE; row++) {
        for (int column = changed.left / SK_TILE; column <= changed.right / SK_TILE; column++) {
            sight->listed[row * sight->tile_columns + column] = false;
        }
    }
    const SkCellRect observers = sk_rect_expanded(&sight->clear, changed, SK_WINDOW, SK_WINDOW);
    const int last_column = sight->last_column;
    for (int y = observers.top; y <= observers.bottom; y++) {
        int32_t *owners = &sight->owners[sk_window_place(sight, 0, y)];
        // Cache places wrap around, so a row is handled in runs that end at the last column.
        for (int x = observers.left; x <= observers.right;) {
            const int end = (x | last_column) < observers.right ? x | last_column : observers.right;
            for (int32_t *owner = &owners[x & last_column]; x <= end; x++, owner++) {
                *owner = *owner == sk_window_owner(x, y) ? 0 : *owner;
            }
        }
    }
}
