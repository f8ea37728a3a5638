// The landmark heuristic: two cells are at least as far apart as their distances from a third
// differ. After Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph
// Theory", 2005.
#pragma once

#include "ai/nav/pathfinder.h"

enum {
    SK_LANDMARKS = 8,
    // Each landmark takes a run of Dijkstra. Above this size they are left out, for time and
    // memory.
    SK_MAX_LANDMARK_CELLS = 1100 * 1100
};

// A cell's distance from each landmark. They lie in the largest component; elsewhere all are 0.
typedef struct {
    SkCost from[SK_LANDMARKS];
} SkLandmarks;

// Fills a row for each of the cells or, if they are NULL, for each cell of the search grid.
void sk_landmarks_measure(const SkNav *nav, const SkCell *cells, int count, SkLandmarks *rows);

static inline SkCost sk_landmarks_bound(const SkLandmarks *a, const SkLandmarks *b) {
    SkCost bound = 0;
    for (int i = 0; i < SK_LANDMARKS; i++) {
        bound = sk_greatest_cost(bound, llabs(a->from[i] - b->from[i]));
    }
    return bound;
}
