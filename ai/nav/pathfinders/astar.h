// A* over the cells, after Hart, Nilsson and Raphael, 1968.
#pragma once

#include "ai/nav/pathfinder.h"

// A lower bound on the length of a path between two cells.
typedef SkCost SkHeuristic(const SkNav *nav, SkCell a, SkCell b);

// Inlined so that each caller's heuristic is too. It searches from the end of the path, so that
// the parents lead the way from its start.
static inline __attribute__((always_inline)) void
sk_astar(SkNavSearch *search, SkCell from, SkCell to, unsigned allowed, SkHeuristic *heuristic) {
    const SkBoard board = search->nav->board;
    SkFrontier *frontier = sk_search_frontier(search, board.size);
    const SkNode target = sk_board_node(&board, from);
    sk_frontier_open(frontier, sk_board_node(&board, to), SK_NO_NODE, 0, 0);
    for (SkNode node; (node = sk_frontier_take(frontier)) != target;) {
        const SkCost cost = frontier->visits[node].cost;
        const SkCell cell = sk_board_cell(&board, node);
        for (unsigned moves = board.moves[node] & allowed; moves; moves &= moves - 1) {
            const int direction = __builtin_ctz(moves);
            const SkNode next = node + board.step[direction];
            if (sk_frontier_improves(frontier, next, cost + sk_step_cost(direction))) {
                sk_frontier_open(frontier, next, node, cost + sk_step_cost(direction),
                                 heuristic(search->nav, sk_cell_ahead(cell, direction, 1), from));
            }
        }
    }
    for (SkNode node = target; node != SK_NO_NODE; node = frontier->visits[node].parent) {
        sk_trail_line(&search->trail, sk_board_cell(&board, node));
    }
}
