// Breadth-first search over the nodes that an agent can walk to nearby, for choosing a place.
#pragma once

#include "game/movement/nodes.h"

enum {
    SK_NODE_SEARCH_METRES = 32, // the longest walk
    SK_NODE_WINDOW_CENTRE = SK_NODE_SEARCH_METRES + 1,
    SK_NODE_WINDOW_SIDE = 2 * SK_NODE_WINDOW_CENTRE + 1,
    SK_NODE_WINDOW_STRIDE = 128
};

typedef struct {
    SkCell node;
    SkVec2 at;             // where the body's centre would be
    float walked;          // metres, along the way by which the search came
    float least_distance2; // from `avoided`, on that way
} SkReachedNode;

// Returns false to go no further from this node.
typedef bool SkNodeVisitor(void *context, const SkReachedNode *reached);

// The nodes around the start, so that steps need no test of the map's edges.
typedef struct {
    uint8_t open[SK_NODE_WINDOW_SIDE * SK_NODE_WINDOW_STRIDE]; // 0 or 1
    uint8_t unseen[SK_NODE_WINDOW_SIDE * SK_NODE_WINDOW_STRIDE];
    SkCell nodes[SK_NODE_WINDOW_SIDE];   // the x of each column, and the y of each row
    SkVec2 centres[SK_NODE_WINDOW_SIDE]; // likewise
} SkNodeWindow;

// Fills the window up to `reach` nodes from the agent's own. False if its body fits nowhere.
bool sk_fill_node_window(SkNodeWindow *window, const SkController *controller, int reach);

// An entry of the queue holds the node's index in the window, whether the step to it was diagonal,
// and its parent's place in the queue.
enum {
    SK_ENTRY_DIAGONAL = 1 << 15,
    SK_ENTRY_PARENT = 1 << 16
};

// Queues a node's unseen neighbours, and returns the queue's new end. It has no branch, as none
// could be predicted: every neighbour is written, but the end moves past only the unseen. A `way`
// of -1 mirrors their order.
static inline __attribute__((always_inline)) uint32_t *
sk_expand_node(SkNodeWindow *window, uint32_t node, uint32_t place, int way, uint32_t *end) {
    static const SkCell STEPS[] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                   {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    const uint8_t *open = window->open + node;
    uint8_t *unseen = window->unseen + node;
#pragma GCC unroll 8
    for (size_t index = 0; index < SK_COUNT(STEPS); index++) {
        const int across = way * STEPS[index].x,
                  down = way * STEPS[index].y * SK_NODE_WINDOW_STRIDE;
        const int to = across + down;
        const bool diagonal = across && down;
        const uint8_t fresh = unseen[to] & (diagonal ? open[across] & open[down] : UINT8_MAX);
        unseen[to] ^= fresh;
        *end = place * SK_ENTRY_PARENT + node + (uint32_t)(diagonal * SK_ENTRY_DIAGONAL + to);
        end += fresh;
    }
    return end;
}

// Visits each node within a walk of `metres` once, from the agent's own outward. It is inlined so
// that `visit` is too.
static inline __attribute__((always_inline)) void sk_search_nodes(const SkController *controller,
                                                                  float metres, SkVec2 avoided,
                                                                  SkNodeVisitor *visit,
                                                                  void *context) {
    metres = sk_min(metres, SK_NODE_SEARCH_METRES);
    SkNodeWindow window;
    if (!sk_fill_node_window(&window, controller, (int)metres + 1)) {
        return;
    }
    const bool mirrored = sk_mirrored(&controller->percept);
    static const float STEP_METRES[] = {1, 1.4142f};
    uint32_t queue[SK_NODE_WINDOW_SIDE * SK_NODE_WINDOW_SIDE], *end = queue + 1;
    float walked[SK_COUNT(queue)], least_distances2[SK_COUNT(queue)];
    // The start is its own parent, one step back.
    queue[0] = SK_NODE_WINDOW_CENTRE * (SK_NODE_WINDOW_STRIDE + 1);
    window.unseen[queue[0]] = 0;
    walked[0] = -1;
    least_distances2[0] = INFINITY;
    for (uint32_t place = 0; queue + place < end; place++) {
        const uint32_t node = queue[place] % SK_ENTRY_DIAGONAL,
                       parent = queue[place] / SK_ENTRY_PARENT;
        const uint32_t column = node % SK_NODE_WINDOW_STRIDE, row = node / SK_NODE_WINDOW_STRIDE;
        const SkVec2 at = {window.centres[column].x, window.centres[row].y};
        walked[place] = walked[parent] + STEP_METRES[queue[place] / SK_ENTRY_DIAGONAL % 2];
        least_distances2[place] = sk_min(least_distances2[parent], sk_distance2(at, avoided));
        const SkReachedNode reached = {{window.nodes[column].x, window.nodes[row].y},
                                       at,
                                       walked[place],
                                       least_distances2[place]};
        if (visit(context, &reached) && reached.walked + 1 <= metres) {
            end = mirrored ? sk_expand_node(&window, node, place, -1, end)
                           : sk_expand_node(&window, node, place, 1, end);
        }
    }
}
