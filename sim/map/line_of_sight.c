// The line-of-sight cache: its shadow table, its creation, and updates when walls change.
#include "sim/map/line_of_sight.h"

#include <pthread.h>
#include <string.h>

// A constant table, computed on first use.
static SkShadows shadows;
static pthread_once_t shadows_known = PTHREAD_ONCE_INIT;

static void compute_shadows(void) {
    for (int down = 0; down < SK_WINDOW; down++) {
        for (int across = 0; across < SK_WINDOW; across++) {
            for (int y = 0; y <= down; y++) {
                // The ray is in this row only between where it is in the rows around it.
                const int first = y > 0 ? (y - 1) * across / down : 0;
                const int last = y + 1 < down ? (y + 1) * across / down + 1 : across;
                for (int x = first; x <= last && x <= across; x++) {
                    const uint32_t hides = sk_line_meets(SK_RAY, sk_cell(across, down), x, y);
                    shadows.behind[y][x].rows[down] |= hides << across;
                }
            }
        }
    }
}

// The first wall that a ray meets shares a side with a clear cell, so no other casts a new shadow.
static void mark_edges(SkSightCache *sight, SkCellRect cells) {
    const SkGrid *clear = &sight->clear;
    for (int y = cells.top; y <= cells.bottom; y++) {
        uint64_t *edges = sight->edges + (size_t)y * sight->edge_words;
        const uint8_t *row = clear->open + sk_grid_index(clear, 0, y), *end = row + cells.right + 1;
        for (const uint8_t *wall = row + cells.left; (wall = memchr(wall, 0, (size_t)(end - wall)));
             wall++) {
            const int x = (int)(wall - row);
            const bool is_edge = sk_grid_open(clear, x - 1, y) || sk_grid_open(clear, x + 1, y) ||
                                 sk_grid_open(clear, x, y - 1) || sk_grid_open(clear, x, y + 1);
            edges[(x + SK_WINDOW) / 64] |= (uint64_t)is_edge << (x + SK_WINDOW) % 64;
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
                          .edge_words = (size_t)clear->width / 64 + 2,
                          .columns = span_for(clear->width, span),
                          .last_column = span_for(clear->width, span) - 1,
                          .last_row = span_for(clear->height, span) - 1};
    const int places = sight.columns * (sight.last_row + 1);
    const int margin = sk_sight_code(clear->width, clear->height) / SK_WINDOW_BITS + 1;
    sight.windows =
        sk_arena_alloc_unset(arena, (size_t)places + 2 * (size_t)margin, sizeof(SkSightWindow));
    sight.windows += margin;
    sight.owners = SK_NEW(arena, int32_t, places);
    sight.edges = SK_NEW(arena, uint64_t, sight.edge_words * (size_t)clear->height);
    mark_edges(&sight, (SkCellRect){0, clear->width - 1, 0, clear->height - 1});
    return sight;
}

void sk_sight_update(SkSightCache *sight, SkCellRect changed) {
    const SkCellRect edges = sk_rect_expanded(&sight->clear, changed, 1, 1);
    for (int y = edges.top; y <= edges.bottom; y++) {
        uint64_t *row = sight->edges + (size_t)y * sight->edge_words;
        for (int bit = edges.left + SK_WINDOW; bit <= edges.right + SK_WINDOW; bit++) {
            row[bit / 64] &= ~(UINT64_C(1) << bit % 64);
        }
    }
    mark_edges(sight, edges);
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
