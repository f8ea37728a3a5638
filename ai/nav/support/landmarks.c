// Picks landmarks by farthest-point selection, and measures distances from them.
#include "ai/nav/support/landmarks.h"

#include "ai/nav/support/dijkstra.h"

static void run_dijkstra_from(SkDijkstra *dijkstra, uint8_t *field, SkNode source) {
    sk_dijkstra_start(dijkstra, field);
    sk_dijkstra_add_source(dijkstra, source);
    sk_dijkstra_run(dijkstra, SK_NO_NODE);
}

// Updates each cell's distance to its nearest landmark from the last run. Returns the farthest
// cell.
static SkNode farthest(const SkDijkstra *dijkstra, SkCost *gaps, bool first) {
    SkNode best = 0;
    for (SkNode node = 0; node < dijkstra->search_grid->size; node++) {
        const SkCost cost = dijkstra->field[node] ? dijkstra->costs[node] : -1;
        gaps[node] = first ? cost : sk_least_cost(gaps[node], cost);
        best = gaps[node] > gaps[best] ? node : best;
    }
    return best;
}

void sk_landmarks_measure(const SkNav *nav, const SkCell *cells, int count, SkLandmarks *rows) {
    if (!nav->components.count) {
        return;
    }
    const SkSearchGrid *search_grid = &nav->search_grid;
    SkDijkstra dijkstra = sk_dijkstra_create(search_grid);
    uint8_t *field = sk_alloc((size_t)search_grid->size, 1);
    SkCost *gaps = sk_alloc((size_t)search_grid->size, sizeof *gaps);
    SkNode landmark = sk_search_grid_node(search_grid, sk_largest_component_cell(&nav->components));
    for (int i = 0; i < SK_LANDMARKS; i++) {
        run_dijkstra_from(&dijkstra, field, landmark);
        for (int row = 0; row < count; row++) {
            const SkNode node = cells ? sk_search_grid_node(search_grid, cells[row]) : row;
            rows[row].from[i] = field[node] ? dijkstra.costs[node] : 0;
        }
        landmark = farthest(&dijkstra, gaps, i == 0);
    }
    free(gaps);
    free(field);
    sk_dijkstra_destroy(&dijkstra);
}
