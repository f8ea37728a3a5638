// Steering actions, which mostly need no route: flee, evade, wander, orbit, seek, arrive and flock.
#include "game/actions/actions.h"

#include <skirmish/steer.h>

enum {
    ORBIT_BLOCKED_TICKS = 6,
    ORBIT_REVERSAL_TICKS = 20
};

#define FLOCK_RADIUS 6.0f
#define FLOCK_SEPARATION_RADIUS 2.0f

static SkVec2 heading_of(const SkController *controller) {
    return sk_facing(controller->percept.self);
}

static void run_toward(SkController *controller, SkVec2 desired) {
    sk_move_directly(controller, sk_clear_direction(controller, desired), SK_NO_BRAKING);
}

void sk_act_flee(void *host, const SkCall *call) {
    sk_escape(host, call->state, sk_target(call).at);
}

void sk_act_evade(void *host, const SkCall *call) {
    const SkVec2 threat = sk_target(call).at,
                 predicted = sk_predicted_position(host, sk_target(call));
    // To run from a point beyond itself would be to run at the threat.
    const bool overtaken =
        sk_dot(sk_sub(predicted, sk_here(host)), sk_sub(threat, sk_here(host))) <= 0;
    sk_escape(host, call->state, overtaken ? threat : predicted);
}

void sk_act_wander(void *host, const SkCall *call) {
    SkController *controller = host;
    SkWanderState *state = call->state;
    const float forward = sk_pcg_unit(&controller->ai_state->action_rng) - 0.5f;
    const float sideways = sk_pcg_unit(&controller->ai_state->action_rng) - 0.5f;
    state->spot = sk_wander_spot(state->spot, (SkVec2){2 * forward, 2 * sideways});
    run_toward(controller, sk_wander(heading_of(controller), state->spot, 0.12f, 1));
}

void sk_act_orbit(void *host, const SkCall *call) {
    SkController *controller = host;
    const SkPercept *percept = &controller->percept;
    SkOrbitState *state = call->state;
    const SkVec2 centre = sk_target(call).at;
    const float radius =
        sk_max(sk_number_or(call, 1, 4), sk_touching_distance(controller, sk_target(call)));
    if (sk_distance(sk_here(controller), centre) > 1.25f * radius + 1) {
        sk_travel(controller, centre, 0);
        return;
    }
    if (sk_stalled_ticks(percept) >= ORBIT_BLOCKED_TICKS && sk_bumped(percept) &&
        sk_now(percept) >= state->next_reversal) {
        state->reversed = !state->reversed;
        state->next_reversal = sk_now(percept) + ORBIT_REVERSAL_TICKS;
    }
    const float way = state->reversed ? -sk_handedness(percept) : sk_handedness(percept);
    // Braking within half the radius is the speed that its acceleration can hold on the circle.
    sk_move_directly(
        controller,
        sk_orbit(sk_here(controller), centre, heading_of(controller), radius, way, radius / 2), 0);
}

static SkStatus reached(const SkController *controller, SkThing target, float least) {
    if (target.id == SK_NOTHING) {
        return SK_FAILURE;
    }
    const float near = sk_max(sk_touching_distance(controller, target), least);
    return sk_distance(sk_here(controller), target.at) <= near ||
                   sk_goal_is_occupied(&controller->percept, target.at, near)
               ? SK_SUCCESS
               : SK_RUNNING;
}

SkStatus sk_check_seek(void *host, const SkCall *call) {
    const float step = SK_STAT(sk_percept_of(host)->self, speed) * SK_TICK_SECONDS;
    return reached(host, sk_target(call), step / 2);
}

void sk_act_seek(void *host, const SkCall *call) {
    sk_move_directly(host, sk_seek(sk_here(host), sk_target(call).at, 1), SK_NO_BRAKING);
}

SkStatus sk_check_arrive(void *host, const SkCall *call) {
    return reached(host, sk_target(call), 0);
}

void sk_act_arrive(void *host, const SkCall *call) {
    sk_move_directly(host, sk_sub(sk_target(call).at, sk_here(host)),
                     SK_ARRIVED - sk_touching_distance(host, sk_target(call)));
}

void sk_act_flock(void *host, const SkCall *call) {
    SkController *controller = host;
    const SkPercept *percept = &controller->percept;
    SkFlockSums sums = {0};
    SkThing allies[SK_CONSIDERED];
    const int known = sk_list_known(percept, SK_ALLIES, 0, allies);
    for (int index = 0; index < known; index++) {
        const SkThing ally = allies[index];
        const SkVec2 offset = sk_sub(ally.at, sk_here(controller));
        if (sk_dot(offset, offset) > FLOCK_RADIUS * FLOCK_RADIUS) {
            continue;
        }
        const SkVec2 tie = sk_sub(sk_tie_point(percept->agent), sk_tie_point(ally.id));
        sums.separation =
            sk_add(sums.separation, sk_separation(offset, FLOCK_SEPARATION_RADIUS, tie));
        sums.offset = sk_add(sums.offset, offset);
        sums.velocity = sk_add(sums.velocity, sk_thing_velocity(percept, ally));
        sums.count++;
    }
    // The weights apply anew on every tick, so they are scaled down.
    const float gain = 0.2f;
    const SkFlockWeights weights = {gain * sk_number_or(call, 0, 1.5f),
                                    gain * sk_number_or(call, 1, 1),
                                    gain * sk_number_or(call, 2, 1)};
    run_toward(controller,
               sk_flock(sums, weights, sk_velocity(percept->self), heading_of(controller), 1));
}
