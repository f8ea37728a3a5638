// The default pathfinder: a contraction hierarchy over the subgoal graph. A query searches upward
// from both ends. The searches meet, or a distance table over the top nodes joins them.
#pragma once

#include "ai/nav/pathfinders/subgoals.h"
#include "ai/nav/support/contraction.h"

typedef struct {
    SkSubgoals subgoals;
    bool contracted; // if not, the subgoal graph is searched as it is

    // Nodes are the corners, numbered from the bottom up.
    SkNode *node_of_corner;
    SkCell *cells;
    int32_t *first_arc;      // for each node, and one more
    SkArc *arcs;             // upwards
    int32_t *first_waypoint; // for each edge, and one more
    SkCell *waypoints;

    SkNode top; // the first node of the top
    int top_count;
    SkCost *distances; // between every two nodes of the top
} SkHierarchy;

void sk_hierarchy_prepare(SkNav *nav);

// The distances from one node of the top, by place in the top.
static inline SkCost *sk_hierarchy_row(const SkHierarchy *hierarchy, SkNode node) {
    return &hierarchy->distances[(size_t)(node - hierarchy->top) * (size_t)hierarchy->top_count];
}

// A node's arcs end where the next node's begin.
static inline const SkArc *sk_hierarchy_arcs(const SkHierarchy *hierarchy, SkNode node) {
    return &hierarchy->arcs[hierarchy->first_arc[node]];
}
