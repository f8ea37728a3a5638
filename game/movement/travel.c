#include "game/movement/travel.h"

enum {
    CHECK_EVERY_TICKS = 4, // while something is in its way
    REPLAN_AFTER_TICKS = 8,
    SETTLE_AFTER_TICKS = 12,
    DETOUR_AFTER_TICKS = 20,
    SHORTEST_DETOUR_TICKS = 8,
    DETOUR_SPREAD_TICKS = 24
};

// A goal that moves further than this in a tick is another goal.
#define GOAL_JUMP 1.5f
// A moving goal is planned for again when it has drifted by this share of its distance.
#define DRIFT_SHARE 0.25f
#define LEAST_DRIFT 0.5f
// How far a body may swing wide of a corner, in metres.
#define CORNER_SWING 0.25f
#define FULL_LAP 6.2832f // radians

static int size_of(const SkActor *actor) {
    return sk_body_size(SK_STAT(actor->percept.self, radius));
}

static SkWays *ways_of(const SkActor *actor) {
    return sk_route_cache_ways(actor->route_cache, sk_terrain(&actor->percept), size_of(actor),
                               actor->role->pathfinder);
}

static SkCell node_at(const SkActor *actor, const SkWays *ways, SkVec2 at) {
    return sk_cell_at(&ways->fit, sk_node_space(at, ways->size), sk_mirrored(&actor->percept));
}

// A round body can stand where its square doesn't fit. False if that fits nowhere.
static bool own_node(const SkActor *actor, const SkWays *ways, SkCell *node) {
    *node = node_at(actor, ways, sk_here(actor));
    return sk_grid_open(&ways->fit, node->x, node->y) ||
           sk_nearest_open(&ways->fit, sk_node_space(sk_here(actor), ways->size),
                           sk_mirrored(&actor->percept), node);
}

// The braking distance of the speed at which it may pass its aim, given the corners to come.
static float corner_slack(const SkPathProgress *trip, SkVec2 from, int size) {
    const SkRoute *route = &trip->route;
    float slack = 0;
    for (int index = route->count - 2; index >= trip->next; index--) {
        const SkVec2 corner = sk_node_centre(route->points[index], size);
        const SkVec2 in = sk_sub(
            corner, index == trip->next ? from : sk_node_centre(route->points[index - 1], size));
        const SkVec2 out = sk_sub(sk_node_centre(route->points[index + 1], size), corner);
        const float length = sk_length(out);
        const float bend = 1 - sk_dot(in, out) / sk_max(sk_length(in) * length, SK_TINY);
        slack = sk_min(slack + length, CORNER_SWING / sk_max(bend, 1e-6f));
    }
    return slack;
}

// `from` has an open line to that point of the route.
static void aim_at(SkActor *actor, SkCell from, int index) {
    SkPathProgress *trip = &actor->ai_state->trip;
    const SkBody self = actor->percept.self;
    const int size = size_of(actor);
    trip->next = (uint8_t)index;
    trip->last_leg = index == trip->route.count - 1 && trip->route.end != SK_ROUTE_CUT;
    trip->aim = sk_node_centre(trip->route.points[index], size);
    trip->leg = sk_with_length(sk_sub(trip->aim, sk_node_centre(from, size)), 1);
    // A nimble body stops within the slack of the sharpest corner, so none slows it.
    trip->nimble = SK_STAT(self, speed) * SK_STAT(self, speed) <=
                   2 * CORNER_SWING * SK_STAT(self, acceleration);
    trip->slack = trip->nimble ? SK_NO_BRAKING : corner_slack(trip, sk_here(actor), size);
}

static void plan(SkActor *actor, SkVec2 goal) {
    SkPathProgress *trip = &actor->ai_state->trip;
    SkWays *ways = ways_of(actor);
    SkCell from;
    trip->watched_doors = SK_ALL_DOORS;
    if (own_node(actor, ways, &from)) {
        trip->route =
            *sk_route_cache_route(actor->route_cache, ways, from, node_at(actor, ways, goal),
                                  sk_mirrored(&actor->percept), &trip->watched_doors);
    } else {
        trip->route = (SkRoute){.points = {from}, .count = 1, .end = SK_ROUTE_SHORT};
    }
    // A goal by a wall has no node of its own, yet the body can walk up to it. One off the map was
    // given the nearest node, however far that is.
    const SkVec2 end = sk_node_centre(trip->route.points[trip->route.count - 1], ways->size);
    if (trip->route.end != SK_ROUTE_CUT) {
        trip->route.end =
            sk_distance(end, goal) <= (float)ways->size ? SK_ROUTE_WHOLE : SK_ROUTE_SHORT;
    }
    trip->planned = true;
    trip->settled = false;
    trip->to_beat = INFINITY;
    trip->lap = 0;
    trip->planned_goal = goal;
    trip->doors = ways->doors;
    aim_at(actor, from, 0);
}

static inline bool still_serves(const SkActor *actor, SkVec2 goal) {
    const SkPathProgress *trip = &actor->ai_state->trip;
    if (!trip->planned ||
        (trip->doors ^ sk_terrain(&actor->percept)->doors) & trip->watched_doors) {
        return false;
    }
    const float drift2 = sk_distance2(goal, trip->planned_goal);
    return drift2 <= LEAST_DRIFT * LEAST_DRIFT ||
           (drift2 <= DRIFT_SHARE * DRIFT_SHARE * sk_distance2(sk_here(actor), goal) &&
            sk_distance2(goal, trip->last_goal) <= GOAL_JUMP * GOAL_JUMP);
}

float sk_crowd_radius(const SkActor *actor) {
    const float radius = SK_STAT(actor->percept.self, radius);
    return (float)size_of(actor) +
           radius * (1 + 1.3f * sqrtf((float)sk_squad_strength(&actor->percept) - 1));
}

// How far from its goal it may be and count as there. A whole lap round the goal shows that those
// on it take more room than its own squad would.
static float settling_radius(const SkActor *actor) {
    const SkPathProgress *trip = &actor->ai_state->trip;
    const float lapped = fabsf(trip->lap) >= FULL_LAP ? 2 * trip->to_beat : 0;
    return sk_max(sk_crowd_radius(actor), lapped);
}

static SkVec2 final_aim(const SkPathProgress *trip, SkVec2 goal) {
    return trip->route.end == SK_ROUTE_WHOLE ? goal : trip->aim;
}

// Walks off to one side for a while, which eases the jam and often finds another way.
static void begin_detour(SkActor *actor) {
    SkPathProgress *trip = &actor->ai_state->trip;
    const SkVec2 ahead = sk_with_length(sk_sub(trip->aim, sk_here(actor)), 1);
    const SkVec2 turn = {-0.28f, sk_pcg_below(&actor->ai_state->action_rng, 2) ? 0.96f : -0.96f};
    trip->leg = sk_rotate(ahead, turn);
    trip->planned = false;
    trip->detour_until = sk_now(&actor->percept) + SHORTEST_DETOUR_TICKS +
                         (int32_t)sk_pcg_below(&actor->ai_state->action_rng, DETOUR_SPREAD_TICKS);
}

// A body that was jostled may have lost its line to the aim, or gained one to the point after.
static void check_line(SkActor *actor, SkVec2 goal) {
    SkPathProgress *trip = &actor->ai_state->trip;
    const SkWays *ways = ways_of(actor);
    const SkRoute *route = &trip->route;
    SkCell node;
    trip->next_check = sk_now(&actor->percept) + CHECK_EVERY_TICKS;
    if (!own_node(actor, ways, &node)) {
        return;
    }
    const bool stalled = sk_stalled_ticks(&actor->percept) >= REPLAN_AFTER_TICKS;
    const bool strayed = stalled && sk_distance2(goal, trip->planned_goal) > 0;
    if (trip->next + 1 < route->count &&
        sk_line_open(&ways->fit, SK_BODY, node, route->points[trip->next + 1])) {
        aim_at(actor, node, trip->next + 1);
    } else if (strayed || !sk_line_open(&ways->fit, SK_BODY, node, route->points[trip->next])) {
        plan(actor, goal);
    }
    if (trip->last_leg && sk_stalled_ticks(&actor->percept) >= SETTLE_AFTER_TICKS &&
        sk_distance(sk_here(actor), final_aim(trip, goal)) <= sk_crowd_radius(actor)) {
        trip->settled = true;
    }
    if (sk_stalled_ticks(&actor->percept) >= DETOUR_AFTER_TICKS &&
        sk_pcg_below(&actor->ai_state->action_rng, 2)) {
        begin_detour(actor);
    }
}

static inline bool has_passed_aim(const SkActor *actor) {
    const SkPathProgress *trip = &actor->ai_state->trip;
    const SkVec2 to_aim = sk_sub(trip->aim, sk_here(actor));
    const float near = sk_min(SK_STAT(actor->percept.self, speed) * SK_TICK_SECONDS, 0.5f);
    return !trip->last_leg &&
           (sk_dot(to_aim, to_aim) <= near * near || sk_dot(to_aim, trip->leg) <= 0);
}

// A body that swings wide of corners steers back onto the line of its leg, and not straight for the
// aim, which may now be behind a wall. It closes in the more gently the faster it goes.
static SkVec2 back_to_line(const SkActor *actor, SkVec2 go) {
    const SkBody self = actor->percept.self;
    const SkVec2 leg = actor->ai_state->trip.leg;
    const float ahead = 0.7f + sk_length(sk_velocity(self)) / sqrtf(SK_STAT(self, acceleration));
    const float beyond = sk_max(sk_dot(go, leg) - ahead, 0);
    return sk_with_length(sk_sub(go, sk_scale(leg, beyond)), sk_length(go));
}

static inline void head_for(SkActor *actor, SkVec2 point, float slack) {
    const SkVec2 go = sk_sub(point, sk_here(actor));
    sk_order_move(actor, actor->ai_state->trip.nimble ? go : back_to_line(actor, go), slack);
}

// Where others stand on its goal, a body that steps round them circles without ever stalling. So it
// also settles once it has long been turned aside and has come no nearer.
static inline void note_circling(SkActor *actor, SkVec2 to_aim) {
    SkPathProgress *trip = &actor->ai_state->trip;
    const SkBody self = actor->percept.self;
    const SkVec2 wanted = {SK_FIELD(self, want_x), SK_FIELD(self, want_y)};
    const float distance = sk_length(to_aim);
    if (distance < trip->to_beat) {
        trip->to_beat = distance - sqrtf(SK_FIELD(self, derived.progress2)) / 3;
        trip->turned_aside = 0;
        trip->lap = 0;
    } else if (sk_dot(wanted, to_aim) < fabsf(sk_cross(wanted, to_aim))) {
        trip->lap += sk_cross(to_aim, sk_velocity(self)) * SK_TICK_SECONDS /
                     sk_max(distance * distance, SK_TINY);
        trip->settled |=
            ++trip->turned_aside >= SETTLE_AFTER_TICKS && distance <= settling_radius(actor);
    }
}

static inline void head_on(SkActor *actor, SkVec2 goal, float short_by) {
    SkPathProgress *trip = &actor->ai_state->trip;
    trip->last_goal = goal;
    trip->followed_until = sk_now(&actor->percept) + 1;
    if (!trip->last_leg) {
        head_for(actor, trip->aim, trip->slack);
        return;
    }
    const SkVec2 to_aim = sk_sub(final_aim(trip, goal), sk_here(actor));
    if (trip->route.end == SK_ROUTE_WHOLE) {
        head_for(actor, goal, -short_by);
    } else if (!trip->settled || sk_length(to_aim) > settling_radius(actor)) {
        trip->settled = sk_dot(to_aim, to_aim) <= CORNER_SWING * CORNER_SWING;
        head_for(actor, trip->aim, 0);
    }
    note_circling(actor, to_aim);
}

static inline bool is_check_due(const SkActor *actor) {
    return sk_bumped(&actor->percept) &&
           sk_now(&actor->percept) >= actor->ai_state->trip.next_check;
}

static __attribute__((noinline)) void revise(SkActor *actor, SkVec2 goal, float short_by) {
    SkPathProgress *trip = &actor->ai_state->trip;
    if (still_serves(actor, goal) && is_check_due(actor)) {
        check_line(actor, goal);
    } else if (!still_serves(actor, goal) && sk_now(&actor->percept) >= trip->detour_until) {
        plan(actor, goal);
    }
    if (!trip->planned) {
        sk_order_move(actor, sk_open_way(actor, trip->leg), SK_NO_BRAKING);
        return;
    }
    if (has_passed_aim(actor) && trip->next + 1 < trip->route.count) {
        aim_at(actor, trip->route.points[trip->next], trip->next + 1);
    } else if (has_passed_aim(actor)) {
        plan(actor, goal);
    }
    head_on(actor, goal, short_by);
}

void sk_travel(SkActor *actor, SkVec2 goal, float short_by) {
    if (still_serves(actor, goal) && !is_check_due(actor) && !has_passed_aim(actor)) {
        head_on(actor, goal, short_by);
    } else {
        revise(actor, goal, short_by);
    }
}

SkStatus sk_travel_status(const SkActor *actor, SkVec2 goal, float near) {
    const SkPathProgress *trip = &actor->ai_state->trip;
    if (sk_distance2(sk_here(actor), goal) <= near * near) {
        return SK_SUCCESS;
    }
    if (!trip->settled || !still_serves(actor, goal) ||
        sk_distance(sk_here(actor), final_aim(trip, goal)) > settling_radius(actor)) {
        return SK_RUNNING;
    }
    return trip->route.end == SK_ROUTE_WHOLE ? SK_SUCCESS : SK_FAILURE;
}
