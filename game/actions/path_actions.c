// Actions that walk somewhere by a route.
#include "ai/steer/behaviours.h"
#include "game/actions/actions.h"
#include "game/movement/cover.h"

// Places that are passed, not stopped at, count as reached from this far.
#define PASSED 1.0f

static float stopping_distance(const SkActor *actor, const SkCall *call) {
    return sk_max(sk_number_or(call, 1, 0), sk_touching_distance(actor, sk_target(call)));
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
    SkActor *actor = host;
    SkPatrolState *state = call->state;
    const SkThing *place = &call->arguments[state->place].thing;
    // A crowd can't all pass through one point.
    const float near = sk_bumped(&actor->percept) && actor->ai_state->trip.last_leg
                           ? sk_crowd_radius(actor)
                           : PASSED;
    if (sk_travel_status(actor, place->at, near) != SK_RUNNING) {
        state->place = (state->place + 1) % call->argument_count;
        place = &call->arguments[state->place].thing;
    }
    if (place->id != SK_NOTHING &&
        sk_distance2(place->at, sk_here(actor)) > SK_ARRIVED * SK_ARRIVED) {
        sk_travel(actor, place->at, 0);
    }
}

void sk_act_follow(void *host, const SkCall *call) {
    SkActor *actor = host;
    const SkThing leader = sk_target(call);
    const float distance = sk_max(sk_number_or(call, 1, 2), sk_touching_distance(actor, leader));
    if (sk_travel_status(actor, leader.at, distance) == SK_RUNNING) {
        sk_travel(actor, leader.at, distance - SK_ARRIVED);
    } else {
        sk_order_look(actor, sk_thing_facing(&actor->percept, leader));
    }
}

SkStatus sk_check_pursue(void *host, const SkCall *call) {
    const SkThing quarry = sk_target(call);
    if (quarry.id == SK_NOTHING) {
        return SK_FAILURE;
    }
    return sk_distance(sk_here(host), quarry.at) <= sk_touching_distance(host, quarry) ? SK_SUCCESS
                                                                                       : SK_RUNNING;
}

void sk_act_pursue(void *host, const SkCall *call) {
    SkActor *actor = host;
    const SkPercept *percept = &actor->percept;
    const SkVec2 at = sk_target(call).at, foreseen = sk_foreseen(actor, sk_target(call));
    // The quarry won't run through a wall.
    const bool clear = sk_line_open(&sk_terrain(percept)->floor, SK_RAY, sk_cell_of(percept, at),
                                    sk_cell_of(percept, foreseen));
    sk_travel(actor, clear ? foreseen : at, 0);
}

SkStatus sk_check_flank(void *host, const SkCall *call) {
    const SkActor *actor = host;
    SkFlankState *state = call->state;
    const SkThing target = sk_target(call);
    if (target.id == SK_NOTHING) {
        return SK_FAILURE;
    }
    // Chosen once, or a target that turns to face it would lead it round for ever.
    if (!state->chosen) {
        const SkVec2 offset = sk_sub(sk_here(actor), target.at);
        const SkVec2 front = sk_or_else(sk_thing_facing(&actor->percept, target),
                                        sk_or_else(offset, sk_facing(actor->percept.self)));
        const float side = sk_cross(front, offset);
        const float distance = sk_number_or(call, 1, 0.8f * SK_STAT(actor->percept.self, range));
        state->chosen = true;
        state->offset = sk_with_length(
            sk_right_of(front),
            copysignf(sk_max(distance, 2), side == 0 ? sk_hand(&actor->percept) : side));
    }
    return sk_travel_status(actor, sk_add(target.at, state->offset), PASSED);
}

void sk_act_flank(void *host, const SkCall *call) {
    const SkFlankState *state = call->state;
    sk_travel(host, sk_add(sk_target(call).at, state->offset), 0);
}

SkStatus sk_check_take_cover(void *host, const SkCall *call) {
    const SkActor *actor = host;
    const SkPercept *percept = &actor->percept;
    SkCoverState *state = call->state;
    const SkThing threat =
        call->argument_count ? sk_target(call) : sk_nearest_of(percept, SK_ENEMIES);
    if (threat.id == SK_NOTHING) {
        return SK_FAILURE;
    }
    if (sk_is_covered(percept, sk_body_cell(percept->self), threat.at)) {
        return SK_SUCCESS;
    }
    if (!state->chosen || !sk_is_covered(percept, state->spot, threat.at)) {
        state->chosen = sk_find_cover(actor, threat.at, &state->spot);
    }
    const bool on_its_way =
        state->chosen && sk_travel_status(actor, sk_node_centre(state->spot, 1), 0) == SK_RUNNING;
    return on_its_way ? SK_RUNNING : SK_FAILURE;
}

void sk_act_take_cover(void *host, const SkCall *call) {
    const SkCoverState *state = call->state;
    sk_travel(host, sk_node_centre(state->spot, 1), 0);
}
