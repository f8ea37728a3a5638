// Helpers for actions: reading their arguments, and a target's reach and predicted position.
#pragma once

#include "game/loop/controller.h"

// An agent heads for this share of a place's radius, so that a shove doesn't put it outside.
#define SK_WELL_INSIDE 0.5f
// How near counts as there, in metres.
#define SK_ARRIVED 0.25f

// The target of an action, where it takes one, is its first argument.
static inline SkThing sk_target(const SkCall *call) {
    return call->arguments[0].thing;
}

// An optional number argument, clamped to a sane range.
static inline float sk_number_or(const SkCall *call, int index, float fallback) {
    const bool given = index < call->argument_count && !isnan(call->arguments[index].number);
    return given ? sk_clamp(call->arguments[index].number, 0, 1e6f) : fallback;
}

// The distance between centres at which the agent has reached a thing.
float sk_touching_distance(const SkController *controller, SkThing thing);
// Where it expects to meet a moving thing.
SkVec2 sk_predicted_position(const SkController *controller, SkThing thing);

static inline bool sk_is_door(const SkController *controller, SkThing thing) {
    return sk_is_prop(thing) && sk_prop_of(thing) < sk_scenario(&controller->percept)->door_count;
}
