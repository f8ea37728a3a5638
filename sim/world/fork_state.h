// Copies a game's state at a fork into a new world, which may have other stats or more agents.
#pragma once

#include "sim/world/world.h"

typedef struct {
    const SkWorld *past;
    const int32_t *agent_remap; // for each of its agents, their number in the new world; ascending
    bool changes_apply;         // if not, it only replays the past, without added agents
} SkForkState;

// `world` has just been reset, with the past's seed and number. Perception is up to date after.
void sk_world_copy_at_fork(SkWorld *world, const SkForkState *fork_state);

static inline int32_t sk_remapped_agent(const int32_t *agent_remap, int32_t agent) {
    return agent < 0 || agent >= SK_FIRST_PROP_TARGET ? agent : agent_remap[agent];
}
