// Path following: plans a route, steers along it, replans, and copes with jams and crowded goals.
#include "game/movement/travel.h"

#include "game/movement/nodes.h"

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

// The braking distance of the speed at which it may pass its waypoint, given the corners to come.
static float corner_overshoot(const SkPathProgress *path, SkVec2 from, int size) {
    const SkRoute *route = &path->route;
    float overshoot = 0;
    for (int index = route->count - 2; index >= path->next; index--) {
        const SkVec2 corner = sk_node_centre(route->points[index], size);
        const SkVec2 in = sk_sub(
            corner, index == path->next ? from : sk_node_centre(route->points[index - 1], size));
        const SkVec2 out = sk_sub(sk_node_centre(route->points[index + 1], size), corner);
        const float length = sk_length(out);
        const float bend = 1 - sk_dot(in, out) / sk_max(sk_length(in) * length, SK_TINY);
        overshoot = sk_min(overshoot + length, CORNER_SWING / sk_max(bend, 1e-6f));
    }
    return overshoot;
}

// `from` has an open line to that point of the route.
static void set_waypoint(SkController *controller, SkCell from, int index) {
    SkPathProgress *path = &controller->ai_state->path;
    const SkBody self = controller->percept.self;
    const int size = sk_own_size(controller);
    path->next = (uint8_t)index;
    path->last_leg = index == path->route.count - 1 && path->route.end != SK_ROUTE_TRUNCATED;
    path->waypoint = sk_node_centre(path->route.points[index], size);
    path->leg = sk_with_length(sk_sub(path->waypoint, sk_node_centre(from, size)), 1);
    // An agile body can stop within the swing of the sharpest corner, so no corner slows it.
    path->agile = SK_STAT(self, speed) * SK_STAT(self, speed) <=
                  2 * CORNER_SWING * SK_STAT(self, acceleration);
    path->overshoot =
        path->agile ? SK_NO_BRAKING : corner_overshoot(path, sk_here(controller), size);
}

static void find_route(SkController *controller, SkNavLayer *layer, SkCell from, SkCell to) {
    SkPathProgress *path = &controller->ai_state->path;
    const bool mirrored = sk_mirrored(&controller->percept);
    const SkCell target =
        sk_trunk_target(&path->trunk, controller->route_cache, layer, from, to, mirrored);
    path->route = *sk_route_cache_route(controller->route_cache, layer, from, target, mirrored,
                                        &path->watched_doors);
    if (!sk_same_cell(target, to)) {
        path->route.end = SK_ROUTE_TRUNCATED;
    }
}

static void plan(SkController *controller, SkVec2 goal) {
    SkPathProgress *path = &controller->ai_state->path;
    SkNavLayer *layer = sk_own_layer(controller);
    SkCell from;
    path->watched_doors = SK_ALL_DOORS;
    if (path->doors != layer->doors) {
        path->trunk = (SkTrunkProgress){0};
    }
    if (sk_nearest_node(controller, layer, sk_here(controller), &from)) {
        find_route(controller, layer, from, sk_node_at(controller, layer, goal));
    } else {
        path->route = (SkRoute){.points = {from}, .count = 1, .end = SK_ROUTE_PARTIAL};
    }
    // A goal by a wall has no node of its own, yet the body can walk up to it. One off the map was
    // given the nearest node, however far that is.
    const SkVec2 end = sk_node_centre(path->route.points[path->route.count - 1], layer->size);
    if (path->route.end != SK_ROUTE_TRUNCATED) {
        path->route.end =
            sk_distance(end, goal) <= (float)layer->size ? SK_ROUTE_COMPLETE : SK_ROUTE_PARTIAL;
    }
    path->planned = true;
    path->settled_within = 0;
    path->best_distance = INFINITY;
    path->circled_angle = 0;
    path->planned_goal = goal;
    path->doors = layer->doors;
    set_waypoint(controller, from, 0);
}

static inline bool route_is_valid(const SkController *controller, SkVec2 goal) {
    const SkPathProgress *path = &controller->ai_state->path;
    if (!path->planned ||
        (path->doors ^ sk_terrain(&controller->percept)->doors) & path->watched_doors) {
        return false;
    }
    const float drift2 = sk_distance2(goal, path->planned_goal);
    return drift2 <= LEAST_DRIFT * LEAST_DRIFT ||
           (drift2 <= DRIFT_SHARE * DRIFT_SHARE * sk_distance2(sk_here(controller), goal) &&
            sk_distance2(goal, path->last_goal) <= GOAL_JUMP * GOAL_JUMP);
}

// The radius of a close crowd of itself and so many others.
static float crowd_radius(const SkController *controller, int others) {
    const float radius = SK_STAT(controller->percept.self, radius);
    return (float)sk_own_size(controller) + radius * (1 + 1.3f * sqrtf((float)others));
}

static float squad_radius(const SkController *controller) {
    return crowd_radius(controller, (int)sk_living_squad_size(&controller->percept) - 1);
}

bool sk_in_crowd_at(const SkController *controller, SkVec2 goal) {
    const float distance = sk_distance(sk_here(controller), goal);
    const float through_neighbours = distance + 2 * SK_STAT(controller->percept.self, radius);
    // The first two tests only save counting.
    return distance <= crowd_radius(controller, 0) ||
           (distance <= squad_radius(controller) &&
            distance <= crowd_radius(controller, sk_crowd_size(&controller->percept, goal,
                                                               through_neighbours)));
}

// A whole lap round the goal shows that others stand on it, whoever they are.
static bool has_lapped(const SkPathProgress *path, float distance) {
    return fabsf(path->circled_angle) >= FULL_LAP && distance <= 2 * path->best_distance;
}

// For a body that gets no nearer: whether that is because others take up the goal.
static bool may_settle(const SkController *controller, SkVec2 goal) {
    return has_lapped(&controller->ai_state->path, sk_distance(sk_here(controller), goal)) ||
           sk_goal_is_occupied(&controller->percept, goal, 0) || sk_in_crowd_at(controller, goal);
}

static void settle(SkController *controller, SkVec2 goal) {
    controller->ai_state->path.settled_within =
        sk_distance(sk_here(controller), goal) + crowd_radius(controller, 0);
}

static bool is_settled(const SkController *controller, SkVec2 goal) {
    const float within = controller->ai_state->path.settled_within;
    return sk_distance2(sk_here(controller), goal) < within * within;
}

static SkVec2 destination(const SkPathProgress *path, SkVec2 goal) {
    return path->route.end == SK_ROUTE_COMPLETE ? goal : path->waypoint;
}

// Walks off to one side for a while, which eases the jam and often finds another way.
static void begin_detour(SkController *controller) {
    SkPathProgress *path = &controller->ai_state->path;
    const SkVec2 ahead = sk_with_length(sk_sub(path->waypoint, sk_here(controller)), 1);
    const SkVec2 turn = {-0.28f,
                         sk_pcg_below(&controller->ai_state->action_rng, 2) ? 0.96f : -0.96f};
    path->leg = sk_rotate(ahead, turn);
    path->planned = false;
    path->detour_until =
        sk_now(&controller->percept) + SHORTEST_DETOUR_TICKS +
        (int32_t)sk_pcg_below(&controller->ai_state->action_rng, DETOUR_SPREAD_TICKS);
}

// A body that was pushed may have lost its line to the waypoint, or gained one to the next.
static void check_line(SkController *controller, SkVec2 goal) {
    SkPathProgress *path = &controller->ai_state->path;
    SkNavLayer *layer = sk_own_layer(controller);
    const SkRoute *route = &path->route;
    SkCell node;
    path->next_check = sk_now(&controller->percept) + CHECK_EVERY_TICKS;
    if (!sk_nearest_node(controller, layer, sk_here(controller), &node)) {
        return;
    }
    const bool stalled = sk_stalled_ticks(&controller->percept) >= REPLAN_AFTER_TICKS;
    const bool strayed = stalled && sk_distance2(goal, path->planned_goal) > 0;
    if (path->next + 1 < route->count &&
        sk_line_open(&layer->walkable, SK_BODY, node, route->points[path->next + 1])) {
        set_waypoint(controller, node, path->next + 1);
    } else if (strayed ||
               !sk_line_open(&layer->walkable, SK_BODY, node, route->points[path->next])) {
        plan(controller, goal);
    }
    if (path->last_leg && sk_stalled_ticks(&controller->percept) >= SETTLE_AFTER_TICKS &&
        may_settle(controller, destination(path, goal))) {
        settle(controller, destination(path, goal));
    }
    if (sk_stalled_ticks(&controller->percept) >= DETOUR_AFTER_TICKS &&
        sk_pcg_below(&controller->ai_state->action_rng, 2)) {
        begin_detour(controller);
    }
}

static inline bool has_passed_waypoint(const SkController *controller) {
    const SkPathProgress *path = &controller->ai_state->path;
    const SkVec2 to_waypoint = sk_sub(path->waypoint, sk_here(controller));
    const float near = sk_min(SK_STAT(controller->percept.self, speed) * SK_TICK_SECONDS, 0.5f);
    return !path->last_leg &&
           (sk_dot(to_waypoint, to_waypoint) <= near * near || sk_dot(to_waypoint, path->leg) <= 0);
}

// A body that swings wide of a corner steers back onto its leg, and not straight for the waypoint,
// which may now be behind a wall. The faster it goes, the more gently it closes in.
static SkVec2 back_to_line(const SkController *controller, SkVec2 to_target) {
    const SkBody self = controller->percept.self;
    const SkVec2 leg = controller->ai_state->path.leg;
    const float ahead = 0.7f + sk_length(sk_velocity(self)) / sqrtf(SK_STAT(self, acceleration));
    const float beyond = sk_max(sk_dot(to_target, leg) - ahead, 0);
    return sk_with_length(sk_sub(to_target, sk_scale(leg, beyond)), sk_length(to_target));
}

static inline void head_for(SkController *controller, SkVec2 point, float overshoot) {
    const SkVec2 to_target = sk_sub(point, sk_here(controller));
    sk_order_move(controller,
                  controller->ai_state->path.agile ? to_target
                                                   : back_to_line(controller, to_target),
                  overshoot);
}

// Where others stand on its goal, a body that steps round them circles without ever stalling. So it
// also settles once it has long been turned aside and has come no nearer.
static inline void note_circling(SkController *controller, SkVec2 to_waypoint) {
    SkPathProgress *path = &controller->ai_state->path;
    const SkBody self = controller->percept.self;
    const SkVec2 wanted = {SK_FIELD(self, want_x), SK_FIELD(self, want_y)};
    const float distance = sk_length(to_waypoint);
    if (distance < path->best_distance) {
        path->best_distance = distance - sqrtf(SK_FIELD(self, derived.progress2)) / 3;
        path->deflected_ticks = 0;
        path->circled_angle = 0;
    } else if (sk_dot(wanted, to_waypoint) < fabsf(sk_cross(wanted, to_waypoint))) {
        path->circled_angle += sk_cross(to_waypoint, sk_velocity(self)) * SK_TICK_SECONDS /
                               sk_max(distance * distance, SK_TINY);
        const SkVec2 goal = destination(path, path->last_goal);
        if (++path->deflected_ticks >= SETTLE_AFTER_TICKS &&
            path->deflected_ticks % CHECK_EVERY_TICKS == 0 && !is_settled(controller, goal) &&
            may_settle(controller, goal)) {
            settle(controller, goal);
        }
    }
}

static inline void follow_route(SkController *controller, SkVec2 goal, float short_by) {
    SkPathProgress *path = &controller->ai_state->path;
    path->last_goal = goal;
    path->followed_until = sk_now(&controller->percept) + 1;
    if (!path->last_leg) {
        head_for(controller, path->waypoint, path->overshoot);
        return;
    }
    const SkVec2 to_waypoint = sk_sub(destination(path, goal), sk_here(controller));
    if (path->route.end == SK_ROUTE_COMPLETE) {
        head_for(controller, goal, -short_by);
    } else if (!is_settled(controller, path->waypoint)) {
        if (sk_dot(to_waypoint, to_waypoint) <= CORNER_SWING * CORNER_SWING) {
            settle(controller, path->waypoint);
        }
        head_for(controller, path->waypoint, 0);
    }
    note_circling(controller, to_waypoint);
}

static inline bool is_check_due(const SkController *controller) {
    return sk_bumped(&controller->percept) &&
           sk_now(&controller->percept) >= controller->ai_state->path.next_check;
}

static __attribute__((noinline)) void update_route(SkController *controller, SkVec2 goal,
                                                   float short_by) {
    SkPathProgress *path = &controller->ai_state->path;
    if (route_is_valid(controller, goal) && is_check_due(controller)) {
        check_line(controller, goal);
    } else if (!route_is_valid(controller, goal) &&
               sk_now(&controller->percept) >= path->detour_until) {
        plan(controller, goal);
    }
    if (!path->planned) {
        sk_order_move(controller, sk_clear_direction(controller, path->leg), SK_NO_BRAKING);
        return;
    }
    if (has_passed_waypoint(controller) && path->next + 1 < path->route.count) {
        set_waypoint(controller, path->route.points[path->next], path->next + 1);
    } else if (has_passed_waypoint(controller)) {
        plan(controller, goal);
    }
    follow_route(controller, goal, short_by);
}

void sk_travel(SkController *controller, SkVec2 goal, float short_by) {
    if (route_is_valid(controller, goal) && !is_check_due(controller) &&
        !has_passed_waypoint(controller)) {
        follow_route(controller, goal, short_by);
    } else {
        update_route(controller, goal, short_by);
    }
}

SkStatus sk_travel_status(const SkController *controller, SkVec2 goal, float near) {
    const SkPathProgress *path = &controller->ai_state->path;
    if (sk_distance2(sk_here(controller), goal) <= near * near) {
        return SK_SUCCESS;
    }
    if (path->settled_within == 0 || !route_is_valid(controller, goal) ||
        !is_settled(controller, destination(path, goal))) {
        return SK_RUNNING;
    }
    return path->route.end == SK_ROUTE_COMPLETE ? SK_SUCCESS : SK_FAILURE;
}
