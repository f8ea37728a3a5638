// A field that leads to the goal from everywhere, shared by all queries with that goal.
#include "ai/nav/support/flow_fields.h"

static void add_goal(const SkNav *nav, int goal, SkFlood *flood) {
    (void)nav;
    sk_flood_add_source(flood, goal);
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    const SkBoard *board = &search->nav->board;
    sk_field_follow(sk_fields_get(search, sk_board_node(board, to), board->size, add_goal, from),
                    board, &search->trail);
}

const SkNavMethods SK_FLOW = {.find = find, .release = sk_fields_release};
