// Breadth-first search over nearby nodes, in a window around the agent.
#include "game/movement/node_search.h"

#include "game/movement/nodes.h"

#include <string.h>

enum {
    CENTRE = SK_NODE_SEARCH_METRES + 1,
    SIDE = 2 * CENTRE + 1,
    OPEN = 1,
    UNSEEN = 2 // set only on open nodes
};

static const SkCell STEPS[] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                               {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

// Copies the nodes within `reach` of the start to the middle of the window, so that steps need no
// test of the map's edges.
static void fill_window(uint8_t window[SIDE][SIDE], const SkGrid *walkable, SkCell start,
                        int reach) {
    const int left = start.x > reach ? start.x - reach : 0;
    const int right = start.x + reach < walkable->width ? start.x + reach : walkable->width - 1;
    for (int y = start.y - reach; y <= start.y + reach; y++) {
        uint8_t *row = memset(window[y - start.y + CENTRE], 0, SIDE);
        if (sk_grid_holds(walkable, left, y)) {
            const uint8_t *restrict open = walkable->open + sk_grid_index(walkable, left, y);
            row += left - start.x + CENTRE;
            for (int x = 0; x <= right - left; x++) {
                row[x] = open[x] ? OPEN | UNSEEN : 0;
            }
        }
    }
}

// A bit for each of STEPS that leads to an unseen node. It has no branch, as none could be guessed.
static inline unsigned fresh_steps(const uint8_t *node, ptrdiff_t way) {
    unsigned steps = 0;
#pragma GCC unroll 8
    for (size_t index = 0; index < SK_COUNT(STEPS); index++) {
        const ptrdiff_t across = way * STEPS[index].x, down = way * STEPS[index].y * SIDE;
        steps |= (unsigned)(node[across + down] / UNSEEN & node[across] & node[down]) << index;
    }
    return steps;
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
    uint8_t window[SIDE][SIDE];
    fill_window(window, &layer->walkable, start, (int)metres + 1);
    window[CENTRE][CENTRE] = OPEN;
    SkReachedNode queue[SIDE * SIDE];
    const SkVec2 first = sk_node_centre(start, layer->size);
    queue[0] = (SkReachedNode){start, first, 0, sk_distance2(first, avoided)};
    for (const SkReachedNode *from = queue, *end = queue + 1; from < end; from++) {
        if (!visit(context, from) || from->walked + 1 > metres) {
            continue;
        }
        const ptrdiff_t row = from->node.y - start.y + CENTRE;
        uint8_t *node = (uint8_t *)window + row * SIDE + (from->node.x - start.x + CENTRE);
        for (unsigned steps = fresh_steps(node, way); steps; steps &= steps - 1) {
            const SkCell step = STEPS[__builtin_ctz(steps)];
            const SkCell to = sk_cell(from->node.x + way * step.x, from->node.y + way * step.y);
            const SkVec2 at = sk_node_centre(to, layer->size);
            node[(ptrdiff_t)way * (step.y * SIDE + step.x)] = OPEN;
            queue[end++ - queue] =
                (SkReachedNode){to, at, from->walked + (step.x && step.y ? 1.4142f : 1),
                                sk_min(from->least_distance2, sk_distance2(at, avoided))};
        }
    }
}
