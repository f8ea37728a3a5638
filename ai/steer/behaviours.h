// Steering toward and away from one thing, after Reynolds, "Steering Behaviors For Autonomous
// Characters", 1999. A behaviour gives a desired velocity, and sk_steer() changes the velocity
// toward it. Nothing branches, so loops over these functions vectorise.
#pragma once

#include "sim/base/math/vec2.h"

#include <stdbool.h>
#include <stdint.h>

static inline SkVec2 sk_either(bool condition, SkVec2 yes, SkVec2 no) {
    return (SkVec2){condition ? yes.x : no.x, condition ? yes.y : no.y};
}

// v, or `fallback` where v is too short to have a direction.
static inline SkVec2 sk_or_else(SkVec2 v, SkVec2 fallback) {
    return sk_either(sk_dot(v, v) > SK_TINY * SK_TINY, v, fallback);
}

// The unit vector along which a body moves; at rest, its heading.
static inline SkVec2 sk_course(SkVec2 velocity, SkVec2 heading) {
    return sk_with_length(sk_or_else(velocity, heading), 1);
}

// The next velocity. The steering force is `desired - velocity`; `most_change` is the greatest
// acceleration times the time step.
static inline SkVec2 sk_steer(SkVec2 velocity, SkVec2 desired, float most_change) {
    return sk_add(velocity, sk_truncate(sk_sub(desired, velocity), most_change));
}

static inline SkVec2 sk_seek(SkVec2 position, SkVec2 target, float speed) {
    return sk_with_length(sk_sub(target, position), speed);
}

// From the very spot of the threat, the way out is `heading`.
static inline SkVec2 sk_flee(SkVec2 position, SkVec2 threat, SkVec2 heading, float speed) {
    return sk_with_length(sk_or_else(sk_sub(position, threat), heading), speed);
}

// Speed falls in proportion to the distance inside `slowing_radius`.
static inline SkVec2 sk_arrive(SkVec2 position, SkVec2 target, float speed, float slowing_radius) {
    const SkVec2 offset = sk_sub(target, position);
    return sk_scale(offset, speed / sk_max(sk_length(offset), sk_max(slowing_radius, SK_TINY)));
}

// The greatest speed from which a body stops within `distance`, if it moves at that speed for a
// step of `seconds` and then brakes step by step. At most the speed that covers it in one step.
static inline float sk_stopping_speed(float distance, float acceleration, float seconds) {
    const float change = acceleration * seconds;
    // In steps, stopping from speed v takes at most (v + change / 2)^2 / (2 acceleration).
    const float braking = sqrtf(2 * acceleration * distance) - 0.5f * change;
    return sk_min(sk_max(braking, change), distance / seconds);
}

// Full speed until the last moment at which `acceleration` can still stop the body on the target.
static inline SkVec2 sk_arrive_braking(SkVec2 position, SkVec2 target, float speed,
                                       float acceleration, float seconds) {
    const SkVec2 offset = sk_sub(target, position);
    const float stopping = sk_stopping_speed(sk_length(offset), acceleration, seconds);
    return sk_with_length(offset, sk_min(speed, stopping));
}

// Where the other will be after the time that it takes to cover the present distance at `speed`, or
// after `horizon` seconds if that is sooner. Pursuit seeks this point, and evasion flees it.
static inline SkVec2 sk_predict(SkVec2 position, float speed, SkVec2 other, SkVec2 other_velocity,
                                float horizon) {
    const float seconds =
        sk_min(sk_distance(position, other) * (1 / sk_max(speed, SK_TINY)), horizon);
    return sk_add(other, sk_scale(other_velocity, seconds));
}

// Turns the unit vector `heading` toward `direction` (of any length; zero changes nothing) by at
// most the angle of the unit vector `turn`. An exact about-face goes the way of `turn`.
static inline SkVec2 sk_face(SkVec2 heading, SkVec2 direction, SkVec2 turn) {
    const float length = sk_length(direction), side = sk_cross(heading, direction);
    const SkVec2 wanted =
        sk_either(length > SK_TINY, sk_scale(direction, 1 / sk_max(length, SK_TINY)), heading);
    // One Newton step toward length 1 keeps rounding from adding up over many turns.
    const SkVec2 unit = sk_scale(heading, 1.5f - 0.5f * sk_dot(heading, heading));
    const SkVec2 turned =
        sk_rotate(unit, (SkVec2){turn.x, copysignf(turn.y, side == 0 ? turn.y : side)});
    return sk_either(sk_dot(heading, direction) + SK_TINY >= turn.x * length, wanted, turned);
}

// Turns 32 random bits into a displacement of up to `size` along each axis.
static inline SkVec2 sk_jitter(uint32_t bits, float size) {
    const SkVec2 halves = {(float)(int32_t)(bits & 0xffff), (float)(int32_t)(bits >> 16)};
    return sk_scale(sk_sub(halves, (SkVec2){32767.5f, 32767.5f}), size / 32767.5f);
}

// Wandering follows a spot that drifts on a circle ahead. `spot` is a unit vector in the body's
// frame (x ahead, y to the right; zero will do at the start). `jitter` is a random displacement.
static inline SkVec2 sk_wander_spot(SkVec2 spot, SkVec2 jitter) {
    return sk_with_length(sk_add(spot, jitter), 1);
}

// `strength` is the circle's radius over its distance: the sine of the widest swerve. The
// length of `heading` does not matter, so a velocity will do.
static inline SkVec2 sk_wander(SkVec2 heading, SkVec2 spot, float strength, float speed) {
    const SkVec2 local = {1 + spot.x * strength, spot.y * strength};
    return sk_with_length(sk_rotate(local, heading), speed);
}

// Circles `centre`: clockwise on a map whose y runs down if `way` is 1, the other way if -1. From
// the centre itself, the way out is `heading`.
static inline SkVec2 sk_orbit(SkVec2 position, SkVec2 centre, SkVec2 heading, float radius,
                              float way, float speed) {
    const SkVec2 outward = sk_or_else(sk_sub(position, centre), heading);
    // A quarter of the radius off the circle, the course is at 45 degrees to it.
    const float correction = 4 * (radius - sk_distance(position, centre));
    return sk_with_length(sk_rotate(outward, (SkVec2){correction, way * radius}), speed);
}
