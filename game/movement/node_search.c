// Fills the window around an agent in which nearby nodes are searched.
#include "game/movement/node_search.h"

#include <string.h>

enum {
    CENTRE = SK_NODE_WINDOW_CENTRE,
    STRIDE = SK_NODE_WINDOW_STRIDE
};

bool sk_fill_node_window(SkNodeWindow *window, const SkController *controller, int reach) {
    const SkNavLayer *layer = sk_own_layer(controller);
    const SkGrid *walkable = &layer->walkable;
    SkCell start;
    if (!sk_nearest_open(walkable, sk_node_space(sk_here(controller), layer->size),
                         sk_mirrored(&controller->percept), &start)) {
        return false;
    }
    const int left = start.x > reach ? start.x - reach : 0;
    const int right = start.x + reach < walkable->width ? start.x + reach : walkable->width - 1;
    const size_t first = (size_t)(CENTRE - reach) * STRIDE, size = (size_t)(2 * reach + 1) * STRIDE;
    memset(window->open + first, 0, size);
    for (int offset = -reach; offset <= reach; offset++) {
        const SkCell node = sk_cell(start.x + offset, start.y + offset);
        window->nodes[CENTRE + offset] = node;
        window->centres[CENTRE + offset] = sk_node_centre(node, layer->size);
        if (sk_grid_holds(walkable, left, node.y)) {
            const int at = (CENTRE + offset) * STRIDE + CENTRE + left - start.x;
            memcpy(window->open + at, walkable->open + sk_grid_index(walkable, left, node.y),
                   (size_t)(right - left) + 1);
        }
    }
    memcpy(window->unseen + first, window->open + first, size);
    return true;
}
