// Contracts a graph, with witness searches and lazily updated node importance.
#include "ai/nav/support/contraction.h"

#include "ai/nav/support/heap.h"

// The parts of a node's importance.
enum {
    PER_LEVEL = 300,
    PER_NEIGHBOUR = 100,
    PER_GROWTH = 1000,
    NEGLIGIBLE = 50
};

enum {
    MAX_EDGES = 1 << 22,
    WORK_PER_VISIT = 8,  // to a node, beside that for each of its arcs
    NODES_AVERAGED = 64, // when foreseeing the work that is left
    // In a graph of this many nodes that is hard to contract, the first half takes under a fifth
    // of the work.
    MANY_NODES = 4096,
    WORK_PER_FIRST_HALF = 5
};

typedef struct {
    SkGraph *graph;
    SkCost
        *near; // the arcs of the neighbour being tried, by where they lead; else SK_INFINITE_COST
    SkEdge *shortcuts; // that the node last tried would need
    size_t shortcut_count, shortcut_capacity;
    int64_t work;
} Contractor;

SkGraph sk_graph_create(int node_count) {
    return (SkGraph){.node_count = node_count,
                     .nodes = sk_alloc((size_t)node_count, sizeof(SkGraphNode))};
}

void sk_graph_destroy(SkGraph *graph) {
    for (SkNode node = 0; node < graph->node_count; node++) {
        free(graph->nodes[node].arcs);
    }
    free(graph->nodes);
    free(graph->edges);
}

void sk_graph_add_edge(SkGraph *graph, SkEdge edge) {
    for (int end = 0; end < 2; end++) {
        SkGraphNode *node = &graph->nodes[edge.ends[end].node];
        node->arcs = sk_reserve(node->arcs, &node->capacity, node->count + 1, sizeof(SkArc));
        node->arcs[node->count++] = (SkArc){.cost = edge.cost,
                                            .to = edge.ends[!end].node,
                                            .leaves = edge.ends[end].leaves,
                                            .edge = (int32_t)graph->edge_count,
                                            .onward = edge.ends[!end].onward};
    }
    graph->edges =
        sk_reserve(graph->edges, &graph->edge_capacity, graph->edge_count + 1, sizeof edge);
    graph->edges[graph->edge_count++] = edge;
}

static void remove_arc(SkGraphNode *node, SkNode to) {
    for (size_t i = 0; i < node->count; i++) {
        if (node->arcs[i].to == to) {
            node->arcs[i] = node->arcs[--node->count];
            return;
        }
    }
}

// Whether one or two arcs lead from the neighbour being tried to `to` within `limit`.
static bool has_witness(Contractor *contractor, SkNode to, SkCost limit) {
    if (contractor->near[to] <= limit) {
        return true;
    }
    const SkGraphNode *node = &contractor->graph->nodes[to];
    size_t i = 0;
    while (i < node->count && contractor->near[node->arcs[i].to] + node->arcs[i].cost > limit) {
        i++;
    }
    contractor->work += (int64_t)i + WORK_PER_VISIT;
    return i < node->count;
}

static struct SkEdgeEnd far_end(const SkGraph *graph, const SkArc *arc) {
    const SkEdge *edge = &graph->edges[arc->edge];
    struct SkEdgeEnd end = edge->ends[edge->ends[1].node == arc->to];
    end.half = arc->edge;
    return end;
}

static void add_shortcut(Contractor *contractor, const SkArc *in, const SkArc *out) {
    const SkGraph *graph = contractor->graph;
    contractor->shortcuts = sk_reserve(contractor->shortcuts, &contractor->shortcut_capacity,
                                       contractor->shortcut_count + 1, sizeof(SkEdge));
    contractor->shortcuts[contractor->shortcut_count++] =
        (SkEdge){.cost = in->cost + out->cost,
                 .ends = {far_end(graph, in), far_end(graph, out)},
                 .original_edges = graph->edges[in->edge].original_edges +
                                   graph->edges[out->edge].original_edges};
}

static void find_shortcuts(Contractor *contractor, SkNode middle) {
    const SkGraph *graph = contractor->graph;
    const SkGraphNode *node = &graph->nodes[middle];
    contractor->shortcut_count = 0;
    for (size_t i = 1; i < node->count; i++) {
        const SkArc *in = &node->arcs[i];
        const SkGraphNode *from = &graph->nodes[in->to];
        unsigned onward = 0;
        for (const SkArc *arc = from->arcs; arc < from->arcs + from->count; arc++) {
            contractor->near[arc->to] = arc->cost;
            onward = arc->to == middle ? arc->onward : onward;
        }
        contractor->near[middle] = SK_INFINITE_COST;
        for (const SkArc *out = node->arcs; out < in; out++) {
            if (sk_arc_follows(out, onward) &&
                !has_witness(contractor, out->to, in->cost + out->cost)) {
                add_shortcut(contractor, in, out);
            }
        }
        for (const SkArc *arc = from->arcs; arc < from->arcs + from->count; arc++) {
            contractor->near[arc->to] = SK_INFINITE_COST;
        }
        contractor->work += (int64_t)(2 * (from->count + WORK_PER_VISIT) + i);
    }
}

// Low for a node whose removal would thin the graph, and keep the hierarchy shallow.
static SkCost importance(const Contractor *contractor, const SkGraphNode *node) {
    int64_t edges_removed = 1, edges_added = 0;
    for (size_t i = 0; i < node->count; i++) {
        edges_removed += contractor->graph->edges[node->arcs[i].edge].original_edges;
    }
    for (size_t i = 0; i < contractor->shortcut_count; i++) {
        edges_added += contractor->shortcuts[i].original_edges;
    }
    const int64_t neighbours = (int64_t)node->count;
    return PER_LEVEL * (int64_t)node->level + PER_NEIGHBOUR * neighbours +
           PER_GROWTH * (int64_t)contractor->shortcut_count / (neighbours + 1) +
           PER_GROWTH * edges_added / edges_removed;
}

static void contract(Contractor *contractor, SkNode middle) {
    SkGraph *graph = contractor->graph;
    const SkGraphNode *node = &graph->nodes[middle];
    for (size_t i = 0; i < node->count; i++) {
        SkGraphNode *neighbour = &graph->nodes[node->arcs[i].to];
        remove_arc(neighbour, middle);
        neighbour->level = neighbour->level > node->level ? neighbour->level : node->level + 1;
    }
    for (size_t i = 0; i < contractor->shortcut_count; i++) {
        const SkEdge *shortcut = &contractor->shortcuts[i];
        for (int end = 0; end < 2; end++) {
            remove_arc(&graph->nodes[shortcut->ends[end].node], shortcut->ends[!end].node);
        }
        sk_graph_add_edge(graph, *shortcut);
    }
}

// The work for a node grows as the graph thickens, and most are weighed at least twice.
static bool within_budget(const Contractor *contractor, int64_t nodes_left, int64_t recent_work,
                          int64_t budget) {
    const SkGraph *graph = contractor->graph;
    const bool early = graph->node_count >= MANY_NODES && 2 * nodes_left > graph->node_count;
    return graph->edge_count < MAX_EDGES &&
           contractor->work + 2 * nodes_left * recent_work / NODES_AVERAGED <= budget &&
           !(early && contractor->work * WORK_PER_FIRST_HALF > budget);
}

bool sk_graph_contract(SkGraph *graph, int64_t budget) {
    Contractor contractor = {.graph = graph,
                             .near = sk_alloc((size_t)graph->node_count, sizeof(SkCost))};
    SkHeap queue = {0};
    for (SkNode node = 0; node < graph->node_count; node++) {
        contractor.near[node] = SK_INFINITE_COST;
        sk_heap_push(&queue, PER_NEIGHBOUR * (SkCost)graph->nodes[node].count, node);
    }
    // Importance mostly grows, so it is enough to weigh a node again when its turn comes.
    int64_t recent_work = 0;
    while (queue.count && within_budget(&contractor, (int64_t)queue.count, recent_work, budget)) {
        const SkNode node = sk_heap_pop(&queue).node;
        const int64_t work_before = contractor.work;
        find_shortcuts(&contractor, node);
        const SkCost weight = importance(&contractor, &graph->nodes[node]);
        if (queue.count && weight > queue.items[0].key + NEGLIGIBLE) {
            sk_heap_push(&queue, weight, node);
        } else {
            contract(&contractor, node);
            recent_work += contractor.work - work_before - recent_work / NODES_AVERAGED;
        }
    }
    free(queue.items);
    free(contractor.near);
    free(contractor.shortcuts);
    return queue.count == 0;
}
