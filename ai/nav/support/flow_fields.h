// A search's cache of flow fields, for `flow` and `regions`, within the nav's memory bound.
#pragma once

#include "ai/nav/pathfinder.h"
#include "ai/nav/support/dijkstra.h"

// Adds the cells that the field with this number leads to.
typedef void SkFieldSources(const SkNav *nav, int number, SkDijkstra *dijkstra);

// A field that reaches `from`. Numbers are below `count`. They are kept in search->scratch.
const uint8_t *sk_fields_get(SkNavSearch *search, int number, int count, SkFieldSources *sources,
                             SkCell from);
void sk_fields_release(void *scratch);
// Extends the path from its end to a source of the field.
void sk_field_follow(const uint8_t *field, const SkSearchGrid *search_grid, SkWaypointList *path);
