// ALT: A* with a landmark heuristic, from every cell's distance to a few landmarks.
#include "ai/nav/pathfinders/astar.h"
#include "ai/nav/support/landmarks.h"

typedef struct {
    SkLandmarks *landmarks; // for each cell of the search grid
} Alt;

static void prepare(SkNav *nav) {
    Alt *alt = sk_tables_root(&nav->tables, sizeof *alt);
    if (nav->search_grid.size <= SK_MAX_LANDMARK_CELLS) {
        SK_TABLE(&nav->tables, alt->landmarks, nav->search_grid.size);
        sk_landmarks_measure(nav, NULL, nav->search_grid.size, alt->landmarks);
    }
}

static inline SkCost lower_bound(const SkNav *nav, SkCell a, SkCell b) {
    const SkLandmarks *landmarks = ((const Alt *)nav->tables.root)->landmarks;
    return sk_greatest_cost(
        sk_octile(a, b), sk_landmarks_bound(&landmarks[sk_search_grid_node(&nav->search_grid, a)],
                                            &landmarks[sk_search_grid_node(&nav->search_grid, b)]));
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    if (((const Alt *)search->nav->tables.root)->landmarks) {
        sk_astar(search, from, to, SK_ALL_MOVES, lower_bound);
    } else {
        SK_ASTAR_OCTILE.find(search, from, to);
    }
}

const SkNavMethods SK_ALT = {.prepare = prepare, .find = find};
