// Combat actions: attack, heal and resupply. Each closes in on another agent.
#include "game/actions/actions.h"
#include "game/movement/approach.h"
#include "sim/world/combat.h"

// Faces the target, and walks toward it until it is within reach with no wall between.
static inline void close_in(SkController *controller, const SkCall *call, SkInteractionKind kind,
                            float range) {
    const SkPercept *percept = &controller->percept;
    const SkThing *target = &call->arguments[0].thing;
    const SkVec2 offset = sk_sub(target->at, sk_here(controller));
    const float distance2 = sk_dot(offset, offset);
    ((SkCombatActionState *)call->state)->last_target = target->id + 1;
    sk_order_look(controller, offset);
    if (!sk_is_current(*target)) {
        if (distance2 > 1) {
            sk_approach(controller, target->at,
                        sk_reach(range, percept->self, SK_STAT_OF(percept, *target, radius)), 0);
        } else {
            sk_look_around(controller);
        }
        return;
    }
    const float reach =
        sk_reach(range, percept->self, sk_known_stat(percept, *target, offsetof(SkStats, radius)));
    if (distance2 > reach * reach) {
        sk_approach(controller, target->at, reach, reach / 2);
    } else if (sk_has_line_to(percept, *target)) {
        sk_intend(percept, kind, target->id);
    } else {
        sk_approach(controller, target->at, reach, 0);
    }
}

SkStatus sk_check_attack(void *host, const SkCall *call) {
    const SkPercept *percept = sk_percept_of(host);
    const SkCombatActionState *state = call->state;
    if (sk_target(call).id == SK_NOTHING) {
        return state->last_target && sk_is_dead(percept, state->last_target - 1) ? SK_SUCCESS
                                                                                 : SK_FAILURE;
    }
    return sk_is_enemy(percept, sk_target(call)) && sk_can_shoot(percept->self) &&
                   !sk_is_beyond_reach(host, sk_target(call).at)
               ? SK_RUNNING
               : SK_FAILURE;
}

void sk_act_attack(void *host, const SkCall *call) {
    const SkBody self = sk_percept_of(host)->self;
    close_in(host, call, SK_SHOOT, sk_min(SK_STAT(self, range), SK_STAT(self, view_distance)));
}

// Aid that filled the target with the last supply has succeeded; with none to begin with, it fails.
static SkStatus aid_status(const SkController *controller, const SkCall *call, bool able,
                           bool full) {
    const SkPercept *percept = &controller->percept;
    const bool begun = ((const SkCombatActionState *)call->state)->last_target;
    if (sk_target(call).id < 0 || sk_is_enemy(percept, sk_target(call))) {
        return SK_FAILURE;
    }
    return full && (able || begun)                                       ? SK_SUCCESS
           : able && !sk_is_beyond_reach(controller, sk_target(call).at) ? SK_RUNNING
                                                                         : SK_FAILURE;
}

SkStatus sk_check_heal(void *host, const SkCall *call) {
    const SkPercept *percept = sk_percept_of(host);
    const SkThing ally = sk_target(call);
    return aid_status(host, call, sk_can_heal(percept->self),
                      SK_LAST_KNOWN(percept, ally, health) >=
                          SK_STAT_OF(percept, ally, max_health));
}

void sk_act_heal(void *host, const SkCall *call) {
    close_in(host, call, SK_HEAL, SK_STAT(sk_percept_of(host)->self, aid_range));
}

SkStatus sk_check_resupply(void *host, const SkCall *call) {
    const SkPercept *percept = sk_percept_of(host);
    const SkThing ally = sk_target(call);
    const bool full =
        SK_LAST_KNOWN(percept, ally, ammo) >= SK_STAT_OF(percept, ally, max_ammo) &&
        SK_LAST_KNOWN(percept, ally, supplies) >= SK_STAT_OF(percept, ally, max_supplies);
    return sk_is_other(percept, ally) ? aid_status(host, call, sk_can_resupply(percept->self), full)
                                      : SK_FAILURE;
}

void sk_act_resupply(void *host, const SkCall *call) {
    close_in(host, call, SK_RESUPPLY, SK_STAT(sk_percept_of(host)->self, aid_range));
}
