// Flow-field pathfinding: one field for each goal, shared by all queries with that goal.
#include "ai/nav/support/flow_fields.h"

static void add_goal(const SkNav *nav, int goal, SkDijkstra *dijkstra) {
    (void)nav;
    sk_dijkstra_add_source(dijkstra, goal);
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    const SkSearchGrid *search_grid = &search->nav->search_grid;
    sk_field_follow(sk_fields_get(search, sk_search_grid_node(search_grid, to), search_grid->size,
                                  add_goal, from),
                    search_grid, &search->path);
}

const SkNavMethods SK_FLOW = {.find = find, .release = sk_fields_release};
