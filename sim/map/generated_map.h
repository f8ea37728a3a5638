// Where one game is played, in a scenario that has a new map for each.
#pragma once

#include "sim/spawn/spawn.h"

typedef struct {
    int seed;
    SkScenario scenario; // the match's, with this game's map
    SkSpawnPlan spawn;
    SkArena arena;
} SkSite;

// The same seed gives the same site. It is drawn again while the agents don't fit on it.
SkSite *sk_site_create(const SkScenario *scenario, int seed);
void sk_site_destroy(SkSite *site);
