// The open and closed lists of a best-first search with a consistent heuristic.
#pragma once

#include "ai/nav/support/heap.h"

typedef struct {
    SkCost cost;
    SkNode parent;
    uint32_t mark; // the search's own while open, one more once closed
} SkVisit;

typedef struct {
    SkVisit *visits;
    size_t node_count;
    uint32_t mark;
    SkHeap heap;
    // Nodes that tie with the one last taken skip the heap. Taking the newest first heads straight
    // for the goal among equally short paths.
    SkCost estimate;
    SkNode *ties;
    size_t tie_count, tie_capacity;
} SkFrontier;

SkFrontier sk_frontier_create(int node_count);
void sk_frontier_destroy(SkFrontier *frontier);
void sk_frontier_clear(SkFrontier *frontier);

static inline bool sk_frontier_improves(const SkFrontier *frontier, SkNode node, SkCost cost) {
    return frontier->visits[node].mark < frontier->mark || cost < frontier->visits[node].cost;
}

// For a cost that improves; `rest` is the heuristic.
static inline void sk_frontier_open(SkFrontier *frontier, SkNode node, SkNode parent, SkCost cost,
                                    SkCost rest) {
    frontier->visits[node] = (SkVisit){cost, parent, frontier->mark};
    if (cost + rest > frontier->estimate) {
        sk_heap_push(&frontier->heap, cost + rest, node);
        return;
    }
    if (frontier->tie_count == frontier->tie_capacity) {
        frontier->ties = sk_reserve(frontier->ties, &frontier->tie_capacity,
                                    frontier->tie_count + 1, sizeof(SkNode));
    }
    frontier->ties[frontier->tie_count++] = node;
}

// Closes and returns the open node with the least estimate, or SK_NO_NODE.
static inline SkNode sk_frontier_take(SkFrontier *frontier) {
    while (frontier->tie_count || frontier->heap.count) {
        const SkHeapItem next =
            frontier->tie_count
                ? (SkHeapItem){frontier->estimate, frontier->ties[--frontier->tie_count]}
                : sk_heap_pop(&frontier->heap);
        if (frontier->visits[next.node].mark == frontier->mark) {
            frontier->visits[next.node].mark++;
            frontier->estimate = next.key;
            return next.node;
        }
    }
    return SK_NO_NODE;
}
