// Knockback: where a pushed agent or prop ends up, sliding along walls.
#include "sim/motion/wall_collision.h"
#include "sim/rules/rules.h"

// The longest step between two collision tests, in metres.
#define PUSH_STEP 0.25f

SkVec2 sk_position_after_push(const SkWorld *world, SkVec2 from, SkVec2 push, float radius) {
    const SkGrid *floor = &world->terrain->floor;
    const int steps = 1 + (int)(sk_min(sk_length(push), 2 * SK_MAX_GRID_SIDE) / PUSH_STEP);
    const SkVec2 step = sk_truncate(sk_scale(push, 1 / (float)steps), PUSH_STEP);
    SkVec2 at = sk_body_fits(floor, from, radius)
                    ? from
                    : sk_nearest_free_position(floor, from, radius, world->progress->mirrored);
    for (int taken = 0; taken < steps; taken++) {
        at = sk_slide(floor, at, sk_add(at, step), radius).at;
    }
    return at;
}
