// The geometry of places: where a body can stand, and how far it must walk.
#pragma once

#include "game/loop/controller.h"
#include "sim/expr/eval/batching.h"

// The vocabulary's `places`: the nodes within the radius that the agent could walk to from the
// centre without leaving it. First comes the one that it is walking to, then the nearest.
int sk_list_places(void *host, SkVec2 centre, float radius, SkVec2 out[SK_MAX_PLACES]);
// The same, for batches. It marks those that are beside an obstacle.
bool sk_find_places(void *host, SkVec2 centre, float radius, SkPlaces *out);
bool sk_is_walkable(const SkController *controller, SkVec2 at);
// Along the route that the agent would take; infinite if there is none.
float sk_path_distance(const SkController *controller, SkVec2 from, SkVec2 to);
