// Distances to an action's target, and prediction of where a moving one will be.
#include "game/actions/targets.h"
#include "ai/steer/behaviours.h"
#include "sim/world/combat.h"

// How far ahead a moving target's position is predicted, in seconds.
#define PREDICTION_HORIZON 2.0f

static float prop_distance(const SkActor *actor, SkThing prop) {
    const float radius = sk_prop_def(&actor->percept, sk_prop_of(prop))->radius;
    return sk_max(sk_is_door(actor, prop) ? radius : radius * SK_WELL_INSIDE, SK_ARRIVED);
}

float sk_touching_distance(const SkActor *actor, SkThing thing) {
    return sk_is_other(&actor->percept, thing)
               ? sk_reach(0, actor->percept.self, SK_STAT_OF(&actor->percept, thing, radius))
           : sk_is_prop(thing) ? prop_distance(actor, thing)
                               : SK_ARRIVED;
}

SkVec2 sk_foreseen(const SkActor *actor, SkThing thing) {
    return sk_predict(sk_here(actor), SK_STAT(actor->percept.self, speed), thing.at,
                      sk_thing_velocity(&actor->percept, thing), PREDICTION_HORIZON);
}
