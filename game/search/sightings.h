// Sightings: all that the living members of a squad know of other agents, pooled.
#pragma once

#include "sim/world/world.h"

// The latest that any member knows of one agent.
typedef struct {
    bool known;
    int32_t age; // ticks; 0 if it is perceived now
    SkVisibleState looks;
    int32_t weapon_ready;
    float carrying;
} SkSighting;

// Fills `sightings`, one for each agent. The squad's own members are left unknown.
void sk_pool_sightings(SkWorld *world, SkSquad squad, SkSighting *sightings);
// Whether a living member sees the point.
bool sk_squad_sees(SkWorld *world, SkSquad squad, SkVec2 at);
