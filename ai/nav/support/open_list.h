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
} SkOpenList;

SkOpenList sk_open_list_create(int node_count);
void sk_open_list_destroy(SkOpenList *open_list);
void sk_open_list_clear(SkOpenList *open_list);

static inline bool sk_open_list_improves(const SkOpenList *open_list, SkNode node, SkCost cost) {
    return open_list->visits[node].mark < open_list->mark || cost < open_list->visits[node].cost;
}

// For a cost that improves; `rest` is the heuristic.
static inline void sk_open_list_open(SkOpenList *open_list, SkNode node, SkNode parent, SkCost cost,
                                     SkCost rest) {
    open_list->visits[node] = (SkVisit){cost, parent, open_list->mark};
    if (cost + rest > open_list->estimate) {
        sk_heap_push(&open_list->heap, cost + rest, node);
        return;
    }
    if (open_list->tie_count == open_list->tie_capacity) {
        open_list->ties = sk_reserve(open_list->ties, &open_list->tie_capacity,
                                     open_list->tie_count + 1, sizeof(SkNode));
    }
    open_list->ties[open_list->tie_count++] = node;
}

// Closes and returns the open node with the least estimate, or SK_NO_NODE.
static inline SkNode sk_open_list_take(SkOpenList *open_list) {
    while (open_list->tie_count || open_list->heap.count) {
        const SkHeapItem next =
            open_list->tie_count
                ? (SkHeapItem){open_list->estimate, open_list->ties[--open_list->tie_count]}
                : sk_heap_pop(&open_list->heap);
        if (open_list->visits[next.node].mark == open_list->mark) {
            open_list->visits[next.node].mark++;
            open_list->estimate = next.key;
            return next.node;
        }
    }
    return SK_NO_NODE;
}
