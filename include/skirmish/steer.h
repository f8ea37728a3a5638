// Steering, for one agent or a crowd, after Reynolds, "Steering Behaviors For Autonomous
// Characters", 1999. A behaviour gives a desired velocity, and sk_steer() changes the velocity
// toward it. Nothing branches, so loops over these functions vectorise.
#pragma once

#include <skirmish/math.h>

#ifdef __cplusplus
#pragma GCC system_header // the inline functions use C's compound literals
#endif

SK_BEGIN_API

// `condition ? yes : no`, in a form that vectorises.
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

// Full speed toward the target.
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

// Steering among other agents. Each neighbour adds a term, in a fixed order; `offset` is always the
// neighbour's position minus one's own. Nothing branches.

// Away from a neighbour within `radius`, with length radius / distance: 1 at the rim, and at most
// 1,000. Two agents on one spot part along `tie`, about unit length, which the other has reversed.
static inline SkVec2 sk_separation(SkVec2 offset, float radius, SkVec2 tie) {
    const float distance2 = sk_dot(offset, offset), closest = radius * 1e-3f;
    const bool touching = distance2 <= closest * closest;
    const float weight = radius / sk_max(distance2, SK_TINY);
    const SkVec2 push = sk_either(touching, sk_scale(tie, 1e3f), sk_scale(offset, -weight));
    return sk_either(distance2 < radius * radius, push, (SkVec2){0, 0});
}

// A point of each agent's own. One's own minus the other's is a `tie`.
static inline SkVec2 sk_tie_point(int agent) {
    return sk_jitter((uint32_t)agent * 0x9e3779b9U, 1); // an odd factor repeats no value
}

// Reynolds' unaligned collision avoidance: if the two will pass closer than `clearance` within
// `horizon` seconds, a push away from where the other will then be. Its length is up to 1, greater
// the sooner and the closer the pass. `closing` is one's own velocity minus the neighbour's. Head
// on, both go to their right if `hand` is 1, to their left if -1.
static inline SkVec2 sk_avoidance(SkVec2 offset, SkVec2 closing, float clearance, float horizon,
                                  float hand) {
    const float seconds = sk_dot(offset, closing) / sk_max(sk_dot(closing, closing), SK_TINY);
    const SkVec2 gap = sk_sub(sk_scale(closing, seconds), offset);
    const float miss = sk_length(gap);
    const SkVec2 away =
        sk_either(miss > clearance * 1e-3f, gap, sk_scale(sk_right_of(closing), hand));
    const float soon = sk_max(1 - seconds / sk_max(horizon, SK_TINY), 0);
    const float close = sk_max(1 - miss / sk_max(clearance, SK_TINY), 0);
    return sk_with_length(away, seconds > 0 ? soon * close : 0);
}

// The cosine of half a cone's opening. All round is well below -1, so that rounding hides nobody.
static inline float sk_view(float degrees) {
    return degrees < 360 ? sk_heading(degrees / 2).x : -2;
}

// Whether `offset` is in the cone of sk_view() around the unit vector `course`.
static inline bool sk_in_view(SkVec2 offset, SkVec2 course, float view) {
    const float ahead = sk_dot(offset, course);
    return ahead * fabsf(ahead) >= view * fabsf(view) * sk_dot(offset, offset);
}

// Sums over the neighbours that a boid perceives. A zeroed one has none.
typedef struct {
    SkVec2 separation, offset, velocity;
    float count;
} SkFlockSums;

typedef struct {
    float separation, alignment, cohesion;
} SkFlockWeights;

// sum + term if it counts, else sum.
static inline SkVec2 sk_add_if(SkVec2 sum, bool counts, SkVec2 term) {
    return sk_add(sum, sk_either(counts, term, (SkVec2){0, 0}));
}

// The way from one's own velocity to the neighbours' mean velocity.
static inline SkVec2 sk_alignment(SkFlockSums sums, SkVec2 velocity) {
    const SkVec2 excess = sk_sub(sums.velocity, sk_scale(velocity, sums.count));
    return sk_scale(excess, 1 / sk_max(sums.count, 1));
}

// The way to the neighbours' centre.
static inline SkVec2 sk_cohesion(SkFlockSums sums) {
    return sk_scale(sums.offset, 1 / sk_max(sums.count, 1));
}

// The three rules, each normalised and then weighted, bend the present course, which has weight 1.
static inline SkVec2 sk_flock(SkFlockSums sums, SkFlockWeights weights, SkVec2 velocity,
                              SkVec2 heading, float speed) {
    const SkVec2 apart = sk_with_length(sums.separation, weights.separation);
    const SkVec2 along = sk_with_length(sk_alignment(sums, velocity), weights.alignment);
    const SkVec2 together = sk_with_length(sk_cohesion(sums), weights.cohesion);
    return sk_with_length(sk_add(heading, sk_add(apart, sk_add(along, together))), speed);
}

// Obstacle avoidance and containment. A body is swept ahead along its course; the first thing that
// it would touch is the threat, and it swerves from that.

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

// The threat to begin a sweep with: nothing within reach.
static inline SkThreat sk_no_threat(SkProbe probe) {
    return (SkThreat){{0, 0}, probe.reach};
}

// `known`, or `other` if that is real and comes sooner.
static inline SkThreat sk_sooner(SkThreat known, bool real, SkThreat other) {
    const bool replace = real & (other.distance < known.distance);
    return (SkThreat){sk_either(replace, other.normal, known.normal),
                      replace ? other.distance : known.distance};
}

// The sooner of `known` and the threat from the circle.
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

// The sooner of `known` and the threat from the wall.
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

// The same for a grid, whose walls are the sides between open and blocked cells, each one unit
// square. They hold only from the open side, so a body that is inside a blocked cell can leave it.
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

// Path following: staying within a radius of a line of points, and moving along it.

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

// Following a leader.

typedef enum {
    SK_FORMATION_COLUMN, // one behind another
    SK_FORMATION_LINE,   // abreast, right and left in turn
    SK_FORMATION_WEDGE,  // a V with the leader at its tip
    SK_FORMATION_BLOCK,  // ranks of three behind the leader
    SK_FORMATION_COUNT
} SkFormation;

// The place of follower number `rank`, from 0, in the leader's frame (x ahead, y to the right), in
// units of the spacing.
static inline SkVec2 sk_formation_offset(SkFormation formation, int rank) {
    const int pair = rank / 2 + 1, row = rank / 3 + 1, file = (rank + 1) % 3 - 1;
    const int side = pair * (1 - 2 * (rank % 2));
    // Factors of 0 or 1 pick the formation, as gcc vectorises no chain of choices.
    const int column = formation == SK_FORMATION_COLUMN, line = formation == SK_FORMATION_LINE;
    const int wedge = formation == SK_FORMATION_WEDGE, block = formation == SK_FORMATION_BLOCK;
    const int behind = column * (rank + 1) + wedge * pair + block * row;
    return (SkVec2){(float)-behind, (float)((line + wedge) * side + block * file)};
}

// The place of follower number `rank` in the world.
static inline SkVec2 sk_formation_slot(SkFormation formation, int rank, float spacing,
                                       SkVec2 leader, SkVec2 leader_heading) {
    const SkVec2 offset = sk_scale(sk_formation_offset(formation, rank), spacing);
    return sk_add(leader, sk_rotate(offset, leader_heading));
}

// Arrives at a slot that moves with the leader, and so does not lag behind it.
static inline SkVec2 sk_keep_slot(SkVec2 position, SkVec2 slot, SkVec2 leader_velocity, float speed,
                                  float slowing_radius) {
    const SkVec2 closing = sk_arrive(position, slot, 2 * speed, 2 * slowing_radius);
    return sk_truncate(sk_add(leader_velocity, closing), speed);
}

// A sidestep, of length up to 1, for a follower in the leader's way: the strip `length` ahead of it
// and `half_width` to each side.
static inline SkVec2 sk_make_way(SkVec2 position, SkVec2 leader, SkVec2 leader_heading,
                                 float length, float half_width) {
    const SkVec2 offset = sk_sub(position, leader);
    const float ahead = sk_dot(leader_heading, offset), aside = sk_cross(leader_heading, offset);
    const float depth = sk_max(1 - fabsf(aside) / sk_max(half_width, SK_TINY), 0);
    const float push = sk_min(ahead, length - ahead) > 0 ? depth : 0;
    return sk_scale(sk_right_of(leader_heading), aside < 0 ? -push : push);
}

typedef struct {
    SkVec2 position, velocity, heading;
    SkFormation formation;
    float spacing, slowing_radius;
} SkLeader;

// Keeps the slot, and steps out of the leader's way.
static inline SkVec2 sk_follow_leader(SkLeader leader, int rank, SkVec2 position, float speed) {
    const SkVec2 slot =
        sk_formation_slot(leader.formation, rank, leader.spacing, leader.position, leader.heading);
    const SkVec2 keep = sk_keep_slot(position, slot, leader.velocity, speed, leader.slowing_radius);
    const SkVec2 aside =
        sk_make_way(position, leader.position, leader.heading, 4 * leader.spacing, leader.spacing);
    return sk_truncate(sk_add(keep, sk_scale(aside, 2 * speed)), speed);
}

// Combining behaviours. A term is a desired velocity, or a push times the agent's speed.

typedef enum {
    SK_BLEND_WEIGHTS,  // the weighted sum
    SK_BLEND_PRIORITY, // in order, each takes what it needs of the speed that is left
    SK_BLEND_FIRST     // the first that is not zero
} SkBlendRule;

// A zeroed one has no terms.
typedef struct {
    SkVec2 sum;
    float spent;
} SkBlend;

// The blend with one more term.
static inline SkBlend sk_blend_add(SkBlend blend, SkBlendRule rule, SkVec2 term, float weight,
                                   float speed) {
    const SkVec2 asked = sk_scale(term, weight);
    const float length = sk_length(asked);
    const float left = rule == SK_BLEND_PRIORITY                   ? sk_max(speed - blend.spent, 0)
                       : rule == SK_BLEND_FIRST && blend.spent > 0 ? 0
                                                                   : length;
    const float granted = sk_min(length, left);
    return (SkBlend){sk_add(blend.sum, sk_scale(asked, granted / sk_max(length, SK_TINY))),
                     blend.spent + granted};
}

// The desired velocity: the blend, limited to `speed`.
static inline SkVec2 sk_blended(SkBlend blend, float speed) {
    return sk_truncate(blend.sum, speed);
}

// Many agents, as one array for each quantity.

typedef struct {
    float *x, *y;
} SkVec2s;

// The vector at an index.
static inline SkVec2 sk_get(SkVec2s vectors, int at) {
    return (SkVec2){vectors.x[at], vectors.y[at]};
}

// Sets the vector at an index.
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
    struct SkSortedCrowd *sorted;
} SkNeighbourhood;

// `count` zero vectors.
SkVec2s sk_vec2s_make(SkArena *arena, int count);
// All at rest on the origin, heading along x.
SkCrowd sk_crowd_make(SkArena *arena, int count, float speed, float acceleration);
// For crowds of up to `capacity` agents.
SkNeighbourhood sk_neighbourhood_make(SkArena *arena, int capacity);
// Sorts the crowd for queries of about `radius`. Do it again once the crowd has moved.
void sk_neighbourhood_sort(SkNeighbourhood *near, const SkCrowd *crowd, float radius);

// The behaviours for a whole crowd at once. Each loops over the single-agent function of the same
// name, and gives the same bits as that on every instruction set. Nothing is allocated.
//
//     const SkCrowdSteering *batch = sk_batch(sk_isa());
//     batch->seek(&crowd, targets, desired);
//     batch->move(&crowd, desired, 1.0f / 60);
//
// Every array has one entry an agent. `out` shares no memory with another argument.

// Each agent's quarry or threat.
typedef struct {
    SkVec2s position, velocity;
    float horizon; // seconds: the longest prediction
} SkMovers;

typedef struct {
    SkVec2s spot;   // state, zero at the start
    float jitter;   // the spot's greatest displacement a step, along each axis
    float strength; // 0 to 1
} SkWandering;

typedef struct {
    float separation, perception; // radii: for separation, and for the other two rules
    float view_angle;             // degrees, the whole opening; 360 sees all round
    SkFlockWeights weights;
} SkFlocking;

typedef struct {
    float range;     // neighbours farther off are ignored
    float clearance; // between centres
    float horizon;   // seconds
} SkAvoiding;

typedef struct {
    SkVec2s term;
    float weight;
} SkTerms;

typedef struct {
    // These write desired velocities.
    void (*seek)(const SkCrowd *crowd, SkVec2s targets, SkVec2s out);
    void (*flee)(const SkCrowd *crowd, SkVec2s threats, SkVec2s out);
    void (*arrive)(const SkCrowd *crowd, SkVec2s targets, float slowing_radius, SkVec2s out);
    void (*arrive_braking)(const SkCrowd *crowd, SkVec2s targets, float seconds, SkVec2s out);
    void (*pursue)(const SkCrowd *crowd, SkMovers quarries, SkVec2s out);
    void (*evade)(const SkCrowd *crowd, SkMovers threats, SkVec2s out);
    // Draws one number an agent, in order.
    void (*wander)(const SkCrowd *crowd, SkWandering wandering, SkPcg *pcg, SkVec2s out);
    void (*orbit)(const SkCrowd *crowd, SkVec2s centres, float radius, float way, SkVec2s out);
    // An agent's rank is its index.
    void (*follow_leader)(const SkCrowd *crowd, SkLeader leader, SkVec2s out);
    void (*follow_corridor)(const SkCrowd *crowd, const SkCorridor *corridor, int32_t *legs,
                            SkVec2s out);
    // Separation, alignment or cohesion alone is this with the other weights at zero.
    void (*flock)(const SkCrowd *crowd, const SkNeighbourhood *near, SkFlocking flocking,
                  SkVec2s out);

    // These write pushes times the agent's speed, zero where nothing is in the way.
    void (*avoid_agents)(const SkCrowd *crowd, const SkNeighbourhood *near, SkAvoiding avoiding,
                         SkVec2s out);
    void (*avoid_obstacles)(const SkCrowd *crowd, const SkObstacles *obstacles, float radius,
                            float horizon, SkVec2s out);

    void (*blend)(const SkCrowd *crowd, SkBlendRule rule, const SkTerms *terms, int count,
                  SkVec2s out);

    // These change the crowd: its headings, by at most `turn`; its velocities and positions.
    void (*face)(const SkCrowd *crowd, SkVec2s targets, SkVec2 turn);
    void (*face_motion)(const SkCrowd *crowd, SkVec2 turn);
    void (*move)(const SkCrowd *crowd, SkVec2s desired, float seconds);
} SkCrowdSteering;

// The loops for an instruction set that the processor has.
const SkCrowdSteering *sk_batch(SkIsa isa);

SK_END_API
