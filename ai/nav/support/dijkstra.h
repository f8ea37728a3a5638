// Dijkstra's algorithm over the cells. With only two step costs, a queue for each keeps the order.
#pragma once

#include "ai/nav/support/search_grid.h"

// A field has a byte for each cell: 0 where it doesn't reach, else one of these.
enum {
    SK_FIELD_FIRST_DIRECTION = 1, // plus the direction of the next step
    SK_FIELD_SOURCE = SK_FIELD_FIRST_DIRECTION + SK_DIRECTIONS
};

typedef struct {
    SkNode *nodes;
    int taken, count;
} SkDijkstraQueue;

typedef struct {
    const SkSearchGrid *search_grid;
    SkCost *costs; // from the nearest source; SK_INFINITE_COST where it hasn't been
    uint8_t *field;
    SkDijkstraQueue queues[2]; // of cells reached by a straight step, and by a diagonal one
} SkDijkstra;

SkDijkstra sk_dijkstra_create(const SkSearchGrid *search_grid);
void sk_dijkstra_destroy(SkDijkstra *dijkstra);
// Forgets the last run. The next one clears and fills `field`.
void sk_dijkstra_start(SkDijkstra *dijkstra, uint8_t *field);
void sk_dijkstra_add_source(SkDijkstra *dijkstra, SkNode source);
// Reaches all that it can; or, given a cell that is `enough`, half as far again as that one.
// Where a field reaches, it is the same either way.
void sk_dijkstra_run(SkDijkstra *dijkstra, SkNode enough);
