// The working memory that a search provides to its pathfinder.
#include "ai/nav/pathfinder.h"

SkOpenList *sk_search_open_list(SkNavSearch *search, int node_count) {
    if (!search->open_list.visits) {
        search->open_list = sk_open_list_create(node_count);
    }
    sk_open_list_clear(&search->open_list);
    return &search->open_list;
}
