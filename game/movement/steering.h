// Turns every agent's orders into its intent, bent by the bodies around it, and clears them.
#pragma once

#include "game/loop/actor.h"
#include "sim/base/math/isa.h"

typedef struct {
    SkWorld *world;
    SkActor *actors;  // by agent
    SkOrders *orders; // by block
    bool anyone_avoids;
} SkSteered;

// Makes those who block the other body back off, if it outranks them.
void sk_claim_way(const SkSteered *steered, const SkTouch *touch);

enum {
    SK_YIELD_AFTER_TICKS = 10
};

SK_ISA_DECLARE(void, sk_steer_squads, (const SkSteered *steered))
