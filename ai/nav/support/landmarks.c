#include "ai/nav/support/landmarks.h"

#include "ai/nav/support/dijkstra.h"

static void flood_from(SkFlood *flood, uint8_t *field, SkNode source) {
    sk_flood_start(flood, field);
    sk_flood_add_source(flood, source);
    sk_flood_run(flood, SK_NO_NODE);
}

// Takes the last flood into each cell's gap to the nearest landmark, and returns the widest's cell.
static SkNode farthest(const SkFlood *flood, SkCost *gaps, bool first) {
    SkNode best = 0;
    for (SkNode node = 0; node < flood->board->size; node++) {
        const SkCost cost = flood->field[node] ? flood->costs[node] : -1;
        gaps[node] = first ? cost : sk_least_cost(gaps[node], cost);
        best = gaps[node] > gaps[best] ? node : best;
    }
    return best;
}

void sk_landmarks_measure(const SkNav *nav, const SkCell *cells, int count, SkLandmarks *rows) {
    if (!nav->islands.count) {
        return;
    }
    const SkBoard *board = &nav->board;
    SkFlood flood = sk_flood_create(board);
    uint8_t *field = sk_alloc((size_t)board->size, 1);
    SkCost *gaps = sk_alloc((size_t)board->size, sizeof *gaps);
    SkNode landmark = sk_board_node(board, sk_largest_island_cell(&nav->islands));
    for (int i = 0; i < SK_LANDMARKS; i++) {
        flood_from(&flood, field, landmark);
        for (int row = 0; row < count; row++) {
            const SkNode node = cells ? sk_board_node(board, cells[row]) : row;
            rows[row].from[i] = field[node] ? flood.costs[node] : 0;
        }
        landmark = farthest(&flood, gaps, i == 0);
    }
    free(gaps);
    free(field);
    sk_flood_destroy(&flood);
}
