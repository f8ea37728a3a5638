// The interface that a pathfinder implements, and the data that it is given. Private to ai/nav.
#pragma once

#include "ai/nav/nav.h"
#include "ai/nav/support/components.h"
#include "ai/nav/support/open_list.h"
#include "ai/nav/support/preprocessed.h"
#include "ai/nav/support/waypoints.h"

struct SkNav {
    SkNavDef def; // points to the grid below
    SkGrid grid;
    SkSearchGrid search_grid;
    SkComponents components;
    SkTables tables;
    uint64_t revision; // counts the changes that outdate what searches keep
};

struct SkNavSearch {
    const SkNav *nav;
    uint64_t revision; // of the nav that the members below were made for
    const struct SkNavMethods *methods;
    SkWaypointList path;
    SkOpenList open_list; // made by sk_search_open_list()
    void *scratch;        // the pathfinder's, made by its first query
};

typedef struct SkNavMethods {
    // Optional: fills nav->tables.
    void (*prepare)(SkNav *nav);
    // Optional: updates the tables after one cell has changed. If it is set, a search may keep
    // nothing that depends on the grid.
    void (*update)(SkNav *nav, SkCell changed);
    // Appends to search->path the path from `from` to `to`, different cells of one component.
    void (*find)(SkNavSearch *search, SkCell from, SkCell to);
    // Optional: releases search->scratch.
    void (*release)(void *scratch);
} SkNavMethods;

extern const SkNavMethods SK_HIERARCHY, SK_SUBGOALS, SK_JPS, SK_ALT, SK_FLOW, SK_REGIONS,
    SK_ASTAR_OCTILE, SK_ASTAR_EUCLIDEAN, SK_ASTAR_MANHATTAN;

// An empty open list. A pathfinder asks for the same number of nodes every time.
SkOpenList *sk_search_open_list(SkNavSearch *search, int node_count);
// The two halves of sk_nav_create(): all but the tables, and the tables.
SkNav *sk_nav_create_unprepared(const SkNavDef *def);
void sk_nav_prepare(SkNav *nav);
