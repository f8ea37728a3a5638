// Wall avoidance by probing rays, for actions that have a direction and no goal.
#include "game/movement/travel.h"

enum {
    TURNS = 7
}; // of 22.5 degrees, to each side

#define LOOK_AHEAD 4.0f
#define PROBE_STEP 0.5f

// How far, up to LOOK_AHEAD, the body's centre can run before it comes to a blocked cell.
static float clear_distance(const SkController *controller, SkVec2 direction) {
    const SkTerrain *terrain = sk_terrain(&controller->percept);
    const bool mirrored = sk_mirrored(&controller->percept);
    const int needed = 1 + (int)(SK_STAT(controller->percept.self, radius) + 0.49f);
    const int own_room = sk_wall_distance(terrain, sk_body_cell(controller->percept.self));
    const int least = own_room < needed ? own_room : needed;
    float run = sk_max((float)(own_room - least), PROBE_STEP);
    while (run < LOOK_AHEAD) {
        const SkVec2 at = sk_add(sk_here(controller), sk_scale(direction, run));
        const int x = sk_cell_along(at.x, mirrored), y = sk_cell_along(at.y, mirrored);
        const int room =
            sk_grid_holds(&terrain->floor, x, y) ? sk_wall_distance(terrain, sk_cell(x, y)) : 0;
        if (room < least) {
            return run - PROBE_STEP;
        }
        run += sk_max((float)(room - least), PROBE_STEP);
    }
    return LOOK_AHEAD;
}

SkVec2 sk_clear_direction(const SkController *controller, SkVec2 desired) {
    const SkVec2 velocity = sk_velocity(controller->percept.self);
    // It keeps to the side that it is already going round by.
    const float drift = sk_cross(desired, velocity);
    const float side = drift == 0 ? sk_handedness(&controller->percept) : copysignf(1, drift);
    SkVec2 directions[2] = {desired, desired}, best = desired;
    float best_score = clear_distance(controller, desired), preference = 1;
    for (int turns = 0; turns < TURNS; turns++) {
        for (int which = 0; which < 2; which++) {
            preference -= 0.06f;
            if (best_score >= preference * LOOK_AHEAD) {
                return best;
            }
            const SkVec2 turn = {0.92387953f, 0.38268343f * (which ? -side : side)};
            directions[which] = sk_rotate(directions[which], turn);
            const float score = preference * clear_distance(controller, directions[which]);
            if (score > best_score) {
                best_score = score;
                best = directions[which];
            }
        }
    }
    return best;
}
