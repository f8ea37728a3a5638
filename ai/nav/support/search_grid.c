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

SkBoard sk_board_create(const SkGrid *grid) {
    SkBoard board = {.width = grid->width + 2, .height = grid->height + 2};
    board.size = board.width * board.height;
    for (int direction = 0; direction < SK_DIRECTIONS; direction++) {
        board.step[direction] = SK_STEP_Y[direction] * board.width + SK_STEP_X[direction];
    }
    board.open = sk_alloc((size_t)board.size, 1);
    board.moves = sk_alloc((size_t)board.size, 1);
    for (int y = 0; y < grid->height; y++) {
        memcpy(&board.open[sk_board_node(&board, sk_cell(0, y))],
               &grid->open[sk_grid_index(grid, 0, y)], (size_t)grid->width);
    }
    list_moves(board.open, board.moves, board.width, board.width + 1, board.size - board.width - 1);
    return board;
}

void sk_board_set(SkBoard *board, SkCell cell, bool open) {
    const SkNode node = sk_board_node(board, cell);
    board->open[node] = open;
    board->moves[node] = 0;
    for (SkNode row = node - board->width; row <= node + board->width; row += board->width) {
        for (SkNode near = row - 1; near <= row + 1; near++) {
            if (board->open[near]) {
                list_moves(board->open, board->moves, board->width, near, near + 1);
            }
        }
    }
}

void sk_board_destroy(SkBoard *board) {
    free(board->open);
    free(board->moves);
}

static bool can_walk(const SkBoard *board, SkCell from, SkCell to, int direction) {
    SkNode node = sk_board_node(board, from);
    const SkNode last = sk_board_node(board, to);
    while (node != last && board->moves[node] >> direction & 1) {
        node += board->step[direction];
    }
    return node == last;
}

bool sk_board_can_cross(const SkBoard *board, SkCell from, SkCell to) {
    const SkCell bend = sk_bend(from, to);
    return can_walk(board, from, bend, sk_diagonal_towards(from, to)) &&
           can_walk(board, bend, to, sk_straight_towards(from, to));
}
