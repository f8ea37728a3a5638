// Path-following actions: move_to, patrol, follow, pursue, flank and take_cover.
#include "game/actions/actions.h"
#include "game/movement/cover.h"

#include <skirmish/steer.h>

// Places that are passed, not stopped at, count as reached from this far.
#define PASSED 1.0f

static float stopping_distance(const SkController *controller, const SkCall *call) {
    return sk_max(sk_number_or(call, 1, 0), sk_touching_distance(controller, sk_target(call)));
}

SkStatus sk_check_move_to(void *host, const SkCall *call) {
    return sk_target(call).id == SK_NOTHING
               ? SK_FAILURE
               : sk_travel_status(host, sk_target(call).at, stopping_distance(host, call));
}

void sk_act_move_to(void *host, const SkCall *call) {
    sk_travel(host, sk_target(call).at, stopping_distance(host, call) - SK_ARRIVED);
}

SkStatus sk_check_patrol(__attribute__((unused)) void *host, const SkCall *call) {
    const SkPatrolState *state = call->state;
    return call->arguments[state->place].thing.id == SK_NOTHING ? SK_FAILURE : SK_RUNNING;
}

void sk_act_patrol(void *host, const SkCall *call) {
    SkController *controller = host;
    SkPatrolState *state = call->state;
    const SkThing *place = &call->arguments[state->place].thing;
    // A crowd can't all pass through one point.
    const bool crowded = sk_bumped(&controller->percept) && controller->ai_state->path.last_leg &&
                         sk_in_crowd_at(controller, place->at);
    if (crowded || sk_travel_status(controller, place->at, PASSED) != SK_RUNNING) {
        state->place = (state->place + 1) % call->argument_count;
        place = &call->arguments[state->place].thing;
    }
    if (place->id != SK_NOTHING &&
        sk_distance2(place->at, sk_here(controller)) > SK_ARRIVED * SK_ARRIVED) {
        sk_travel(controller, place->at, 0);
    }
}

void sk_act_follow(void *host, const SkCall *call) {
    SkController *controller = host;
    const SkThing leader = sk_target(call);
    const float distance =
        sk_max(sk_number_or(call, 1, 2), sk_touching_distance(controller, leader));
    if (sk_travel_status(controller, leader.at, distance) == SK_RUNNING) {
        sk_travel(controller, leader.at, distance - SK_ARRIVED);
    } else {
        sk_order_look(controller, sk_thing_facing(&controller->percept, leader));
    }
}

SkStatus sk_check_pursue(void *host, const SkCall *call) {
    const SkThing target = sk_target(call);
    if (target.id == SK_NOTHING) {
        return SK_FAILURE;
    }
    return sk_distance(sk_here(host), target.at) <= sk_touching_distance(host, target) ? SK_SUCCESS
                                                                                       : SK_RUNNING;
}

void sk_act_pursue(void *host, const SkCall *call) {
    SkController *controller = host;
    const SkPercept *percept = &controller->percept;
    const SkVec2 at = sk_target(call).at,
                 predicted = sk_predicted_position(controller, sk_target(call));
    // The target won't run through a wall.
    const bool clear = sk_line_open(&sk_terrain(percept)->floor, SK_RAY, sk_cell_of(percept, at),
                                    sk_cell_of(percept, predicted));
    sk_travel(controller, clear ? predicted : at, 0);
}

SkStatus sk_check_flank(void *host, const SkCall *call) {
    const SkController *controller = host;
    SkFlankState *state = call->state;
    const SkThing target = sk_target(call);
    if (target.id == SK_NOTHING) {
        return SK_FAILURE;
    }
    // Chosen once, or a target that turns to face it would lead it round for ever.
    if (!state->chosen) {
        const SkVec2 offset = sk_sub(sk_here(controller), target.at);
        const SkVec2 front = sk_or_else(sk_thing_facing(&controller->percept, target),
                                        sk_or_else(offset, sk_facing(controller->percept.self)));
        const float side = sk_cross(front, offset);
        const float distance =
            sk_number_or(call, 1, 0.8f * SK_STAT(controller->percept.self, range));
        state->chosen = true;
        state->offset = sk_with_length(
            sk_right_of(front),
            copysignf(sk_max(distance, 2), side == 0 ? sk_handedness(&controller->percept) : side));
    }
    return sk_travel_status(controller, sk_add(target.at, state->offset), PASSED);
}

void sk_act_flank(void *host, const SkCall *call) {
    const SkFlankState *state = call->state;
    sk_travel(host, sk_add(sk_target(call).at, state->offset), 0);
}

static SkVec2 cover_spot(const SkController *controller, const SkCoverState *state) {
    return sk_node_centre(state->spot, sk_body_size(SK_STAT(controller->percept.self, radius)));
}

SkStatus sk_check_take_cover(void *host, const SkCall *call) {
    const SkController *controller = host;
    const SkPercept *percept = &controller->percept;
    SkCoverState *state = call->state;
    const SkThing threat =
        call->argument_count ? sk_target(call) : sk_nearest_of(percept, SK_ENEMIES);
    if (threat.id == SK_NOTHING) {
        return SK_FAILURE;
    }
    const float radius = SK_STAT(percept->self, radius);
    if (sk_body_is_covered(percept, sk_here(controller), radius, threat.at)) {
        return SK_SUCCESS;
    }
    if (!state->chosen ||
        !sk_body_is_covered(percept, cover_spot(controller, state), radius, threat.at)) {
        state->chosen = sk_find_cover(controller, threat.at, &state->spot);
    }
    const bool on_its_way =
        state->chosen &&
        sk_travel_status(controller, cover_spot(controller, state), 0) == SK_RUNNING;
    return on_its_way ? SK_RUNNING : SK_FAILURE;
}

void sk_act_take_cover(void *host, const SkCall *call) {
    const SkCoverState *state = call->state;
    sk_travel(host, cover_spot(host, state), 0);
}
