// Builds the subgoal graph, and searches it with A*.
#include "ai/nav/pathfinders/subgoals.h"

#include "ai/nav/pathfinders/jps.h"
#include "ai/nav/support/successors.h"

// Limits count work, never time, so that every machine builds the same tables.
enum {
    MAX_CORNERS = 1 << 19,
    MAX_LINKS = 1 << 23,
    MAX_LINKING_WORK = 1 << 26
};

static bool link_corners(SkSubgoals *subgoals, SkTables *tables, const SkSearchGrid *search_grid) {
    const SkCorners *corners = &subgoals->corners;
    SK_TABLE(tables, subgoals->first_link, corners->count + 1);
    size_t count = 0, capacity = 0;
    int64_t work = 0;
    SkNode node = 0;
    for (; node < corners->count && work < MAX_LINKING_WORK && count < MAX_LINKS; node++) {
        const SkCell cell = corners->cells[node];
        const unsigned slants = sk_grazing_slants(sk_search_grid_moves(search_grid, cell));
        subgoals->links = sk_reserve(subgoals->links, &capacity,
                                     count + sk_corners_max_links(search_grid), sizeof(SkNode));
        count += (size_t)sk_corners_link(corners, search_grid, cell, slants,
                                         subgoals->links + count, &work);
        subgoals->first_link[node + 1] = (int32_t)count;
    }
    SK_KEEP(tables, subgoals->links, count);
    return node == corners->count;
}

void sk_subgoals_prepare(SkNav *nav, SkSubgoals *subgoals) {
    subgoals->linked =
        sk_corners_prepare(&subgoals->corners, &nav->tables, &nav->search_grid, MAX_CORNERS) &&
        link_corners(subgoals, &nav->tables, &nav->search_grid);
}

static void note_link_steps(SkSubgoals *subgoals, SkTables *tables) {
    const SkCorners *corners = &subgoals->corners;
    SK_TABLE(tables, subgoals->link_steps, subgoals->first_link[corners->count]);
    for (SkNode node = 0; node < corners->count; node++) {
        for (int32_t i = subgoals->first_link[node]; i < subgoals->first_link[node + 1]; i++) {
            subgoals->link_steps[i] =
                (uint8_t)sk_steps_between(corners->cells[node], corners->cells[subgoals->links[i]]);
        }
    }
}

void sk_subgoals_prepare_search(SkNav *nav, SkSubgoals *subgoals) {
    const SkCorners *corners = &subgoals->corners;
    if (!subgoals->linked) {
        sk_jps_prepare(nav, &subgoals->jump_bits);
        return;
    }
    note_link_steps(subgoals, &nav->tables);
    if (nav->search_grid.size <= SK_MAX_LANDMARK_CELLS) {
        SK_TABLE(&nav->tables, subgoals->landmarks, corners->count);
        sk_landmarks_measure(nav, corners->cells, corners->count, subgoals->landmarks);
    }
}

// The search runs from the end of the path, so that the parents lead the way from its start.
typedef struct {
    const SkSubgoals *subgoals;
    const SkSearchGrid *search_grid;
    SkOpenList *open_list;
    SkCell origin, target;
    SkLandmarks target_landmarks;
    SkNode *onward_links;    // of the corner being expanded
    const bool *sees_target; // for each corner
} Query;

static SkCost lower_bound(const Query *query, SkNode node) {
    const SkSubgoals *subgoals = query->subgoals;
    const SkCost octile = sk_octile(subgoals->corners.cells[node], query->target);
    return subgoals->landmarks
               ? sk_greatest_cost(octile, sk_landmarks_bound(&subgoals->landmarks[node],
                                                             &query->target_landmarks))
               : octile;
}

static SkLandmarks landmarks_through(const SkSubgoals *subgoals, SkCell cell, const SkNode *links,
                                     int count) {
    SkLandmarks least = {{0}};
    for (int i = 0; subgoals->landmarks && i < count; i++) {
        const SkCost last_leg = sk_octile(cell, subgoals->corners.cells[links[i]]);
        for (int landmark = 0; landmark < SK_LANDMARKS; landmark++) {
            const SkCost cost = subgoals->landmarks[links[i]].from[landmark] + last_leg;
            least.from[landmark] = i ? sk_least_cost(least.from[landmark], cost) : cost;
        }
    }
    return least;
}

static inline void reach(const Query *query, SkNode node, SkNode parent, SkCost cost) {
    if (sk_open_list_improves(query->open_list, node, cost)) {
        sk_open_list_open(query->open_list, node, parent, cost, lower_bound(query, node));
    }
}

static void expand(const Query *query, SkNode node) {
    const SkSubgoals *subgoals = query->subgoals;
    const SkCell *cells = subgoals->corners.cells, cell = cells[node];
    const SkVisit visit = query->open_list->visits[node];
    const SkCell last = visit.parent == SK_NO_NODE ? query->origin : cells[visit.parent];
    const unsigned onward = sk_steps_onward(sk_steps_between(cell, last),
                                            sk_search_grid_moves(query->search_grid, cell));
    int count = 0;
    for (int32_t i = subgoals->first_link[node]; i < subgoals->first_link[node + 1]; i++) {
        query->onward_links[count] = subgoals->links[i];
        count += !(subgoals->link_steps[i] & ~onward);
    }
    for (int i = 0; i < count; i++) {
        const SkNode next = query->onward_links[i];
        reach(query, next, node, visit.cost + sk_octile(cell, cells[next]));
    }
}

// The last corner of a shortest path. Its estimate is the path's length, as it sees the target.
static SkNode search_corners(const Query *query) {
    SkNode node = sk_open_list_take(query->open_list);
    for (; !query->sees_target[node]; node = sk_open_list_take(query->open_list)) {
        expand(query, node);
    }
    return node;
}

static void find_by_corners(SkNavSearch *search, const SkSubgoals *subgoals, SkCell from,
                            SkCell to) {
    const SkSearchGrid *search_grid = &search->nav->search_grid;
    const SkCorners *corners = &subgoals->corners;
    const size_t max_links = sk_corners_max_links(search_grid);
    if (!search->scratch) {
        search->scratch = sk_alloc(1, 2 * max_links * sizeof(SkNode) + (size_t)corners->count);
    }
    SkNode *exits = search->scratch, *entries = exits + max_links;
    bool *sees_target = (bool *)(entries + max_links);
    const int exit_count = sk_corners_link_cell(corners, search_grid, from, exits);
    const int entry_count = sk_corners_link_cell(corners, search_grid, to, entries);
    const Query query = {.subgoals = subgoals,
                         .search_grid = search_grid,
                         .open_list = sk_search_open_list(search, corners->count),
                         .origin = to,
                         .target = from,
                         .target_landmarks = landmarks_through(subgoals, from, exits, exit_count),
                         .onward_links = entries,
                         .sees_target = sees_target};
    for (int i = 0; i < exit_count; i++) {
        sees_target[exits[i]] = true;
    }
    for (int i = 0; i < entry_count; i++) {
        reach(&query, entries[i], SK_NO_NODE, sk_octile(to, corners->cells[entries[i]]));
    }
    for (SkNode node = search_corners(&query); node != SK_NO_NODE;
         node = query.open_list->visits[node].parent) {
        sk_waypoints_cross(&search->path, corners->cells[node]);
    }
    sk_waypoints_cross(&search->path, to);
    for (int i = 0; i < exit_count; i++) {
        sees_target[exits[i]] = false;
    }
}

void sk_subgoals_find(SkNavSearch *search, const SkSubgoals *subgoals, SkCell from, SkCell to) {
    if (!subgoals->linked) {
        sk_jps_find(search, &subgoals->jump_bits, from, to);
    } else if (sk_search_grid_can_cross(&search->nav->search_grid, from, to)) {
        sk_waypoints_cross(&search->path, to);
    } else {
        find_by_corners(search, subgoals, from, to);
    }
}

static void prepare(SkNav *nav) {
    SkSubgoals *subgoals = sk_tables_root(&nav->tables, sizeof *subgoals);
    sk_subgoals_prepare(nav, subgoals);
    sk_subgoals_prepare_search(nav, subgoals);
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    sk_subgoals_find(search, search->nav->tables.root, from, to);
}

const SkNavMethods SK_SUBGOALS = {.prepare = prepare, .find = find, .release = free};
