// Obstacle avoidance and containment. A body is swept ahead along its course; the first thing that
// it would touch is the threat, and it swerves from that.
#pragma once

#include "ai/steer/behaviours.h"
#include "sim/base/math/grid.h"

typedef struct {
    SkVec2 centre;
    float radius;
} SkCircle;

// Solid from both sides.
typedef struct {
    SkVec2 from, to;
} SkWall;

typedef struct {
    SkVec2 position, course; // the course is a unit vector
    float radius;            // the body's, with any margin that it likes to keep
    float reach;             // how far ahead it looks
} SkProbe;

typedef struct {
    SkVec2 normal;  // out of the obstacle at the contact, of any length
    float distance; // of travel until contact; when it overlaps already, minus the depth
} SkThreat;

// Looks ahead by the body's radius and `horizon` seconds of travel.
static inline SkProbe sk_probe(SkVec2 position, SkVec2 velocity, SkVec2 heading, float radius,
                               float horizon) {
    return (SkProbe){position, sk_course(velocity, heading), radius,
                     radius + sk_length(velocity) * horizon};
}

static inline SkThreat sk_no_threat(SkProbe probe) {
    return (SkThreat){{0, 0}, probe.reach};
}

// `known`, or `other` if that is real and comes sooner.
static inline SkThreat sk_sooner(SkThreat known, bool real, SkThreat other) {
    const bool replace = real & (other.distance < known.distance);
    return (SkThreat){sk_either(replace, other.normal, known.normal),
                      replace ? other.distance : known.distance};
}

// Each of the next three gives the sooner of `known` and the threat from its obstacle.
static inline SkThreat sk_circle_threat(SkThreat known, SkProbe probe, SkCircle circle) {
    const SkVec2 offset = sk_sub(circle.centre, probe.position);
    const float ahead = sk_dot(probe.course, offset), aside = sk_cross(probe.course, offset);
    const float touching = circle.radius + probe.radius;
    const float half_chord2 = touching * touching - aside * aside;
    const float centres2 = sk_dot(offset, offset);
    const bool overlaps = centres2 < touching * touching;
    const float root = sqrtf(overlaps ? centres2 : sk_max(half_chord2, 0));
    const float distance = overlaps ? root - touching : ahead - root;
    const SkVec2 normal = sk_sub(sk_scale(probe.course, sk_max(distance, 0)), offset);
    return sk_sooner(known, overlaps | ((half_chord2 > 0) & (ahead > 0)),
                     (SkThreat){normal, distance});
}

static inline SkThreat sk_wall_threat(SkThreat known, SkProbe probe, SkWall wall) {
    const SkVec2 span = sk_sub(wall.to, wall.from), offset = sk_sub(probe.position, wall.from);
    const SkVec2 right = sk_with_length(sk_right_of(span), 1);
    const float side = sk_dot(offset, right);
    const SkVec2 normal = sk_scale(right, copysignf(1, side));
    const float approach = -sk_dot(probe.course, normal);
    const float gap = fabsf(side) - probe.radius,
                travel = sk_max(gap, 0) / sk_max(approach, SK_TINY);
    const float along = sk_dot(sk_add(offset, sk_scale(probe.course, travel)), span);
    const bool hits_face =
        ((approach > 0) | (gap < 0)) & (along >= 0) & (along < sk_dot(span, span));
    known = sk_sooner(known, hits_face, (SkThreat){normal, travel + sk_min(gap, 0)});
    known = sk_circle_threat(known, probe, (SkCircle){wall.from, 0});
    return sk_circle_threat(known, probe, (SkCircle){wall.to, 0});
}

// The walls are the sides between open and blocked cells, each one unit square. They hold only from
// the open side, so a body that is inside a blocked cell can leave it.
SkThreat sk_grid_threat(SkThreat known, SkProbe probe, const SkGrid *grid);

// A push of length up to 1. On a collision course it grows as the threat nears, and points sideways
// (to the right when head on) and out of the obstacle, which brakes a body that runs into a corner.
// A body that overlaps is pushed out whatever its course, or a goal behind a wall would draw it
// through bit by bit.
static inline SkVec2 sk_swerve(SkThreat threat, SkProbe probe) {
    const SkVec2 out = sk_with_length(threat.normal, 1);
    const float way = sk_cross(probe.course, out) < 0 ? -1.0f : 1.0f;
    const SkVec2 swerve = sk_add(out, sk_scale(sk_right_of(probe.course), way));
    const float urgency = (probe.reach - threat.distance) / sk_max(probe.reach, SK_TINY);
    const float depth = -4 * threat.distance / sk_max(probe.radius, SK_TINY);
    const bool closing = sk_dot(probe.course, out) < 0;
    return sk_with_length(sk_either(closing, swerve, out),
                          sk_clamp(closing ? urgency : depth, 0, 1));
}

// Any part may be empty.
typedef struct {
    const SkCircle *circles;
    const SkWall *walls;
    int circle_count, wall_count;
    const SkGrid *grid;
} SkObstacles;

// The swerve from the first of them.
SkVec2 sk_avoid_obstacles(SkProbe probe, const SkObstacles *obstacles);
