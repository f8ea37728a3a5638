// Each agent's results, summed over games.
#pragma once

#include "game/loop/game.h"
#include "lab/store/epoch.h"
#include "lab/store/store.h"

// Amounts are summed in fixed point, as whole numbers add up alike in any order.
enum {
    LAB_FIXED_POINT_SCALE = 10000
};

typedef struct {
    double games, survived, dealt, taken, healed, shots, hits, ticks, stuck_ticks, dither_ticks;
} LabAgentSums;

void lab_add_agents(LabAgentSums *sums, const SkAgentResult *agents, int count);
// Adds them to the epoch's `agent_totals`.
void lab_store_agent_sums(LabStore *store, int64_t epoch, const LabAgentSums *sums, int count);
// Over the games that the epoch asks for: at once where those are all that it has. `sums` has a
// zeroed one for each of `count` agents.
bool lab_sum_agents(LabStore *store, const LabEpoch *epoch, LabAgentSums *sums, int count,
                    SkError *error);
