// Builds the contraction hierarchy from the subgoal graph.
#include "ai/nav/pathfinders/hierarchy.h"
#include "ai/nav/support/successors.h"

// Where contraction takes more work than this, as among many scattered obstacles, upward searches
// are so wide that A* on the plain graph is as quick.
enum {
    WORK_PER_LINK = 750,
    MAX_WORK = 120 * 1000 * 1000,
    MAX_LINKS = 1 << 20
};

enum {
    MAX_TOP_NODES = 512
};

static SkEdge edge_between(const SkCorners *corners, const SkSearchGrid *search_grid, SkNode a,
                           SkNode b) {
    const SkCell cells[] = {corners->cells[a], corners->cells[b]};
    SkEdge edge = {.cost = sk_octile(cells[0], cells[1]),
                   .ends = {{.node = a}, {.node = b}},
                   .original_edges = 1};
    for (int end = 0; end < 2; end++) {
        const unsigned steps = sk_steps_between(cells[end], cells[!end]);
        edge.ends[end].leaves = (uint8_t)steps;
        edge.ends[end].onward =
            (uint8_t)sk_steps_onward(steps, sk_search_grid_moves(search_grid, cells[end]));
    }
    return edge;
}

static SkGraph graph_of(const SkSubgoals *subgoals, const SkSearchGrid *search_grid) {
    SkGraph graph = sk_graph_create(subgoals->corners.count);
    for (SkNode node = 0; node < graph.node_count; node++) {
        for (int32_t i = subgoals->first_link[node]; i < subgoals->first_link[node + 1]; i++) {
            if (subgoals->links[i] > node) {
                sk_graph_add_edge(&graph, edge_between(&subgoals->corners, search_grid, node,
                                                       subgoals->links[i]));
            }
        }
    }
    return graph;
}

// The nodes by level, and within one in reading order, which keeps neighbours close in memory.
static SkNode *order_by_level(const SkGraph *graph) {
    SkNode *order = sk_alloc((size_t)graph->node_count, sizeof *order);
    int32_t *start = sk_alloc((size_t)graph->node_count + 1, sizeof *start);
    for (SkNode node = 0; node < graph->node_count; node++) {
        start[graph->nodes[node].level + 1]++;
    }
    for (int level = 0; level < graph->node_count; level++) {
        start[level + 1] += start[level];
    }
    for (SkNode node = 0; node < graph->node_count; node++) {
        order[start[graph->nodes[node].level]++] = node;
    }
    free(start);
    return order;
}

// Unpacks every edge into waypoints, so that a query only copies them.
static void store_edges(SkHierarchy *hierarchy, SkTables *tables, const SkGraph *graph) {
    const SkCell *cells = hierarchy->subgoals.corners.cells;
    SK_TABLE(tables, hierarchy->first_waypoint, graph->edge_count + 1);
    int32_t *first = hierarchy->first_waypoint;
    SkWaypointList path = {0};
    size_t capacity = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        const SkEdge *edge = &graph->edges[i];
        sk_waypoints_start(&path, cells[edge->ends[0].node]);
        if (edge->original_edges == 1) {
            sk_waypoints_cross(&path, cells[edge->ends[1].node]);
        } else {
            for (int end = 0; end < 2; end++) {
                const int32_t *half = &first[edge->ends[end].half];
                sk_waypoints_follow(&path, &hierarchy->waypoints[half[0]], half[1] - half[0]);
            }
        }
        sk_waypoints_finish(&path);
        first[i + 1] = first[i] + (int32_t)path.count;
        hierarchy->waypoints =
            sk_reserve(hierarchy->waypoints, &capacity, (size_t)first[i + 1], sizeof(SkCell));
        memcpy(&hierarchy->waypoints[first[i]], path.waypoints, path.count * sizeof(SkCell));
    }
    free(path.waypoints);
    SK_KEEP(tables, hierarchy->waypoints, first[graph->edge_count]);
}

static void store_arcs(SkHierarchy *hierarchy, SkTables *tables, const SkGraph *graph) {
    const int count = graph->node_count;
    SkNode *order = order_by_level(graph);
    SK_TABLE(tables, hierarchy->node_of_corner, count);
    SK_TABLE(tables, hierarchy->cells, count);
    SK_TABLE(tables, hierarchy->first_arc, count + 1);
    for (SkNode node = 0; node < count; node++) {
        hierarchy->node_of_corner[order[node]] = node;
        hierarchy->cells[node] = hierarchy->subgoals.corners.cells[order[node]];
        hierarchy->first_arc[node + 1] =
            hierarchy->first_arc[node] + (int32_t)graph->nodes[order[node]].count;
    }
    SK_TABLE(tables, hierarchy->arcs, hierarchy->first_arc[count]);
    SkArc *arc = hierarchy->arcs;
    for (SkNode node = 0; node < count; node++) {
        const SkGraphNode *source = &graph->nodes[order[node]];
        for (size_t i = 0; i < source->count; i++, arc++) {
            *arc = source->arcs[i];
            arc->to = hierarchy->node_of_corner[arc->to];
        }
    }
    free(order);
}

// From the top down: a shortest path to a higher node can start with an upward arc.
static void tabulate_top(SkHierarchy *hierarchy, SkTables *tables) {
    const int node_count = hierarchy->subgoals.corners.count;
    const int count = hierarchy->top_count =
        node_count < MAX_TOP_NODES ? node_count : MAX_TOP_NODES;
    hierarchy->top = node_count - count;
    SK_TABLE(tables, hierarchy->distances, count * count);
    for (int place = count - 1; place >= 0; place--) {
        const SkNode node = hierarchy->top + place;
        SkCost *row = sk_hierarchy_row(hierarchy, node);
        for (int other = place + 1; other < count; other++) {
            row[other] = SK_INFINITE_COST;
        }
        for (const SkArc *arc = sk_hierarchy_arcs(hierarchy, node);
             arc < sk_hierarchy_arcs(hierarchy, node + 1); arc++) {
            const SkCost *onward = sk_hierarchy_row(hierarchy, arc->to), first = arc->cost;
            for (int other = place + 1; other < count; other++) {
                row[other] = sk_least_cost(row[other], first + onward[other]);
            }
        }
        for (int other = place + 1; other < count; other++) {
            sk_hierarchy_row(hierarchy, hierarchy->top + other)[place] = row[other];
        }
    }
}

static bool contract(SkHierarchy *hierarchy, SkNav *nav) {
    const SkSubgoals *subgoals = &hierarchy->subgoals;
    const int count = subgoals->corners.count;
    if (!subgoals->linked || subgoals->first_link[count] > MAX_LINKS) {
        return false;
    }
    const int64_t fair_work = (int64_t)WORK_PER_LINK * subgoals->first_link[count];
    SkGraph graph = graph_of(subgoals, &nav->search_grid);
    const bool contracted = sk_graph_contract(&graph, fair_work < MAX_WORK ? fair_work : MAX_WORK);
    if (contracted) {
        store_edges(hierarchy, &nav->tables, &graph);
        store_arcs(hierarchy, &nav->tables, &graph);
        tabulate_top(hierarchy, &nav->tables);
    }
    sk_graph_destroy(&graph);
    return contracted;
}

void sk_hierarchy_prepare(SkNav *nav) {
    SkHierarchy *hierarchy = sk_tables_root(&nav->tables, sizeof *hierarchy);
    sk_subgoals_prepare(nav, &hierarchy->subgoals);
    hierarchy->contracted = contract(hierarchy, nav);
    if (!hierarchy->contracted) {
        sk_subgoals_prepare_search(nav, &hierarchy->subgoals);
    }
}
