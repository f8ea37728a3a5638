// Movement for actions: along a route to a goal, or directly, with probes for walls.
#pragma once

#include "game/loop/controller.h"

// The overshoot of a body that has no reason to brake.
#define SK_NO_BRAKING 1e9f

// One tick along a route, braking so as to stop `short_by` metres before the goal.
void sk_travel(SkController *controller, SkVec2 goal, float short_by);

// SK_SUCCESS within `near` metres of the goal, or as near as the crowd or wall there allows;
// SK_FAILURE at the nearest reachable point to a goal that can't be reached.
SkStatus sk_travel_status(const SkController *controller, SkVec2 goal, float near);

// Whether it is as near to the goal as it can expect to get, given the allies gathered there.
bool sk_in_crowd_at(const SkController *controller, SkVec2 goal);

// One tick without a route.
static inline void sk_move_directly(SkController *controller, SkVec2 to_target, float overshoot) {
    controller->ai_state->path.planned = false;
    sk_order_move(controller, to_target, overshoot);
}

// The unit vector nearest to the unit vector `desired` along which there is room to run.
SkVec2 sk_clear_direction(const SkController *controller, SkVec2 desired);
