// A* over the cells, after Hart, Nilsson and Raphael, 1968.
#pragma once

#include "ai/nav/pathfinder.h"

// A lower bound on the length of a path between two cells.
typedef SkCost SkHeuristic(const SkNav *nav, SkCell a, SkCell b);

// Inlined so that each caller's heuristic is too. It searches from the end of the path, so that
// the parents lead the way from its start.
static inline __attribute__((always_inline)) void
sk_astar(SkNavSearch *search, SkCell from, SkCell to, unsigned allowed, SkHeuristic *heuristic) {
    const SkSearchGrid search_grid = search->nav->search_grid;
    SkOpenList *open_list = sk_search_open_list(search, search_grid.size);
    const SkNode target = sk_search_grid_node(&search_grid, from);
    sk_open_list_open(open_list, sk_search_grid_node(&search_grid, to), SK_NO_NODE, 0, 0);
    for (SkNode node; (node = sk_open_list_take(open_list)) != target;) {
        const SkCost cost = open_list->visits[node].cost;
        const SkCell cell = sk_search_grid_cell(&search_grid, node);
        for (unsigned moves = search_grid.moves[node] & allowed; moves; moves &= moves - 1) {
            const int direction = __builtin_ctz(moves);
            const SkNode next = node + search_grid.step[direction];
            if (sk_open_list_improves(open_list, next, cost + sk_step_cost(direction))) {
                sk_open_list_open(open_list, next, node, cost + sk_step_cost(direction),
                                  heuristic(search->nav, sk_cell_ahead(cell, direction, 1), from));
            }
        }
    }
    for (SkNode node = target; node != SK_NO_NODE; node = open_list->visits[node].parent) {
        sk_waypoints_line(&search->path, sk_search_grid_cell(&search_grid, node));
    }
}
