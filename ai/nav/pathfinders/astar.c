// The plain A* pathfinders, with octile, Euclidean and Manhattan heuristics.
#include "ai/nav/pathfinders/astar.h"

#include <math.h>

static SkCost octile(const SkNav *nav, SkCell a, SkCell b) {
    (void)nav;
    return sk_octile(a, b);
}

// Rounding moves this by less than the least difference between two lengths.
static SkCost euclidean(const SkNav *nav, SkCell a, SkCell b) {
    (void)nav;
    const int dx = a.x - b.x, dy = a.y - b.y;
    return (SkCost)(sqrt(dx * dx + dy * dy) * SK_STRAIGHT_COST);
}

static SkCost manhattan(const SkNav *nav, SkCell a, SkCell b) {
    (void)nav;
    return (abs(a.x - b.x) + abs(a.y - b.y)) * SK_STRAIGHT_COST;
}

static void find_octile(SkNavSearch *search, SkCell from, SkCell to) {
    sk_astar(search, from, to, SK_ALL_MOVES, octile);
}

static void find_euclidean(SkNavSearch *search, SkCell from, SkCell to) {
    sk_astar(search, from, to, SK_ALL_MOVES, euclidean);
}

static void find_manhattan(SkNavSearch *search, SkCell from, SkCell to) {
    sk_astar(search, from, to, SK_STRAIGHT_MOVES, manhattan);
}

const SkNavMethods SK_ASTAR_OCTILE = {.find = find_octile};
const SkNavMethods SK_ASTAR_EUCLIDEAN = {.find = find_euclidean};
const SkNavMethods SK_ASTAR_MANHATTAN = {.find = find_manhattan};
