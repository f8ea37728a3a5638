// Breadth-first search over nearby nodes, in a window around the agent.
#include "game/movement/node_search.h"

#include "game/movement/nodes.h"

enum {
    SIDE = 2 * SK_NODE_SEARCH_METRES + 1
};

static const SkCell STEPS[] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                               {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static bool can_step(const SkGrid *walkable, SkCell from, SkCell to) {
    return sk_grid_holds(walkable, to.x, to.y) && sk_grid_open(walkable, to.x, to.y) &&
           sk_grid_open(walkable, to.x, from.y) && sk_grid_open(walkable, from.x, to.y);
}

void sk_search_nodes(const SkController *controller, float metres, SkVec2 avoided,
                     SkNodeVisitor *visit, void *context) {
    const SkNavLayer *layer = sk_own_layer(controller);
    const bool mirrored = sk_mirrored(&controller->percept);
    const int way = mirrored ? -1 : 1;
    SkCell start;
    if (!sk_nearest_open(&layer->walkable, sk_node_space(sk_here(controller), layer->size),
                         mirrored, &start)) {
        return;
    }
    metres = sk_min(metres, SK_NODE_SEARCH_METRES);
    bool seen[SIDE][SIDE] = {0};
    SkReachedNode queue[SIDE * SIDE];
    const SkVec2 first = sk_node_centre(start, layer->size);
    queue[0] = (SkReachedNode){start, first, 0, sk_distance2(first, avoided)};
    seen[SK_NODE_SEARCH_METRES][SK_NODE_SEARCH_METRES] = true;
    for (const SkReachedNode *from = queue, *end = queue + 1; from < end; from++) {
        if (!visit(context, from) || from->walked + 1 > metres) {
            continue;
        }
        for (const SkCell *step = STEPS; step < STEPS + SK_COUNT(STEPS); step++) {
            const SkCell to = sk_cell(from->node.x + way * step->x, from->node.y + way * step->y);
            bool *was_seen = &seen[to.y - start.y + SK_NODE_SEARCH_METRES]
                                  [to.x - start.x + SK_NODE_SEARCH_METRES];
            if (!*was_seen && can_step(&layer->walkable, from->node, to)) {
                const SkVec2 at = sk_node_centre(to, layer->size);
                *was_seen = true;
                queue[end++ - queue] =
                    (SkReachedNode){to, at, from->walked + (step->x && step->y ? 1.4142f : 1),
                                    sk_min(from->least_distance2, sk_distance2(at, avoided))};
            }
        }
    }
}
