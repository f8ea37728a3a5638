// A breadth-first search over the nodes near a body.
#include "sim/map/node_search.h"

#include <stdlib.h>
#include <string.h>

static bool fits(const SkNodeSearch *search, int left, int top) {
    for (int y = top; y < top + search->size; y++) {
        for (int x = left; x < left + search->size; x++) {
            if (!sk_grid_open(search->floor, x, y)) {
                return false;
            }
        }
    }
    return true;
}

void sk_node_search_expand(SkNodeSearch *search, const SkSearchedNode *from) {
    static const int STEPS[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const SkCell start = search->queue[0].node;
    const int sign = search->mirrored ? -1 : 1;
    for (size_t step = 0; step < SK_COUNT(STEPS); step++) {
        const int x = from->node.x + sign * STEPS[step][0],
                  y = from->node.y + sign * STEPS[step][1];
        if (!fits(search, x, y)) {
            continue;
        }
        if (abs(x - start.x) > SK_SEARCH_REACH || abs(y - start.y) > SK_SEARCH_REACH) {
            search->clipped = true;
            continue;
        }
        uint64_t *row = &search->seen[y - start.y + SK_SEARCH_REACH];
        const uint64_t bit = UINT64_C(1) << (x - start.x + SK_SEARCH_REACH);
        if (!(*row & bit)) {
            *row |= bit;
            search->queue[search->count++] = (SkSearchedNode){
                sk_cell(x, y), from == search->queue ? sk_cell(x, y) : from->first_step};
        }
    }
}

void sk_node_search_start(SkNodeSearch *search, const SkGrid *floor, SkVec2 at, int size,
                          bool mirrored) {
    const SkCell start = sk_cell_at(floor, sk_node_space(at, size), mirrored);
    search->floor = floor;
    search->size = size;
    search->mirrored = mirrored;
    search->clipped = false;
    search->next = search->count = 1;
    memset(search->seen, 0, sizeof search->seen);
    search->seen[SK_SEARCH_REACH] = UINT64_C(1) << SK_SEARCH_REACH;
    search->queue[0] = (SkSearchedNode){start, start};
    sk_node_search_expand(search, search->queue);
}

const SkSearchedNode *sk_node_search_next(SkNodeSearch *search) {
    return search->next < search->count ? &search->queue[search->next++] : NULL;
}
