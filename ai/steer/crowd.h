// Many agents, as one array for each quantity.
#pragma once

#include "sim/base/math/spatial_grid.h"

typedef struct {
    float *x, *y;
} SkVec2s;

static inline SkVec2 sk_get(SkVec2s vectors, int at) {
    return (SkVec2){vectors.x[at], vectors.y[at]};
}

static inline void sk_put(SkVec2s vectors, int at, SkVec2 value) {
    vectors.x[at] = value.x;
    vectors.y[at] = value.y;
}

// A view, so the arrays may be a game's own. They need no alignment or padding.
typedef struct {
    int count;
    SkVec2s position, velocity;
    SkVec2s heading;             // unit vectors
    float *speed, *acceleration; // the greatest
} SkCrowd;

// Working memory for the behaviours that look at neighbours.
typedef struct {
    SkBins bins;
    SkVec2s velocity, tie; // in the bins' order
} SkNeighbourhood;

SkVec2s sk_vec2s_make(SkArena *arena, int count);
// All at rest on the origin, heading along x.
SkCrowd sk_crowd_make(SkArena *arena, int count, float speed, float acceleration);
SkNeighbourhood sk_neighbourhood_make(SkArena *arena, int capacity);
// Sorts the crowd for queries of about `radius`. Do it again once the crowd has moved.
void sk_neighbourhood_sort(SkNeighbourhood *near, const SkCrowd *crowd, float radius);
