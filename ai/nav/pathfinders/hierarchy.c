#include "ai/nav/pathfinders/hierarchy.h"

#include "ai/nav/support/successors.h"

typedef struct {
    SkCost cost;     // SK_NO_WAY where the climb hasn't been
    SkNode parent;   // SK_NO_NODE next to the end of the path
    unsigned onward; // the steps that can follow
} Foothold;

// All that can be reached upwards from one end of the path.
typedef struct {
    Foothold *holds; // for each node
    SkNode *reached;
    int reached_count;
    SkNode *entries; // the nodes of the top that are worth going on from
    int entry_count;
} Climb;

typedef struct {
    Climb start, goal;
    uint64_t *waiting; // a bit for each node
    int32_t *list;     // of links, then of the nodes or roads that are followed backwards
} Climber;

// Where a path leaves the start's climb, and where it joins the goal's.
typedef struct {
    SkCost cost;
    SkNode leaves, joins;
} Crossing;

static void *carve(char **memory, size_t bytes) {
    *memory += bytes;
    return *memory - bytes;
}

// One block, as the memory of the subgoal search is, so that free() releases either.
static Climber *create_climber(size_t count) {
    const size_t bit_bytes = (count / 64 + 1) * sizeof(uint64_t),
                 list_bytes = count * sizeof(SkNode);
    Climber *climber = sk_alloc(1, sizeof *climber + bit_bytes + 2 * count * sizeof(Foothold) +
                                       5 * list_bytes + sizeof(SkNode));
    char *memory = (char *)(climber + 1);
    climber->waiting = carve(&memory, bit_bytes);
    Climb *climbs[] = {&climber->start, &climber->goal};
    for (size_t end = 0; end < SK_COUNT(climbs); end++) {
        climbs[end]->holds = carve(&memory, count * sizeof(Foothold));
        climbs[end]->reached = carve(&memory, list_bytes);
        climbs[end]->entries = carve(&memory, list_bytes);
        for (size_t node = 0; node < count; node++) {
            climbs[end]->holds[node].cost = SK_NO_WAY;
        }
    }
    // Linking writes one place past its last link.
    climber->list = carve(&memory, list_bytes + sizeof(SkNode));
    return climber;
}

static inline void take_hold(const Climb *climb, uint64_t *waiting, SkNode node, Foothold hold) {
    climb->holds[node] = hold;
    waiting[(unsigned)node / 64] |= UINT64_C(1) << (unsigned)node % 64;
}

static void begin_climb(const SkHierarchy *hierarchy, const SkSearchGrid *search_grid,
                        const Climber *climber, Climb *climb, SkCell cell) {
    for (int i = 0; i < climb->reached_count; i++) {
        climb->holds[climb->reached[i]].cost = SK_NO_WAY;
    }
    climb->reached_count = climb->entry_count = 0;
    const SkCorners *corners = &hierarchy->subgoals.corners;
    const int link_count = sk_corners_link_cell(corners, search_grid, cell, climber->list);
    for (int i = 0; i < link_count; i++) {
        const SkCell corner = corners->cells[climber->list[i]];
        const unsigned onward = sk_steps_onward(sk_steps_between(corner, cell),
                                                sk_search_grid_moves(search_grid, corner));
        take_hold(climb, climber->waiting, hierarchy->node_of_corner[climber->list[i]],
                  (Foothold){sk_octile(cell, corner), SK_NO_NODE, onward});
    }
}

// Whether a way down from a higher node is shorter, so that no shortest path climbs through here.
static inline bool is_detour(const Climb *climb, Foothold hold, const SkArc *arc,
                             const SkArc *end) {
    SkCost from_above = SK_NO_WAY;
    for (; hold.parent != SK_NO_NODE && arc < end; arc++) {
        from_above = sk_least_cost(from_above, climb->holds[arc->to].cost + arc->cost);
    }
    return from_above < hold.cost;
}

static inline void climb_on(const SkHierarchy *hierarchy, Climb *climb, uint64_t *waiting,
                            SkNode node) {
    const Foothold hold = climb->holds[node];
    const SkArc *arc = sk_hierarchy_arcs(hierarchy, node),
                *end = sk_hierarchy_arcs(hierarchy, node + 1);
    climb->reached[climb->reached_count++] = node;
    if (is_detour(climb, hold, arc, end)) {
        return;
    }
    if (node >= hierarchy->top) {
        climb->entries[climb->entry_count++] = node;
        return;
    }
    for (; arc < end; arc++) {
        const SkCost cost = hold.cost + arc->cost;
        if ((cost < climb->holds[arc->to].cost) & sk_arc_follows(arc, hold.onward)) {
            take_hold(climb, waiting, arc->to, (Foothold){cost, node, arc->onward});
        }
    }
}

// Arcs lead to higher numbers, so taking the nodes in order needs no priority queue.
static void climb_from(const SkHierarchy *hierarchy, const SkSearchGrid *search_grid,
                       const Climber *climber, Climb *climb, SkCell cell) {
    begin_climb(hierarchy, search_grid, climber, climb, cell);
    uint64_t *waiting = climber->waiting;
    for (int word = 0, last = hierarchy->subgoals.corners.count / 64; word <= last; word++) {
        while (waiting[word]) {
            const SkNode node = word * 64 + __builtin_ctzll(waiting[word]);
            waiting[word] &= waiting[word] - 1;
            climb_on(hierarchy, climb, waiting, node);
        }
    }
}

static Crossing meet(const Climb *start, const Climb *goal) {
    Crossing best = {.cost = SK_NO_WAY};
    for (int i = 0; i < start->reached_count; i++) {
        const SkNode node = start->reached[i];
        const SkCost cost = start->holds[node].cost + goal->holds[node].cost;
        if (cost < best.cost) {
            best = (Crossing){cost, node, node};
        }
    }
    return best;
}

static inline SkCost cost_through(const SkHierarchy *hierarchy, const SkCost *row,
                                  const Climb *goal, int entry) {
    const SkNode node = goal->entries[entry];
    return row[node - hierarchy->top] + goal->holds[node].cost;
}

// Improves on `best` if a way across the top is shorter.
static Crossing look_up(const SkHierarchy *hierarchy, const Climb *start, const Climb *goal,
                        Crossing best) {
    for (int i = 0; i < start->entry_count; i++) {
        const SkNode leaves = start->entries[i];
        const SkCost *row = sk_hierarchy_row(hierarchy, leaves);
        SkCost rest = SK_NO_WAY;
        for (int entry = 0; entry < goal->entry_count; entry++) {
            rest = sk_least_cost(rest, cost_through(hierarchy, row, goal, entry));
        }
        if (start->holds[leaves].cost + rest < best.cost) {
            best = (Crossing){start->holds[leaves].cost + rest, leaves, SK_NO_NODE};
        }
    }
    for (int entry = 0; best.joins == SK_NO_NODE; entry++) {
        const SkCost rest =
            cost_through(hierarchy, sk_hierarchy_row(hierarchy, best.leaves), goal, entry);
        best.joins =
            start->holds[best.leaves].cost + rest == best.cost ? goal->entries[entry] : SK_NO_NODE;
    }
    return best;
}

static void follow_road(const SkHierarchy *hierarchy, SkWaypointList *list, int32_t road) {
    const int32_t *first = &hierarchy->first_waypoint[road];
    sk_waypoints_follow(list, &hierarchy->waypoints[first[0]], first[1] - first[0]);
}

// In either direction.
static void follow_arc(const SkHierarchy *hierarchy, SkWaypointList *list, SkNode lower,
                       SkNode higher) {
    const SkArc *arc = sk_hierarchy_arcs(hierarchy, lower);
    while (arc->to != higher) {
        arc++;
    }
    follow_road(hierarchy, list, arc->road);
}

// Follows the start's climb as far as `node`.
static void ascend(const SkHierarchy *hierarchy, const Climber *climber, SkWaypointList *list,
                   SkNode node) {
    const Foothold *holds = climber->start.holds;
    SkNode *stack = climber->list;
    for (*stack = node; holds[*stack].parent != SK_NO_NODE; stack++) {
        stack[1] = holds[*stack].parent;
    }
    sk_waypoints_cross(list, hierarchy->cells[*stack]);
    for (; stack > climber->list; stack--) {
        follow_arc(hierarchy, list, stack[0], stack[-1]);
    }
}

static void descend(const SkHierarchy *hierarchy, const Climb *climb, SkWaypointList *list,
                    SkNode node) {
    for (; climb->holds[node].parent != SK_NO_NODE; node = climb->holds[node].parent) {
        follow_arc(hierarchy, list, climb->holds[node].parent, node);
    }
}

// The arc that starts a shortest path to a higher node of the top.
static const SkArc *arc_towards(const SkHierarchy *hierarchy, SkNode lower, SkNode higher) {
    const SkCost *row = sk_hierarchy_row(hierarchy, higher);
    const SkArc *arc = sk_hierarchy_arcs(hierarchy, lower);
    while (arc->cost + row[arc->to - hierarchy->top] != row[lower - hierarchy->top]) {
        arc++;
    }
    return arc;
}

// The lower end moves up until the two meet.
static void cross_top(const SkHierarchy *hierarchy, const Climber *climber, SkWaypointList *list,
                      SkNode near, SkNode far) {
    int32_t *roads = climber->list;
    while (near != far) {
        if (near < far) {
            const SkArc *arc = arc_towards(hierarchy, near, far);
            follow_road(hierarchy, list, arc->road);
            near = arc->to;
        } else {
            const SkArc *arc = arc_towards(hierarchy, far, near);
            *roads++ = arc->road;
            far = arc->to;
        }
    }
    while (roads > climber->list) {
        follow_road(hierarchy, list, *--roads);
    }
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    const SkHierarchy *hierarchy = search->nav->tables.root;
    const SkSearchGrid *search_grid = &search->nav->search_grid;
    SkWaypointList *list = &search->list;
    if (!hierarchy->contracted) {
        sk_subgoals_find(search, &hierarchy->subgoals, from, to);
        return;
    }
    if (!sk_search_grid_can_cross(search_grid, from, to)) {
        if (!search->own) {
            search->own = create_climber((size_t)hierarchy->subgoals.corners.count);
        }
        Climber *climber = search->own;
        Climb *start = &climber->start, *goal = &climber->goal;
        climb_from(hierarchy, search_grid, climber, start, from);
        climb_from(hierarchy, search_grid, climber, goal, to);
        const Crossing best = look_up(hierarchy, start, goal, meet(start, goal));
        ascend(hierarchy, climber, list, best.leaves);
        cross_top(hierarchy, climber, list, best.leaves, best.joins);
        descend(hierarchy, goal, list, best.joins);
    }
    sk_waypoints_cross(list, to);
}

const SkNavMethods SK_HIERARCHY = {.prepare = sk_hierarchy_prepare, .find = find, .release = free};
