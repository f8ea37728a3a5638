// Objective actions: occupy, collect, deliver, and the use of abilities.
#include "game/actions/actions.h"

static SkPlace place_of(const SkController *controller, SkThing thing) {
    if (sk_is_prop(thing)) {
        return (SkPlace){thing, sk_prop_def(&controller->percept, sk_prop_of(thing))->radius};
    }
    const SkPlace wanted = sk_own_objective(&controller->percept);
    return thing.id == SK_POINT && sk_distance2(thing.at, wanted.thing.at) == 0
               ? wanted
               : (SkPlace){thing, sk_touching_distance(controller, thing)};
}

// In a crowd, anywhere inside will do.
static void go_into(SkController *controller, SkPlace place) {
    const float near = sk_is_door(controller, place.thing) || sk_bumped(&controller->percept) ||
                               !controller->ai_state->path.planned
                           ? place.radius
                           : place.radius * SK_WELL_INSIDE;
    if (sk_distance(sk_here(controller), place.thing.at) > sk_max(near, SK_ARRIVED)) {
        sk_travel(controller, place.thing.at, 0);
    } else {
        controller->ai_state->path.planned = false;
        sk_look_around(controller);
    }
}

SkStatus sk_check_occupy(__attribute__((unused)) void *host, const SkCall *call) {
    return call->argument_count && sk_target(call).id == SK_NOTHING ? SK_FAILURE : SK_RUNNING;
}

void sk_act_occupy(void *host, const SkCall *call) {
    SkController *controller = host;
    go_into(controller, call->argument_count ? place_of(controller, sk_target(call))
                                             : sk_own_objective(&controller->percept));
}

static void begin(const SkController *controller, const SkCall *call) {
    SkObjectiveActionState *state = call->state;
    state->begun_by = state->begun_by ? state->begun_by : sk_now(&controller->percept) + 1;
}

// Whether something that was last done before the tick `until` was done during this action.
static bool done_since_begun(const SkCall *call, int32_t until) {
    const SkObjectiveActionState *state = call->state;
    return state->begun_by && until >= state->begun_by;
}

SkStatus sk_check_collect(void *host, const SkCall *call) {
    const SkPercept *percept = sk_percept_of(host);
    const SkAgentRuleState *kit = sk_own_kit(percept);
    if (!kit) {
        return SK_FAILURE;
    }
    const SkThing target = sk_target(call);
    if (done_since_begun(call, kit->touched_until) &&
        kit->touched_prop == ((const SkObjectiveActionState *)call->state)->prop) {
        return SK_SUCCESS;
    }
    if (sk_is_prop(target) && sk_prop_def(percept, sk_prop_of(target))->touch) {
        return sk_can_touch(percept, target) ? SK_RUNNING : SK_FAILURE;
    }
    return SK_FIELD(percept->self, carrying) > 0                     ? SK_SUCCESS
           : sk_is_prop(target) && sk_can_take_from(percept, target) ? SK_RUNNING
                                                                     : SK_FAILURE;
}

void sk_act_collect(void *host, const SkCall *call) {
    begin(host, call);
    ((SkObjectiveActionState *)call->state)->prop = sk_prop_of(sk_target(call));
    go_into(host, place_of(host, sk_target(call)));
}

SkStatus sk_check_deliver(void *host, const SkCall *call) {
    const SkPercept *percept = sk_percept_of(host);
    return SK_FIELD(percept->self, carrying) > 0                     ? SK_RUNNING
           : ((const SkObjectiveActionState *)call->state)->begun_by ? SK_SUCCESS
                                                                     : SK_FAILURE;
}

// `objective` is home for whoever carries something.
void sk_act_deliver(void *host, const SkCall *call) {
    SkController *controller = host;
    begin(controller, call);
    sk_travel(controller, sk_own_objective(&controller->percept).thing.at, 0);
}

static int32_t ability_of(const SkPercept *percept, const SkCall *call) {
    return sk_scenario(percept)->rules.ability_of[call->arguments[0].tag];
}

static SkThing ability_target(const SkPercept *percept, const SkCall *call,
                              const SkAbilityDef *ability) {
    return ability->range > 0 && call->argument_count > 1 ? call->arguments[1].thing
                                                          : sk_itself(percept);
}

SkStatus sk_check_use(void *host, const SkCall *call) {
    const SkPercept *percept = sk_percept_of(host);
    const int32_t index = ability_of(percept, call);
    if (done_since_begun(call, sk_own_kit(percept)->used_until)) {
        return SK_SUCCESS;
    }
    const SkAbilityDef *ability = &sk_scenario(percept)->rules.abilities[index];
    const SkThing target = ability_target(percept, call, ability);
    const bool suits = ability->effect.radius > 0 ||
                       sk_matches_filter(sk_scenario(percept), ability->effect.affects, target.id,
                                         (int32_t)percept->squad);
    return target.id != SK_NOTHING && suits && sk_can_use(percept, index) ? SK_RUNNING : SK_FAILURE;
}

void sk_act_use(void *host, const SkCall *call) {
    SkController *controller = host;
    const SkPercept *percept = &controller->percept;
    const int32_t index = ability_of(percept, call);
    const SkAbilityDef *ability = &sk_scenario(percept)->rules.abilities[index];
    SkThing target = ability_target(percept, call, ability);
    begin(controller, call);
    sk_order_look(controller, sk_sub(target.at, sk_here(controller)));
    // Only an area effect can be aimed at a last known position.
    if (!sk_is_current(target) && ability->effect.radius > 0) {
        target = sk_point(target.at);
    }
    if (sk_is_current(target) && sk_can_use_on(percept, ability, target)) {
        sk_intend_use(percept, index, target);
    } else {
        sk_travel(controller, target.at, 0);
    }
}
