// Creates and clears the open list of a best-first search.
#include "ai/nav/support/open_list.h"

#include <string.h>

SkOpenList sk_open_list_create(int node_count) {
    return (SkOpenList){.visits = sk_alloc((size_t)node_count, sizeof(SkVisit)),
                        .node_count = (size_t)node_count};
}

void sk_open_list_destroy(SkOpenList *open_list) {
    free(open_list->visits);
    free(open_list->heap.items);
    free(open_list->ties);
}

void sk_open_list_clear(SkOpenList *open_list) {
    if (open_list->mark >= UINT32_MAX - 2) {
        memset(open_list->visits, 0, open_list->node_count * sizeof(SkVisit));
        open_list->mark = 0;
    }
    open_list->mark += 2;
    open_list->heap.count = open_list->tie_count = 0;
    open_list->estimate = -1;
}
