// Crowding: which places other bodies take up, and where there is room for one more.
#pragma once

#include "sim/world/world.h"

// Puts a body at `at`, or else as few steps from there as walls and other bodies allow.
void sk_place_where_free(SkWorld *world, SkBody body, SkVec2 at);

// How many others of the agent's squad are within `radius` of a point.
int sk_count_squad_near(const SkWorld *world, int agent, SkVec2 at, float radius);

// Whether the agent has come up to a standing body that keeps it over `near` metres from `goal`.
bool sk_touches_occupant(const SkWorld *world, int agent, SkVec2 goal, float near);
