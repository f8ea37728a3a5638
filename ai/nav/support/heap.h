// A binary min-heap of nodes. A zeroed heap is empty; release `items` with free().
#pragma once

#include "ai/nav/support/search_grid.h"
#include "sim/base/memory.h"

typedef struct {
    SkCost key;
    SkNode node;
} SkHeapItem;

typedef struct {
    SkHeapItem *items;
    size_t count, capacity;
} SkHeap;

static inline void sk_heap_rise(SkHeapItem *items, size_t at, SkHeapItem item) {
    for (; at > 0 && item.key < items[(at - 1) / 2].key; at = (at - 1) / 2) {
        items[at] = items[(at - 1) / 2];
    }
    items[at] = item;
}

static inline void sk_heap_push(SkHeap *heap, SkCost key, SkNode node) {
    if (heap->count == heap->capacity) {
        heap->items = sk_reserve(heap->items, &heap->capacity, heap->count + 1, sizeof(SkHeapItem));
    }
    sk_heap_rise(heap->items, heap->count++, (SkHeapItem){key, node});
}

// The gap sinks to a leaf without a branch to mispredict, and the last item rises from there.
static inline SkHeapItem sk_heap_pop(SkHeap *heap) {
    SkHeapItem *items = heap->items;
    const SkHeapItem least = items[0];
    const size_t count = --heap->count;
    size_t gap = 0;
    for (size_t child = 1; child < count; child = 2 * gap + 1) {
        child += items[child + 1].key < items[child].key;
        items[gap] = items[child];
        gap = child;
    }
    sk_heap_rise(items, gap, items[count]);
    return least;
}
