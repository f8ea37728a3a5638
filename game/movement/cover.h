// Cover from a threat: cells behind low cover, or beside a wall that hides them.
#pragma once

#include "game/loop/controller.h"
#include "sim/world/combat.h"

// The cell that cover must be beside, for a body with its centre at `at`.
static inline SkCell sk_front_cell(const SkPercept *percept, SkVec2 at, float radius,
                                   SkVec2 threat) {
    return sk_cell_of(percept, sk_cover_point(at, radius, threat));
}

static inline bool sk_is_beside_obstacle(const SkPercept *percept, SkCell cell) {
    return sk_wall_distance(sk_terrain(percept), cell) == 1;
}

// For a `front` that is beside an obstacle: whether low cover shields it, or a wall hides `at`.
bool sk_cell_is_covered(const SkPercept *percept, SkCell front, SkVec2 at, SkVec2 threat);

// For a body with its centre at `at`. Inline, as most places are beside nothing.
static inline bool sk_body_is_covered(const SkPercept *percept, SkVec2 at, float radius,
                                      SkVec2 threat) {
    const SkCell front = sk_front_cell(percept, at, radius, threat);
    return sk_is_beside_obstacle(percept, front) && sk_cell_is_covered(percept, front, at, threat);
}

// A good covered node near the agent that no ally is known to stand on.
bool sk_find_cover(const SkController *controller, SkVec2 threat, SkCell *found);
