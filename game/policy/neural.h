// The `neural` method: a network chooses among the actions of its spaces.
#pragma once

#include "ai/neural/network.h"
#include "game/policy/spaces.h"

// The `settings` of its nodes.
typedef struct {
    const SkSpaces *spaces;
    SkNetwork network;
    bool draws;
    float temperature;
    uint32_t memory_at; // of the GRU's state, in the agent's persistent state
} SkNeural;

extern const SkMethod SK_NEURAL;
