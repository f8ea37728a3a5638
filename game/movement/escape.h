// Escape from a threat: straight away over open ground, else by a route that avoids dead ends.
#pragma once

#include "game/loop/controller.h"

// Zeroed, it is due to be chosen.
typedef struct {
    SkCell goal; // a node; x is negative where there is none
    int32_t until;
} SkEscape;

// One tick of running from `threat`. With no way out, it stands and faces it.
void sk_escape(SkController *controller, SkEscape *escape, SkVec2 threat);
