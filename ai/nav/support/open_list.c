#include "ai/nav/support/open_list.h"

#include <string.h>

SkFrontier sk_frontier_create(int node_count) {
    return (SkFrontier){.visits = sk_alloc((size_t)node_count, sizeof(SkVisit)),
                        .node_count = (size_t)node_count};
}

void sk_frontier_destroy(SkFrontier *frontier) {
    free(frontier->visits);
    free(frontier->heap.items);
    free(frontier->ties);
}

void sk_frontier_clear(SkFrontier *frontier) {
    if (frontier->mark >= UINT32_MAX - 2) {
        memset(frontier->visits, 0, frontier->node_count * sizeof(SkVisit));
        frontier->mark = 0;
    }
    frontier->mark += 2;
    frontier->heap.count = frontier->tie_count = 0;
    frontier->estimate = -1;
}
