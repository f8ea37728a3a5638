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

static inline bool sk_behind_low_cover(const SkTerrain *terrain, SkCell cell, SkVec2 threat) {
    return sk_behind_cover(terrain, cell, sk_sub(threat, sk_node_centre(cell, 1)));
}

// For a body with its centre at `at`. Inline, as most places are beside nothing.
static inline bool sk_body_is_covered(const SkPercept *percept, SkVec2 at, float radius,
                                      SkVec2 threat) {
    const SkCell front = sk_front_cell(percept, at, radius, threat);
    if (!sk_is_beside_obstacle(percept, front)) {
        return false;
    }
    SkTerrain *terrain = sk_terrain(percept);
    const SkCell from = sk_cell_of(percept, threat);
    return sk_behind_low_cover(terrain, front, threat) ||
           (sk_grid_open(&terrain->sight.clear, from.x, from.y) &&
            !sk_in_sight(&terrain->sight, from, sk_cell_of(percept, at)));
}

// A good covered node near the agent that no ally is known to stand on.
bool sk_find_cover(const SkController *controller, SkVec2 threat, SkCell *found);
