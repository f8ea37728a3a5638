// A breadth-first search over the nodes near a body, for small questions that need no pathfinder.
#pragma once

#include "sim/map/clearance.h"

enum {
    SK_SEARCH_REACH = 24, // nodes from the start, along each axis
    SK_SEARCH_SIDE = 2 * SK_SEARCH_REACH + 1
};

typedef struct {
    SkCell node;
    SkCell first_step; // the start's neighbour by which it was reached
} SkSearchedNode;

typedef struct {
    const SkGrid *floor;
    int size;
    bool mirrored;
    bool clipped; // some node lay beyond its reach
    int next, count;
    uint64_t seen[SK_SEARCH_SIDE]; // a bit for each node
    SkSearchedNode queue[SK_SEARCH_SIDE * SK_SEARCH_SIDE];
} SkNodeSearch;

// Starts at the node nearest to `at`, which is not itself visited.
void sk_node_search_start(SkNodeSearch *search, const SkGrid *floor, SkVec2 at, int size,
                          bool mirrored);
// The next node on which the body fits, or NULL.
const SkSearchedNode *sk_node_search_next(SkNodeSearch *search);
// Lets the search go on through a node that it has given.
void sk_node_search_expand(SkNodeSearch *search, const SkSearchedNode *from);
