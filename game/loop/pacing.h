// Think-rate state, for agents that don't think on every tick. Turns go by slot, and slots are
// drawn anew for each game, so no agent is favoured.
#pragma once

#include "ai/brain/run/think_rate.h"

#include <stdint.h>

// Part of an agent's state; zero at the start.
typedef struct {
    bool has_thought;   // with its present brain
    bool due, admitted; // it wants to think; and its squad's budget lets it
    bool queued;
    int32_t next_in_queue;       // the agent after it in its squad's think queue
    uint32_t events;             // SkThinkEvent bits that it hasn't acted on
    float enemies, damage_taken; // on the tick before
    int32_t stagger;             // its slot within its squad, which staggers thinking
} SkPacing;

// Those of one squad who wait for its budget, first come first served. Part of a game's state.
typedef struct {
    int32_t length, first, last; // `first` and `last` are agents
} SkThinkQueue;

// The lineup's think rate, or else the brain's.
static inline SkThink sk_think_of(SkThink lineups, const SkBrain *brain) {
    return lineups.ticks ? lineups : sk_brain_think(brain);
}

static inline bool sk_is_paced(SkThink think) {
    return think.ticks > 1 || think.budget > 0;
}
