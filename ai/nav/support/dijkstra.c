#include "ai/nav/support/dijkstra.h"

#include "sim/base/memory.h"

#include <string.h>

SkFlood sk_flood_create(const SkBoard *board) {
    const size_t size = (size_t)board->size;
    const SkFlood flood = {.board = board,
                           .costs = sk_alloc(size, sizeof(SkCost)),
                           .queues = {{.nodes = sk_alloc(size, sizeof(SkNode))},
                                      {.nodes = sk_alloc(size, sizeof(SkNode))}}};
    for (size_t node = 0; node < size; node++) {
        flood.costs[node] = SK_NO_WAY;
    }
    return flood;
}

void sk_flood_destroy(SkFlood *flood) {
    free(flood->costs);
    free(flood->queues[0].nodes);
    free(flood->queues[1].nodes);
}

void sk_flood_start(SkFlood *flood, uint8_t *field) {
    for (SkFloodQueue *queue = flood->queues; queue < flood->queues + 2; queue++) {
        for (int i = 0; i < queue->count; i++) {
            flood->costs[queue->nodes[i]] = SK_NO_WAY;
        }
        queue->taken = queue->count = 0;
    }
    flood->field = memset(field, 0, (size_t)flood->board->size);
}

void sk_flood_add_source(SkFlood *flood, SkNode source) {
    flood->costs[source] = 0;
    flood->field[source] = SK_FIELD_SOURCE;
    flood->queues[0].nodes[flood->queues[0].count++] = source;
}

static inline SkCost next_cost(const SkFloodQueue *queue, const SkCost *costs) {
    return queue->taken < queue->count ? costs[queue->nodes[queue->taken]] : SK_NO_WAY;
}

// A cell that a straight step improves stays in the diagonal queue, and is taken again to no
// effect.
void sk_flood_run(SkFlood *flood, SkNode enough) {
    // Copies, which the stores to the field cannot alias.
    const SkBoard board = *flood->board;
    SkFloodQueue straight = flood->queues[0], diagonal = flood->queues[1];
    SkCost *costs = flood->costs, limit = SK_NO_WAY;
    uint8_t *field = flood->field;
    for (;;) {
        const SkCost by_straight = next_cost(&straight, costs);
        const SkCost cost = sk_least_cost(by_straight, next_cost(&diagonal, costs));
        if (cost >= limit) {
            break;
        }
        const SkNode node = cost == by_straight ? straight.nodes[straight.taken++]
                                                : diagonal.nodes[diagonal.taken++];
        limit = node == enough ? cost + cost / 2 + 1 : limit;
        const unsigned moves = board.moves[node];
#pragma GCC unroll 8
        for (int direction = 0; direction < SK_DIRECTIONS; direction++) {
            const SkNode next = node + board.step[direction];
            if (moves >> direction & 1 && cost + sk_step_cost(direction) < costs[next]) {
                costs[next] = cost + sk_step_cost(direction);
                field[next] = (uint8_t)(SK_FIELD_FIRST_DIRECTION + sk_opposite(direction));
                SkFloodQueue *queue = direction < SK_STRAIGHT_DIRECTIONS ? &straight : &diagonal;
                queue->nodes[queue->count++] = next;
            }
        }
    }
    flood->queues[0] = straight;
    flood->queues[1] = diagonal;
    // The way from a cell that still waits might have changed.
    for (const SkFloodQueue *queue = flood->queues; queue < flood->queues + 2; queue++) {
        for (int i = queue->taken; i < queue->count; i++) {
            if (costs[queue->nodes[i]] >= limit) {
                field[queue->nodes[i]] = 0;
            }
        }
    }
}
