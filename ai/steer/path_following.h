// Path following: staying within a radius of a line of points, and moving along it.
#pragma once

#include "ai/steer/behaviours.h"

typedef struct {
    const SkVec2 *points;
    int count;     // at least 1
    float radius;  // how far a follower may stray before it steers back
    float horizon; // seconds that it looks ahead; above 0
    bool closed;   // a circuit; otherwise the follower arrives at the last point
} SkCorridor;

// The desired velocity. `leg` is the follower's progress, 0 at the start: it keeps the follower on
// its own stretch where the corridor crosses itself, and the cost the same for any length.
SkVec2 sk_follow_corridor(const SkCorridor *corridor, int32_t *leg, SkVec2 position,
                          SkVec2 velocity, float speed);
