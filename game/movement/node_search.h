// Breadth-first search over the nodes that an agent can walk to nearby, for choosing a place.
#pragma once

#include "game/loop/controller.h"

enum {
    SK_NODE_SEARCH_METRES = 32 // the longest walk
};

typedef struct {
    SkCell node;
    SkVec2 at;             // where the body's centre would be
    float walked;          // metres, along the way by which the search came
    float least_distance2; // from `avoided`, on that way
} SkReachedNode;

// Returns false to go no further from this node.
typedef bool SkNodeVisitor(void *context, const SkReachedNode *reached);

// Visits each node within a walk of `metres` once, from the agent's own outward.
void sk_search_nodes(const SkController *controller, float metres, SkVec2 avoided,
                     SkNodeVisitor *visit, void *context);
