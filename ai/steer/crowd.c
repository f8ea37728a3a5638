// Allocates crowds, and sorts them into a spatial grid for neighbour queries.
#include "ai/steer/crowd.h"

SkVec2s sk_vec2s_make(SkArena *arena, int count) {
    return (SkVec2s){SK_NEW(arena, float, count), SK_NEW(arena, float, count)};
}

SkCrowd sk_crowd_make(SkArena *arena, int count, float speed, float acceleration) {
    const SkCrowd crowd = {.count = count,
                           .position = sk_vec2s_make(arena, count),
                           .velocity = sk_vec2s_make(arena, count),
                           .heading = sk_vec2s_make(arena, count),
                           .speed = SK_NEW(arena, float, count),
                           .acceleration = SK_NEW(arena, float, count)};
    for (int agent = 0; agent < count; agent++) {
        crowd.heading.x[agent] = 1;
        crowd.speed[agent] = speed;
        crowd.acceleration[agent] = acceleration;
    }
    return crowd;
}

SkNeighbourhood sk_neighbourhood_make(SkArena *arena, int capacity) {
    const SkSortedCrowd sorted = {sk_bins_make(arena, capacity), sk_vec2s_make(arena, capacity),
                                  sk_vec2s_make(arena, capacity)};
    return (SkNeighbourhood){sk_arena_copy(arena, &sorted, 1, sizeof sorted)};
}

void sk_neighbourhood_sort(SkNeighbourhood *near, const SkCrowd *crowd, float radius) {
    SkSortedCrowd *sorted = near->sorted;
    // Half-size cells fit a circle more closely, and so offer fewer candidates.
    sk_bins_sort(&sorted->bins, crowd->position.x, crowd->position.y, crowd->count, radius / 2);
    for (int at = 0; at < crowd->count; at++) {
        const int agent = sorted->bins.order[at];
        sk_put(sorted->velocity, at, sk_get(crowd->velocity, agent));
        sk_put(sorted->tie, at, sk_tie_point(agent));
    }
}
