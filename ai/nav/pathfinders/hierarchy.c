// Path queries on the contraction hierarchy.
#include "ai/nav/pathfinders/hierarchy.h"

#include "ai/nav/support/successors.h"

typedef struct {
    SkCost cost;     // SK_INFINITE_COST if not reached
    SkNode parent;   // SK_NO_NODE next to the end of the path
    unsigned onward; // the steps that can follow
} Label;

// The upward search from one end of the path.
typedef struct {
    Label *labels; // for each node
    SkNode *reached;
    int reached_count;
    SkNode *entries; // the nodes of the top that are worth going on from
    int entry_count;
} UpwardSearch;

typedef struct {
    UpwardSearch start, goal;
    uint64_t *waiting; // a bit for each node
    int32_t *buffer;   // of links, then of nodes or edges to follow backwards
} Query;

// The nodes where a path leaves the start's upward search, and joins the goal's.
typedef struct {
    SkCost cost;
    SkNode leaves, joins;
} Crossing;

static void *allocate_part(char **memory, size_t bytes) {
    *memory += bytes;
    return *memory - bytes;
}

// One block, as the memory of the subgoal search is, so that free() releases either.
static Query *create_query(size_t count) {
    const size_t bit_bytes = (count / 64 + 1) * sizeof(uint64_t),
                 list_bytes = count * sizeof(SkNode);
    Query *query = sk_alloc(1, sizeof *query + bit_bytes + 2 * count * sizeof(Label) +
                                   5 * list_bytes + sizeof(SkNode));
    char *memory = (char *)(query + 1);
    query->waiting = allocate_part(&memory, bit_bytes);
    UpwardSearch *searches[] = {&query->start, &query->goal};
    for (size_t end = 0; end < SK_COUNT(searches); end++) {
        searches[end]->labels = allocate_part(&memory, count * sizeof(Label));
        searches[end]->reached = allocate_part(&memory, list_bytes);
        searches[end]->entries = allocate_part(&memory, list_bytes);
        for (size_t node = 0; node < count; node++) {
            searches[end]->labels[node].cost = SK_INFINITE_COST;
        }
    }
    // Linking writes one place past its last link.
    query->buffer = allocate_part(&memory, list_bytes + sizeof(SkNode));
    return query;
}

static inline void set_label(const UpwardSearch *upward, uint64_t *waiting, SkNode node,
                             Label label) {
    upward->labels[node] = label;
    waiting[(unsigned)node / 64] |= UINT64_C(1) << (unsigned)node % 64;
}

static void begin_upward_search(const SkHierarchy *hierarchy, const SkSearchGrid *search_grid,
                                const Query *query, UpwardSearch *upward, SkCell cell) {
    for (int i = 0; i < upward->reached_count; i++) {
        upward->labels[upward->reached[i]].cost = SK_INFINITE_COST;
    }
    upward->reached_count = upward->entry_count = 0;
    const SkCorners *corners = &hierarchy->subgoals.corners;
    const int link_count = sk_corners_link_cell(corners, search_grid, cell, query->buffer);
    for (int i = 0; i < link_count; i++) {
        const SkCell corner = corners->cells[query->buffer[i]];
        const unsigned onward = sk_steps_onward(sk_steps_between(corner, cell),
                                                sk_search_grid_moves(search_grid, corner));
        set_label(upward, query->waiting, hierarchy->node_of_corner[query->buffer[i]],
                  (Label){sk_octile(cell, corner), SK_NO_NODE, onward});
    }
}

// Stall-on-demand: if a way down from a higher node is shorter, no shortest path goes up from here.
static inline bool is_stalled(const UpwardSearch *upward, Label label, const SkArc *arc,
                              const SkArc *end) {
    SkCost from_above = SK_INFINITE_COST;
    for (; label.parent != SK_NO_NODE && arc < end; arc++) {
        from_above = sk_least_cost(from_above, upward->labels[arc->to].cost + arc->cost);
    }
    return from_above < label.cost;
}

static inline void expand(const SkHierarchy *hierarchy, UpwardSearch *upward, uint64_t *waiting,
                          SkNode node) {
    const Label label = upward->labels[node];
    const SkArc *arc = sk_hierarchy_arcs(hierarchy, node),
                *end = sk_hierarchy_arcs(hierarchy, node + 1);
    upward->reached[upward->reached_count++] = node;
    if (is_stalled(upward, label, arc, end)) {
        return;
    }
    if (node >= hierarchy->top) {
        upward->entries[upward->entry_count++] = node;
        return;
    }
    for (; arc < end; arc++) {
        const SkCost cost = label.cost + arc->cost;
        if ((cost < upward->labels[arc->to].cost) & sk_arc_follows(arc, label.onward)) {
            set_label(upward, waiting, arc->to, (Label){cost, node, arc->onward});
        }
    }
}

// Arcs lead to higher numbers, so taking the nodes in order needs no priority queue.
static void search_upward(const SkHierarchy *hierarchy, const SkSearchGrid *search_grid,
                          const Query *query, UpwardSearch *upward, SkCell cell) {
    begin_upward_search(hierarchy, search_grid, query, upward, cell);
    uint64_t *waiting = query->waiting;
    for (int word = 0, last = hierarchy->subgoals.corners.count / 64; word <= last; word++) {
        while (waiting[word]) {
            const SkNode node = word * 64 + __builtin_ctzll(waiting[word]);
            waiting[word] &= waiting[word] - 1;
            expand(hierarchy, upward, waiting, node);
        }
    }
}

static Crossing meet(const UpwardSearch *start, const UpwardSearch *goal) {
    Crossing best = {.cost = SK_INFINITE_COST};
    for (int i = 0; i < start->reached_count; i++) {
        const SkNode node = start->reached[i];
        const SkCost cost = start->labels[node].cost + goal->labels[node].cost;
        if (cost < best.cost) {
            best = (Crossing){cost, node, node};
        }
    }
    return best;
}

static inline SkCost cost_through(const SkHierarchy *hierarchy, const SkCost *row,
                                  const UpwardSearch *goal, int entry) {
    const SkNode node = goal->entries[entry];
    return row[node - hierarchy->top] + goal->labels[node].cost;
}

// Improves on `best` if a way across the top is shorter.
static Crossing look_up(const SkHierarchy *hierarchy, const UpwardSearch *start,
                        const UpwardSearch *goal, Crossing best) {
    for (int i = 0; i < start->entry_count; i++) {
        const SkNode leaves = start->entries[i];
        const SkCost *row = sk_hierarchy_row(hierarchy, leaves);
        SkCost rest = SK_INFINITE_COST;
        for (int entry = 0; entry < goal->entry_count; entry++) {
            rest = sk_least_cost(rest, cost_through(hierarchy, row, goal, entry));
        }
        if (start->labels[leaves].cost + rest < best.cost) {
            best = (Crossing){start->labels[leaves].cost + rest, leaves, SK_NO_NODE};
        }
    }
    for (int entry = 0; best.joins == SK_NO_NODE; entry++) {
        const SkCost rest =
            cost_through(hierarchy, sk_hierarchy_row(hierarchy, best.leaves), goal, entry);
        best.joins =
            start->labels[best.leaves].cost + rest == best.cost ? goal->entries[entry] : SK_NO_NODE;
    }
    return best;
}

static void follow_edge(const SkHierarchy *hierarchy, SkWaypointList *path, int32_t edge) {
    const int32_t *first = &hierarchy->first_waypoint[edge];
    sk_waypoints_follow(path, &hierarchy->waypoints[first[0]], first[1] - first[0]);
}

// In either direction.
static void follow_arc(const SkHierarchy *hierarchy, SkWaypointList *path, SkNode lower,
                       SkNode higher) {
    const SkArc *arc = sk_hierarchy_arcs(hierarchy, lower);
    while (arc->to != higher) {
        arc++;
    }
    follow_edge(hierarchy, path, arc->edge);
}

// Appends the path from the start up to `node`.
static void ascend(const SkHierarchy *hierarchy, const Query *query, SkWaypointList *path,
                   SkNode node) {
    const Label *labels = query->start.labels;
    SkNode *stack = query->buffer;
    for (*stack = node; labels[*stack].parent != SK_NO_NODE; stack++) {
        stack[1] = labels[*stack].parent;
    }
    sk_waypoints_cross(path, hierarchy->cells[*stack]);
    for (; stack > query->buffer; stack--) {
        follow_arc(hierarchy, path, stack[0], stack[-1]);
    }
}

static void descend(const SkHierarchy *hierarchy, const UpwardSearch *upward, SkWaypointList *path,
                    SkNode node) {
    for (; upward->labels[node].parent != SK_NO_NODE; node = upward->labels[node].parent) {
        follow_arc(hierarchy, path, upward->labels[node].parent, node);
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
static void cross_top(const SkHierarchy *hierarchy, const Query *query, SkWaypointList *path,
                      SkNode near, SkNode far) {
    int32_t *edges = query->buffer;
    while (near != far) {
        if (near < far) {
            const SkArc *arc = arc_towards(hierarchy, near, far);
            follow_edge(hierarchy, path, arc->edge);
            near = arc->to;
        } else {
            const SkArc *arc = arc_towards(hierarchy, far, near);
            *edges++ = arc->edge;
            far = arc->to;
        }
    }
    while (edges > query->buffer) {
        follow_edge(hierarchy, path, *--edges);
    }
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    const SkHierarchy *hierarchy = search->nav->tables.root;
    const SkSearchGrid *search_grid = &search->nav->search_grid;
    SkWaypointList *path = &search->path;
    if (!hierarchy->contracted) {
        sk_subgoals_find(search, &hierarchy->subgoals, from, to);
        return;
    }
    if (!sk_search_grid_can_cross(search_grid, from, to)) {
        if (!search->scratch) {
            search->scratch = create_query((size_t)hierarchy->subgoals.corners.count);
        }
        Query *query = search->scratch;
        UpwardSearch *start = &query->start, *goal = &query->goal;
        search_upward(hierarchy, search_grid, query, start, from);
        search_upward(hierarchy, search_grid, query, goal, to);
        const Crossing best = look_up(hierarchy, start, goal, meet(start, goal));
        ascend(hierarchy, query, path, best.leaves);
        cross_top(hierarchy, query, path, best.leaves, best.joins);
        descend(hierarchy, goal, path, best.joins);
    }
    sk_waypoints_cross(path, to);
}

const SkNavMethods SK_HIERARCHY = {.prepare = sk_hierarchy_prepare, .find = find, .release = free};
