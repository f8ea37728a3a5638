// Jump point search over precomputed bit arrays.
#include "ai/nav/pathfinders/jps.h"

typedef struct {
    const SkSearchGrid *search_grid;
    const SkJumpBits *jump_bits;
    SkOpenList *open_list;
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

static void mark_jump_points(const SkSearchGrid *search_grid, int direction,
                             uint8_t *restrict marks) {
    const uint8_t *open = search_grid->open;
    const int ahead = search_grid->step[direction], side = search_grid->step[sk_turn(direction, 1)];
    for (SkNode node = search_grid->width + 1, end = search_grid->size - node; node < end; node++) {
        marks[node] |= (uint8_t)(is_jump_point(open, node, ahead, side) << direction);
    }
}

void sk_jps_prepare(SkNav *nav, SkJumpBits *jump_bits) {
    const SkSearchGrid *search_grid = &nav->search_grid;
    uint8_t *marks = sk_alloc((size_t)search_grid->size, 1);
    for (SkNode node = 0; node < search_grid->size; node++) {
        marks[node] = search_grid->open[node] ? 0 : SK_STRAIGHT_MOVES;
    }
    for (int direction = 0; direction < SK_STRAIGHT_DIRECTIONS; direction++) {
        mark_jump_points(search_grid, direction, marks);
    }
    sk_jump_bits_prepare(jump_bits, &nav->tables, search_grid);
    for (int y = -1, node = 0; y < search_grid->height - 1; y++) {
        for (int x = -1; x < search_grid->width - 1; x++, node++) {
            for (unsigned left = marks[node]; left; left &= left - 1) {
                sk_jump_bits_mark(jump_bits, __builtin_ctz(left), x, y);
            }
        }
    }
    free(marks);
}

static void reach(const Jumps *jumps, SkCell cell) {
    const SkNode node = sk_search_grid_node(jumps->search_grid, cell);
    const SkCost cost = jumps->open_list->visits[jumps->node].cost + sk_octile(jumps->cell, cell);
    if (sk_open_list_improves(jumps->open_list, node, cost)) {
        sk_open_list_open(jumps->open_list, node, jumps->node, cost, sk_octile(cell, jumps->goal));
    }
}

static inline void jump_straight(const Jumps *jumps, SkCell from, int direction) {
    const int bit = sk_jump_bits_bit(jumps->jump_bits, direction, from.x, from.y);
    const int steps = sk_jump_bits_distance(jumps->jump_bits, bit);
    const int to_goal =
        sk_jump_bits_bit(jumps->jump_bits, direction, jumps->goal.x, jumps->goal.y) - bit;
    const SkCell stop = sk_cell_ahead(from, direction, steps);
    if (to_goal >= 0 && to_goal <= steps) {
        reach(jumps, jumps->goal);
    } else if (jumps->search_grid->open[sk_search_grid_node(jumps->search_grid, stop)]) {
        reach(jumps, stop);
    }
}

// The cells of the diagonal are not queued; what is seen from them is.
static void jump_diagonally(const Jumps *jumps, int direction) {
    SkCell cell = jumps->cell;
    for (SkNode node = jumps->node; jumps->search_grid->moves[node] >> direction & 1;
         node += jumps->search_grid->step[direction]) {
        cell = sk_cell_ahead(cell, direction, 1);
        jump_straight(jumps, cell, sk_turn(direction, 0));
        jump_straight(jumps, cell, sk_turn(direction, 1));
    }
}

// The moves that no path which avoids this node makes as well.
static unsigned moves_onward(const Jumps *jumps) {
    const SkSearchGrid *search_grid = jumps->search_grid;
    const SkNode parent = jumps->open_list->visits[jumps->node].parent;
    if (parent == SK_NO_NODE) {
        return SK_ALL_MOVES;
    }
    const int ahead = sk_straight_towards(sk_search_grid_cell(search_grid, parent), jumps->cell);
    const int right = sk_turn(ahead, 1), left = sk_turn(ahead, 3);
    unsigned moves = 1U << ahead;
    if (passes_corner(search_grid->open, jumps->node, search_grid->step[ahead],
                      search_grid->step[right])) {
        moves |= 1U << right | 1U << (SK_STRAIGHT_DIRECTIONS + ahead);
    }
    if (passes_corner(search_grid->open, jumps->node, search_grid->step[ahead],
                      search_grid->step[left])) {
        moves |= 1U << left | 1U << (SK_STRAIGHT_DIRECTIONS + left);
    }
    return moves;
}

// It searches from the end of the path, so that the parents lead the way from its start.
void sk_jps_find(SkNavSearch *search, const SkJumpBits *jump_bits, SkCell from, SkCell to) {
    const SkSearchGrid *search_grid = &search->nav->search_grid;
    SkOpenList *open_list = sk_search_open_list(search, search_grid->size);
    Jumps jumps = {
        .search_grid = search_grid, .jump_bits = jump_bits, .open_list = open_list, .goal = from};
    const SkNode target = sk_search_grid_node(search_grid, from);
    sk_open_list_open(open_list, sk_search_grid_node(search_grid, to), SK_NO_NODE, 0, 0);
    while ((jumps.node = sk_open_list_take(open_list)) != target) {
        jumps.cell = sk_search_grid_cell(search_grid, jumps.node);
        for (unsigned moves = moves_onward(&jumps) & search_grid->moves[jumps.node]; moves;
             moves &= moves - 1) {
            const int direction = __builtin_ctz(moves);
            if (direction < SK_STRAIGHT_DIRECTIONS) {
                jump_straight(&jumps, jumps.cell, direction);
            } else {
                jump_diagonally(&jumps, direction);
            }
        }
    }
    for (SkNode node = target; (node = open_list->visits[node].parent) != SK_NO_NODE;) {
        const SkCell cell = sk_search_grid_cell(search_grid, node);
        sk_waypoints_line(&search->path, sk_bend(cell, search->path.end));
        sk_waypoints_line(&search->path, cell);
    }
}

static void prepare(SkNav *nav) {
    sk_jps_prepare(nav, sk_tables_root(&nav->tables, sizeof(SkJumpBits)));
}

static void update(SkNav *nav, SkCell changed) {
    const SkSearchGrid *search_grid = &nav->search_grid;
    for (int y = changed.y - 1; y <= changed.y + 1; y++) {
        for (int x = changed.x - 1; x <= changed.x + 1; x++) {
            const SkNode node = sk_search_grid_node(search_grid, sk_cell(x, y));
            for (int direction = 0; direction < SK_STRAIGHT_DIRECTIONS; direction++) {
                const bool jump_bits =
                    !search_grid->open[node] ||
                    is_jump_point(search_grid->open, node, search_grid->step[direction],
                                  search_grid->step[sk_turn(direction, 1)]);
                (jump_bits ? sk_jump_bits_mark : sk_jump_bits_unmark)(nav->tables.root, direction,
                                                                      x, y);
            }
        }
    }
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    sk_jps_find(search, search->nav->tables.root, from, to);
}

const SkNavMethods SK_JPS = {.prepare = prepare, .update = update, .find = find};
