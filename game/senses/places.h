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

// The rows of SkPlaces' `marked`.
enum {
    SK_BESIDE_OBSTACLE,
    SK_BESIDE_LOW_COVER,
    SK_PLACE_MARKS
};

_Static_assert(sizeof((SkPlaces){0}.marked) == SK_PLACE_MARKS * sizeof(SkPlaceBits), "a row each");

// `middle` is the cell of the places' centre.
static inline SkCell sk_place_cell(const SkPlaces *places, SkCell middle, size_t index) {
    return sk_cell(middle.x + (int)places->x[index], middle.y + (int)places->y[index]);
}

// Clears the bits of the places that a wall hides from the viewer. From inside a wall, none is.
void sk_keep_places_in_sight(const SkPercept *percept, SkVec2 viewer, const SkPlaces *places,
                             SkPlaceBits *bits);
