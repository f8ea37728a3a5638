// The search grid: a copy of the grid with a wall border, numbered cells, legal moves and exact
// costs.
#pragma once

#include "sim/base/math/grid.h"

#include <stdlib.h>

// Lengths are integers. The ratio of these two is so near the square root of 2 that any two paths
// on the largest grid compare as their true lengths do.
typedef int64_t SkCost;
#define SK_STRAIGHT_COST INT64_C(1311738121)
#define SK_DIAGONAL_COST INT64_C(1855077841)
// Longer than any path, and safe to add to itself.
#define SK_INFINITE_COST (INT64_C(1) << 60)

// Directions 0 to 3 are straight, clockwise from +x. Direction 4 + d lies between d and the next.
enum {
    SK_STRAIGHT_DIRECTIONS = 4,
    SK_DIRECTIONS = 8,
    SK_STRAIGHT_MOVES = 0x0F,
    SK_ALL_MOVES = 0xFF
};
static const int SK_STEP_X[SK_DIRECTIONS] = {1, 0, -1, 0, 1, -1, -1, 1};
static const int SK_STEP_Y[SK_DIRECTIONS] = {0, 1, 0, -1, 1, 1, -1, -1};

// A cell's number in the search grid, or a node's in a graph.
typedef int32_t SkNode;
enum {
    SK_NO_NODE = -1
};

typedef struct {
    int width, height; // with the wall
    int size;
    int step[SK_DIRECTIONS]; // what a move adds to a cell's number
    uint8_t *open;
    uint8_t *moves; // a bit for each direction; none from a blocked cell
} SkSearchGrid;

SkSearchGrid sk_search_grid_create(const SkGrid *grid);
// Opens or closes a cell of the grid.
void sk_search_grid_set(SkSearchGrid *search_grid, SkCell cell, bool open);
void sk_search_grid_destroy(SkSearchGrid *search_grid);
// Whether the octile path that takes its diagonal steps first is open.
bool sk_search_grid_can_cross(const SkSearchGrid *search_grid, SkCell from, SkCell to);

static inline SkNode sk_search_grid_node(const SkSearchGrid *search_grid, SkCell cell) {
    return (cell.y + 1) * search_grid->width + cell.x + 1;
}

static inline SkCell sk_search_grid_cell(const SkSearchGrid *search_grid, SkNode node) {
    return sk_cell(node % search_grid->width - 1, node / search_grid->width - 1);
}

static inline unsigned sk_search_grid_moves(const SkSearchGrid *search_grid, SkCell cell) {
    return search_grid->moves[sk_search_grid_node(search_grid, cell)];
}

// A straight direction turned clockwise by quarters.
static inline int sk_turn(int straight, int quarters) {
    return (straight + quarters) & 3;
}

static inline int sk_opposite(int direction) {
    return direction ^ 2;
}

static inline SkCell sk_cell_ahead(SkCell cell, int direction, int steps) {
    return sk_cell(cell.x + SK_STEP_X[direction] * steps, cell.y + SK_STEP_Y[direction] * steps);
}

static inline SkCost sk_step_cost(int direction) {
    return direction < SK_STRAIGHT_DIRECTIONS ? SK_STRAIGHT_COST : SK_DIAGONAL_COST;
}

static inline SkCost sk_least_cost(SkCost a, SkCost b) {
    return a < b ? a : b;
}

static inline SkCost sk_greatest_cost(SkCost a, SkCost b) {
    return a > b ? a : b;
}

// The length of a shortest path over open ground.
static inline SkCost sk_octile(SkCell a, SkCell b) {
    const int dx = abs(a.x - b.x), dy = abs(a.y - b.y);
    return (dx + dy) * SK_STRAIGHT_COST +
           (dx < dy ? dx : dy) * (SK_DIAGONAL_COST - 2 * SK_STRAIGHT_COST);
}

static inline int sk_sign(int value) {
    return (value > 0) - (value < 0);
}

// Where a path over open ground turns if it takes all its diagonal steps first.
static inline SkCell sk_bend(SkCell from, SkCell to) {
    const int dx = to.x - from.x, dy = to.y - from.y;
    const int steps = abs(dx) < abs(dy) ? abs(dx) : abs(dy);
    return sk_cell(from.x + (dx < 0 ? -steps : steps), from.y + (dy < 0 ? -steps : steps));
}

// The straight and the diagonal direction that a path over open ground would mix.
static inline int sk_straight_towards(SkCell from, SkCell to) {
    const int dx = to.x - from.x, dy = to.y - from.y;
    return abs(dx) > abs(dy) ? 2 * (dx < 0) : 1 + 2 * (dy < 0);
}

static inline int sk_diagonal_towards(SkCell from, SkCell to) {
    const int west = to.x < from.x, north = to.y < from.y;
    return SK_STRAIGHT_DIRECTIONS + 2 * north + (west ^ north);
}
