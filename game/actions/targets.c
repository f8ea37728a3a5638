// Distances to an action's target, and prediction of where a moving one will be.
#include "game/actions/targets.h"
#include "sim/world/combat.h"

#include <skirmish/steer.h>

// How far ahead a moving target's position is predicted, in seconds.
#define PREDICTION_HORIZON 2.0f

static float prop_distance(const SkController *controller, SkThing prop) {
    const float radius = sk_prop_def(&controller->percept, sk_prop_of(prop))->radius;
    return sk_max(sk_is_door(controller, prop) ? radius : radius * SK_WELL_INSIDE, SK_ARRIVED);
}

float sk_touching_distance(const SkController *controller, SkThing thing) {
    return sk_is_other(&controller->percept, thing)
               ? sk_reach(0, controller->percept.self,
                          SK_STAT_OF(&controller->percept, thing, radius))
           : sk_is_prop(thing) ? prop_distance(controller, thing)
                               : SK_ARRIVED;
}

SkVec2 sk_predicted_position(const SkController *controller, SkThing thing) {
    return sk_predict(sk_here(controller), SK_STAT(controller->percept.self, speed), thing.at,
                      sk_thing_velocity(&controller->percept, thing), PREDICTION_HORIZON);
}
