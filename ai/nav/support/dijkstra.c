// Dijkstra's algorithm over the search grid, which fills a flow field.
#include "ai/nav/support/dijkstra.h"

#include "sim/base/memory.h"

#include <string.h>

SkDijkstra sk_dijkstra_create(const SkSearchGrid *search_grid) {
    const size_t size = (size_t)search_grid->size;
    const SkDijkstra dijkstra = {.search_grid = search_grid,
                                 .costs = sk_alloc(size, sizeof(SkCost)),
                                 .queues = {{.nodes = sk_alloc(size, sizeof(SkNode))},
                                            {.nodes = sk_alloc(size, sizeof(SkNode))}}};
    for (size_t node = 0; node < size; node++) {
        dijkstra.costs[node] = SK_INFINITE_COST;
    }
    return dijkstra;
}

void sk_dijkstra_destroy(SkDijkstra *dijkstra) {
    free(dijkstra->costs);
    free(dijkstra->queues[0].nodes);
    free(dijkstra->queues[1].nodes);
}

void sk_dijkstra_start(SkDijkstra *dijkstra, uint8_t *field) {
    for (SkDijkstraQueue *queue = dijkstra->queues; queue < dijkstra->queues + 2; queue++) {
        for (int i = 0; i < queue->count; i++) {
            dijkstra->costs[queue->nodes[i]] = SK_INFINITE_COST;
        }
        queue->taken = queue->count = 0;
    }
    dijkstra->field = memset(field, 0, (size_t)dijkstra->search_grid->size);
}

void sk_dijkstra_add_source(SkDijkstra *dijkstra, SkNode source) {
    dijkstra->costs[source] = 0;
    dijkstra->field[source] = SK_FIELD_SOURCE;
    dijkstra->queues[0].nodes[dijkstra->queues[0].count++] = source;
}

static inline SkCost next_cost(const SkDijkstraQueue *queue, const SkCost *costs) {
    return queue->taken < queue->count ? costs[queue->nodes[queue->taken]] : SK_INFINITE_COST;
}

// A cell that a straight step improves stays in the diagonal queue, and is taken again to no
// effect.
void sk_dijkstra_run(SkDijkstra *dijkstra, SkNode enough) {
    // Copies, which the stores to the field cannot alias.
    const SkSearchGrid search_grid = *dijkstra->search_grid;
    SkDijkstraQueue straight = dijkstra->queues[0], diagonal = dijkstra->queues[1];
    SkCost *costs = dijkstra->costs, limit = SK_INFINITE_COST;
    uint8_t *field = dijkstra->field;
    for (;;) {
        const SkCost by_straight = next_cost(&straight, costs);
        const SkCost cost = sk_least_cost(by_straight, next_cost(&diagonal, costs));
        if (cost >= limit) {
            break;
        }
        const SkNode node = cost == by_straight ? straight.nodes[straight.taken++]
                                                : diagonal.nodes[diagonal.taken++];
        limit = node == enough ? cost + cost / 2 + 1 : limit;
        const unsigned moves = search_grid.moves[node];
#pragma GCC unroll 8
        for (int direction = 0; direction < SK_DIRECTIONS; direction++) {
            const SkNode next = node + search_grid.step[direction];
            if (moves >> direction & 1 && cost + sk_step_cost(direction) < costs[next]) {
                costs[next] = cost + sk_step_cost(direction);
                field[next] = (uint8_t)(SK_FIELD_FIRST_DIRECTION + sk_opposite(direction));
                SkDijkstraQueue *queue = direction < SK_STRAIGHT_DIRECTIONS ? &straight : &diagonal;
                queue->nodes[queue->count++] = next;
            }
        }
    }
    dijkstra->queues[0] = straight;
    dijkstra->queues[1] = diagonal;
    // The way from a cell that still waits might have changed.
    for (const SkDijkstraQueue *queue = dijkstra->queues; queue < dijkstra->queues + 2; queue++) {
        for (int i = queue->taken; i < queue->count; i++) {
            if (costs[queue->nodes[i]] >= limit) {
                field[queue->nodes[i]] = 0;
            }
        }
    }
}
