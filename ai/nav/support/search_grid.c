// Builds and updates the search grid's legal moves.
#include "ai/nav/support/search_grid.h"

#include "sim/base/memory.h"

#include <string.h>

static void list_moves(const uint8_t *restrict open, uint8_t *restrict moves, int width,
                       SkNode first, SkNode end) {
    for (SkNode at = first; at < end; at++) {
        const int east = open[at + 1], south = open[at + width];
        const int west = open[at - 1], north = open[at - width];
        const int straight = east | south << 1 | west << 2 | north << 3;
        const int diagonal =
            (east & south & open[at + width + 1]) | (south & west & open[at + width - 1]) << 1 |
            (west & north & open[at - width - 1]) << 2 | (north & east & open[at - width + 1]) << 3;
        moves[at] = (uint8_t)((straight | diagonal << 4) & -open[at]);
    }
}

SkSearchGrid sk_search_grid_create(const SkGrid *grid) {
    SkSearchGrid search_grid = {.width = grid->width + 2, .height = grid->height + 2};
    search_grid.size = search_grid.width * search_grid.height;
    for (int direction = 0; direction < SK_DIRECTIONS; direction++) {
        search_grid.step[direction] =
            SK_STEP_Y[direction] * search_grid.width + SK_STEP_X[direction];
    }
    search_grid.open = sk_alloc((size_t)search_grid.size, 1);
    search_grid.moves = sk_alloc((size_t)search_grid.size, 1);
    for (int y = 0; y < grid->height; y++) {
        memcpy(&search_grid.open[sk_search_grid_node(&search_grid, sk_cell(0, y))],
               &grid->open[sk_grid_index(grid, 0, y)], (size_t)grid->width);
    }
    list_moves(search_grid.open, search_grid.moves, search_grid.width, search_grid.width + 1,
               search_grid.size - search_grid.width - 1);
    return search_grid;
}

void sk_search_grid_set(SkSearchGrid *search_grid, SkCell cell, bool open) {
    const SkNode node = sk_search_grid_node(search_grid, cell);
    search_grid->open[node] = open;
    search_grid->moves[node] = 0;
    for (SkNode row = node - search_grid->width; row <= node + search_grid->width;
         row += search_grid->width) {
        for (SkNode near = row - 1; near <= row + 1; near++) {
            if (search_grid->open[near]) {
                list_moves(search_grid->open, search_grid->moves, search_grid->width, near,
                           near + 1);
            }
        }
    }
}

void sk_search_grid_destroy(SkSearchGrid *search_grid) {
    free(search_grid->open);
    free(search_grid->moves);
}

static bool can_walk(const SkSearchGrid *search_grid, SkCell from, SkCell to, int direction) {
    SkNode node = sk_search_grid_node(search_grid, from);
    const SkNode last = sk_search_grid_node(search_grid, to);
    while (node != last && search_grid->moves[node] >> direction & 1) {
        node += search_grid->step[direction];
    }
    return node == last;
}

bool sk_search_grid_can_cross(const SkSearchGrid *search_grid, SkCell from, SkCell to) {
    const SkCell bend = sk_bend(from, to);
    return can_walk(search_grid, from, bend, sk_diagonal_towards(from, to)) &&
           can_walk(search_grid, bend, to, sk_straight_towards(from, to));
}
