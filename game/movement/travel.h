// Getting about: by a route, or by feeling the way.
#pragma once

#include "game/loop/actor.h"

// Slack for a body that has no reason to brake.
#define SK_NO_BRAKING 1e9f

// One tick along a route, braking so as to stop `short_by` metres before the goal.
void sk_travel(SkActor *actor, SkVec2 goal, float short_by);

// SK_SUCCESS within `near` metres of the goal, or as near as the crowd or wall there allows;
// SK_FAILURE at the nearest reachable point to a goal that can't be reached.
SkStatus sk_travel_status(const SkActor *actor, SkVec2 goal, float near);

// The radius of its squad, gathered closely.
float sk_crowd_radius(const SkActor *actor);

// One tick without a route.
static inline void sk_go(SkActor *actor, SkVec2 go, float slack) {
    actor->ai_state->trip.planned = false;
    sk_order_move(actor, go, slack);
}

// The unit vector nearest to the unit vector `wish` along which there is room to run.
SkVec2 sk_open_way(const SkActor *actor, SkVec2 wish);
