// A moment of a stored game, as a scenario to play on from.
#pragma once

#include "analysis/experiments/search/tally.h"

typedef struct {
    int64_t game;
    int32_t tick;
    uint64_t seed;
    SkGameResult stored; // without reason or timing
    bool differs;        // from the stored game, when played again
    cJSON *scenario;     // see game/fork/moment.h
    const char *label;
    int agent_count; // that the scenario should have
    SkArena arena;
} Fork;

// Release with fork_free(), also after errors.
bool fork_open(Fork *fork, LabStore *store, int64_t game, int32_t tick,
               const SkExtensions *extensions, SkError *error);
// `text` is SQUAD.TYPE, or SQUAD.TYPE@X,Y.
bool fork_add_agent(Fork *fork, const char *text, SkError *error);
// The scenario as it now is, in the form that loaders take for its name.
const char *fork_scenario_text(Fork *fork);
void fork_free(Fork *fork);
