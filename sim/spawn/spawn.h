// Spawning: where agents stand when a game begins.
#pragma once

#include "sim/base/math/pcg.h"
#include "sim/map/clearance.h"
#include "sim/world/scenario.h"

// The nodes that bodies of one size can reach from a base, nearest first.
typedef struct {
    const SkCell *nodes;
    int count;
    int drawn_from; // how many of them a random spawn draws from
} SkSpawnPool;

typedef struct {
    const SkScenario *scenario;
    SkGrid floor;
    // By squad and body size. The extra row is the neutrals' in a mirrored game.
    SkSpawnPool pools[SK_TEAM_COUNT + 1][SK_MAX_BODY_SIZE + 1];
    // Agent numbers, each squad's in the order in which they take their spots. It depends on what
    // the agents are, not on how they are listed.
    const int32_t *order;
} SkSpawnPlan;

// `plan` has its scenario and floor. A squad whose rival shares its base faces `east`, or west.
SkSpawnPool sk_spawn_pool(const SkSpawnPlan *plan, SkSquad squad, int size, bool east,
                          SkArena *arena);
bool sk_plan_spawn(SkSpawnPlan *plan, const SkScenario *scenario, SkArena *arena, SkError *error);

// Fills `places`, one for each agent. `rng` has a stream for each squad. `taken` has a byte for
// each cell, all zero before and after. False if there isn't room, which planning rules out.
bool sk_spawn(const SkSpawnPlan *plan, SkPcg *rng, bool mirrored, uint8_t *taken, SkVec2 *places);
