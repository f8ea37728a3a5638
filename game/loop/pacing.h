// When an agent thinks, if not on every tick. Slots are drawn anew for each game, so to go by them
// favours nobody.
#pragma once

#include "ai/brain/run/think_rate.h"

#include <stdint.h>

// Part of an agent's state; zero at the start.
typedef struct {
    bool has_thought;   // with its present brain
    bool due, admitted; // it wants to think; and its squad's budget lets it
    bool queued;
    int32_t behind;              // the slot after it in its squad's queue
    uint32_t events;             // SkThinkEvent bits that it hasn't acted on
    float enemies, damage_taken; // on the tick before
    int32_t place;               // in its squad, drawn for each game, which staggers thinking
} SkPacing;

// Those of one squad who wait for its budget, first come first served. Part of a game's state.
typedef struct {
    int32_t length, first, last; // slots
} SkThinkQueue;

// The lineup's word, or else the brain's.
static inline SkThink sk_think_of(SkThink lineups, const SkBrain *brain) {
    return lineups.ticks ? lineups : sk_brain_think(brain);
}

static inline bool sk_is_paced(SkThink think) {
    return think.ticks > 1 || think.budget > 0;
}
