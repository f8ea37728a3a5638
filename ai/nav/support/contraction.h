// Graph contraction: removes nodes one by one, least important first, and adds the shortcuts that
// keep all other shortest paths. After Geisberger, Sanders, Schultes and Delling, "Contraction
// Hierarchies", 2008.
#pragma once

#include "ai/nav/support/search_grid.h"

// An original edge, or a shortcut, which is two earlier edges end to end. Steps are sets of
// directions; with them, no shortcut is made for a turn that no shortest path takes.
typedef struct {
    SkCost cost;
    struct SkEdgeEnd {
        SkNode node;
        int32_t half;   // the edge that a shortcut starts with here
        uint8_t leaves; // the steps that the edge can start with
        uint8_t onward; // the steps that can follow it when it ends here
    } ends[2];
    int32_t original_edges; // how many it stands for; 1 unless it is a shortcut
} SkEdge;

// An edge as seen from one end.
typedef struct {
    SkCost cost;
    SkNode to;
    int32_t edge;
    unsigned leaves, onward; // of its near end, and of its far one
} SkArc;

static inline bool sk_arc_follows(const SkArc *arc, unsigned onward) {
    return !(arc->leaves & ~onward);
}

typedef struct {
    SkArc *arcs; // once contracted: to the neighbours that were left
    size_t count, capacity;
    int level; // above that of every neighbour contracted before it
} SkGraphNode;

typedef struct {
    int node_count;
    SkGraphNode *nodes;
    SkEdge *edges;
    size_t edge_count, edge_capacity;
} SkGraph;

SkGraph sk_graph_create(int node_count);
void sk_graph_destroy(SkGraph *graph);
// Between two nodes that have none.
void sk_graph_add_edge(SkGraph *graph, SkEdge edge);
// Gives up as soon as it foresees looking at more than `budget` arcs.
bool sk_graph_contract(SkGraph *graph, int64_t budget);
