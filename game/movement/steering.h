// Local steering: turns every agent's movement order into a desired velocity, corrected for the
// bodies around it, and clears the orders.
#pragma once

#include "game/loop/controller.h"
#include "sim/base/math/isa.h"

typedef struct {
    SkWorld *world;
    SkController *controllers; // by agent
    SkMoveOrders *orders;      // by block
    bool anyone_avoids;
} SkSteeringInput;

// Makes the agents in `lanes`, which block `touch->other`, back off, if it has priority over them.
void sk_make_blockers_yield(const SkSteeringInput *steering_input, const SkContact *touch,
                            uint32_t lanes);

enum {
    SK_YIELD_AFTER_TICKS = 6
};

SK_ISA_DECLARE(void, sk_steer_squads, (const SkSteeringInput *steering_input))
