// Actions that steer without a route.
#include "ai/steer/neighbours.h"
#include "game/actions/actions.h"

enum {
    ORBIT_BLOCKED_TICKS = 6,
    ORBIT_REVERSAL_TICKS = 20
};

#define FLOCK_RADIUS 6.0f
#define FLOCK_SEPARATION_RADIUS 2.0f

static SkVec2 heading_of(const SkActor *actor) {
    return sk_facing(actor->percept.self);
}

static void run_toward(SkActor *actor, SkVec2 wish) {
    sk_go(actor, sk_open_way(actor, wish), SK_NO_BRAKING);
}

void sk_act_flee(void *host, const SkCall *call) {
    run_toward(host, sk_flee(sk_here(host), sk_target(call).at, heading_of(host), 1));
}

void sk_act_evade(void *host, const SkCall *call) {
    const SkVec2 threat = sk_target(call).at, foreseen = sk_foreseen(host, sk_target(call));
    // To run from a point beyond itself would be to run at the threat.
    const bool overtaken =
        sk_dot(sk_sub(foreseen, sk_here(host)), sk_sub(threat, sk_here(host))) <= 0;
    run_toward(host, sk_flee(sk_here(host), overtaken ? threat : foreseen, heading_of(host), 1));
}

void sk_act_wander(void *host, const SkCall *call) {
    SkActor *actor = host;
    SkWanderState *state = call->state;
    const float forward = sk_pcg_unit(&actor->ai_state->action_rng) - 0.5f;
    const float sideways = sk_pcg_unit(&actor->ai_state->action_rng) - 0.5f;
    state->spot = sk_wander_spot(state->spot, (SkVec2){2 * forward, 2 * sideways});
    run_toward(actor, sk_wander(heading_of(actor), state->spot, 0.12f, 1));
}

void sk_act_orbit(void *host, const SkCall *call) {
    SkActor *actor = host;
    const SkPercept *percept = &actor->percept;
    SkOrbitState *state = call->state;
    const SkVec2 centre = sk_target(call).at;
    const float radius =
        sk_max(sk_number_or(call, 1, 4), sk_touching_distance(actor, sk_target(call)));
    if (sk_distance(sk_here(actor), centre) > 1.25f * radius + 1) {
        sk_travel(actor, centre, 0);
        return;
    }
    if (sk_stalled_ticks(percept) >= ORBIT_BLOCKED_TICKS && sk_bumped(percept) &&
        sk_now(percept) >= state->next_reversal) {
        state->reversed = !state->reversed;
        state->next_reversal = sk_now(percept) + ORBIT_REVERSAL_TICKS;
    }
    const float way = state->reversed ? -sk_hand(percept) : sk_hand(percept);
    // Braking within half the radius is the speed that its acceleration can hold on the circle.
    sk_go(actor, sk_orbit(sk_here(actor), centre, heading_of(actor), radius, way, radius / 2), 0);
}

static SkStatus reached(const SkActor *actor, SkThing target, float least) {
    if (target.id == SK_NOTHING) {
        return SK_FAILURE;
    }
    const float near = sk_max(sk_touching_distance(actor, target), least);
    return sk_distance(sk_here(actor), target.at) <= near ? SK_SUCCESS : SK_RUNNING;
}

SkStatus sk_check_seek(void *host, const SkCall *call) {
    const float step = SK_STAT(sk_percept_of(host)->self, speed) * SK_TICK_SECONDS;
    return reached(host, sk_target(call), step / 2);
}

void sk_act_seek(void *host, const SkCall *call) {
    sk_go(host, sk_seek(sk_here(host), sk_target(call).at, 1), SK_NO_BRAKING);
}

SkStatus sk_check_arrive(void *host, const SkCall *call) {
    return reached(host, sk_target(call), 0);
}

void sk_act_arrive(void *host, const SkCall *call) {
    sk_go(host, sk_sub(sk_target(call).at, sk_here(host)),
          SK_ARRIVED - sk_touching_distance(host, sk_target(call)));
}

void sk_act_flock(void *host, const SkCall *call) {
    SkActor *actor = host;
    const SkPercept *percept = &actor->percept;
    SkFlockSums sums = {0};
    SkThing allies[SK_CONSIDERED];
    const int known = sk_list_known(percept, SK_ALLIES, 0, allies);
    for (int index = 0; index < known; index++) {
        const SkThing ally = allies[index];
        const SkVec2 offset = sk_sub(ally.at, sk_here(actor));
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
    // The weights bend a course a tick at a time, so a little goes a long way.
    const float gain = 0.2f;
    const SkFlockWeights weights = {gain * sk_number_or(call, 0, 1.5f),
                                    gain * sk_number_or(call, 1, 1),
                                    gain * sk_number_or(call, 2, 1)};
    run_toward(actor, sk_flock(sums, weights, sk_velocity(percept->self), heading_of(actor), 1));
}
