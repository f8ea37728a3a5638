// The subgoal-graph pathfinder: A* with landmarks over the wall corners and their links. On a map
// with too many of either, it falls back to jump point search.
#pragma once

#include "ai/nav/support/corners.h"
#include "ai/nav/support/jump_bits.h"
#include "ai/nav/support/landmarks.h"

typedef struct {
    bool linked;
    SkJumpBits jump_bits; // unless linked
    SkCorners corners;
    int32_t *first_link; // for each corner, and one more
    SkNode *links;
    uint8_t *link_steps;    // the directions that each link is made of
    SkLandmarks *landmarks; // for each corner; may be NULL
} SkSubgoals;

// `subgoals` lies within the root of the nav's tables. The first makes the graph, and the second
// what a search of it needs besides.
void sk_subgoals_prepare(SkNav *nav, SkSubgoals *subgoals);
void sk_subgoals_prepare_search(SkNav *nav, SkSubgoals *subgoals);
// It sets search->scratch, which free() releases.
void sk_subgoals_find(SkNavSearch *search, const SkSubgoals *subgoals, SkCell from, SkCell to);
