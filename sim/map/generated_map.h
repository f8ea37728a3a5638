// The map generated for one game, with its spawn plan, in a scenario that has a new map each game.
#pragma once

#include "sim/spawn/spawn.h"

typedef struct {
    int seed;
    SkScenario scenario; // the match's, with this game's map
    SkSpawnPlan spawn;
    SkArena arena;
} SkGeneratedMap;

// The same seed gives the same map. It is regenerated until the agents fit on it.
SkGeneratedMap *sk_generated_map_create(const SkScenario *scenario, int seed);
void sk_generated_map_destroy(SkGeneratedMap *generated_map);
