#include "ai/nav/pathfinders/jps.h"

typedef struct {
    const SkBoard *board;
    const SkStops *stops;
    SkFrontier *frontier;
    SkCell goal;
    SkNode node; // being expanded
    SkCell cell;
} Jumps;

// Whether going straight into `node` passes the end of a wall on that side.
static int passes_corner(const uint8_t *open, SkNode node, int ahead, int side) {
    return open[node + side] & ~open[node + side - ahead];
}

static inline int is_jump_point(const uint8_t *open, SkNode node, int ahead, int side) {
    return passes_corner(open, node, ahead, side) | passes_corner(open, node, ahead, -side);
}

static void mark_jump_points(const SkBoard *board, int direction, uint8_t *restrict marks) {
    const uint8_t *open = board->open;
    const int ahead = board->step[direction], side = board->step[sk_turn(direction, 1)];
    for (SkNode node = board->width + 1, end = board->size - node; node < end; node++) {
        marks[node] |= (uint8_t)(is_jump_point(open, node, ahead, side) << direction);
    }
}

void sk_jps_prepare(SkNav *nav, SkStops *stops) {
    const SkBoard *board = &nav->board;
    uint8_t *marks = sk_alloc((size_t)board->size, 1);
    for (SkNode node = 0; node < board->size; node++) {
        marks[node] = board->open[node] ? 0 : SK_STRAIGHT_MOVES;
    }
    for (int direction = 0; direction < SK_STRAIGHT_DIRECTIONS; direction++) {
        mark_jump_points(board, direction, marks);
    }
    sk_stops_prepare(stops, &nav->tables, board);
    for (int y = -1, node = 0; y < board->height - 1; y++) {
        for (int x = -1; x < board->width - 1; x++, node++) {
            for (unsigned left = marks[node]; left; left &= left - 1) {
                sk_stops_mark(stops, __builtin_ctz(left), x, y);
            }
        }
    }
    free(marks);
}

static void reach(const Jumps *jumps, SkCell cell) {
    const SkNode node = sk_board_node(jumps->board, cell);
    const SkCost cost = jumps->frontier->visits[jumps->node].cost + sk_octile(jumps->cell, cell);
    if (sk_frontier_improves(jumps->frontier, node, cost)) {
        sk_frontier_open(jumps->frontier, node, jumps->node, cost, sk_octile(cell, jumps->goal));
    }
}

static inline void jump_straight(const Jumps *jumps, SkCell from, int direction) {
    const int bit = sk_stops_bit(jumps->stops, direction, from.x, from.y);
    const int steps = sk_stops_distance(jumps->stops, bit);
    const int to_goal = sk_stops_bit(jumps->stops, direction, jumps->goal.x, jumps->goal.y) - bit;
    const SkCell stop = sk_cell_ahead(from, direction, steps);
    if (to_goal >= 0 && to_goal <= steps) {
        reach(jumps, jumps->goal);
    } else if (jumps->board->open[sk_board_node(jumps->board, stop)]) {
        reach(jumps, stop);
    }
}

// The cells of the diagonal are not queued; what is seen from them is.
static void jump_diagonally(const Jumps *jumps, int direction) {
    SkCell cell = jumps->cell;
    for (SkNode node = jumps->node; jumps->board->moves[node] >> direction & 1;
         node += jumps->board->step[direction]) {
        cell = sk_cell_ahead(cell, direction, 1);
        jump_straight(jumps, cell, sk_turn(direction, 0));
        jump_straight(jumps, cell, sk_turn(direction, 1));
    }
}

// The moves that no path which avoids this node makes as well.
static unsigned moves_onward(const Jumps *jumps) {
    const SkBoard *board = jumps->board;
    const SkNode parent = jumps->frontier->visits[jumps->node].parent;
    if (parent == SK_NO_NODE) {
        return SK_ALL_MOVES;
    }
    const int ahead = sk_straight_towards(sk_board_cell(board, parent), jumps->cell);
    const int right = sk_turn(ahead, 1), left = sk_turn(ahead, 3);
    unsigned moves = 1U << ahead;
    if (passes_corner(board->open, jumps->node, board->step[ahead], board->step[right])) {
        moves |= 1U << right | 1U << (SK_STRAIGHT_DIRECTIONS + ahead);
    }
    if (passes_corner(board->open, jumps->node, board->step[ahead], board->step[left])) {
        moves |= 1U << left | 1U << (SK_STRAIGHT_DIRECTIONS + left);
    }
    return moves;
}

// It searches from the end of the path, so that the parents lead the way from its start.
void sk_jps_find(SkNavSearch *search, const SkStops *stops, SkCell from, SkCell to) {
    const SkBoard *board = &search->nav->board;
    SkFrontier *frontier = sk_search_frontier(search, board->size);
    Jumps jumps = {.board = board, .stops = stops, .frontier = frontier, .goal = from};
    const SkNode target = sk_board_node(board, from);
    sk_frontier_open(frontier, sk_board_node(board, to), SK_NO_NODE, 0, 0);
    while ((jumps.node = sk_frontier_take(frontier)) != target) {
        jumps.cell = sk_board_cell(board, jumps.node);
        for (unsigned moves = moves_onward(&jumps) & board->moves[jumps.node]; moves;
             moves &= moves - 1) {
            const int direction = __builtin_ctz(moves);
            if (direction < SK_STRAIGHT_DIRECTIONS) {
                jump_straight(&jumps, jumps.cell, direction);
            } else {
                jump_diagonally(&jumps, direction);
            }
        }
    }
    for (SkNode node = target; (node = frontier->visits[node].parent) != SK_NO_NODE;) {
        const SkCell cell = sk_board_cell(board, node);
        sk_trail_line(&search->trail, sk_bend(cell, search->trail.end));
        sk_trail_line(&search->trail, cell);
    }
}

static void prepare(SkNav *nav) {
    sk_jps_prepare(nav, sk_tables_root(&nav->tables, sizeof(SkStops)));
}

static void update(SkNav *nav, SkCell changed) {
    const SkBoard *board = &nav->board;
    for (int y = changed.y - 1; y <= changed.y + 1; y++) {
        for (int x = changed.x - 1; x <= changed.x + 1; x++) {
            const SkNode node = sk_board_node(board, sk_cell(x, y));
            for (int direction = 0; direction < SK_STRAIGHT_DIRECTIONS; direction++) {
                const bool stops =
                    !board->open[node] || is_jump_point(board->open, node, board->step[direction],
                                                        board->step[sk_turn(direction, 1)]);
                (stops ? sk_stops_mark : sk_stops_unmark)(nav->tables.root, direction, x, y);
            }
        }
    }
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    sk_jps_find(search, search->nav->tables.root, from, to);
}

const SkNavMethods SK_JPS = {.prepare = prepare, .update = update, .find = find};
