#include "game/movement/route_cache.h"

#include <stdlib.h>
#include <string.h>

enum {
    WAYS_KEPT = 16,
    CACHE_BITS = 15,
    NEAR_CELLS = 16
};

// No door that opens is worth planning again for if it can save only this many metres.
#define SLIGHT_DETOUR 2.0
// Above the rounding in a sum of lengths, and below any true difference between two.
#define SAME_LENGTH 1e-7

typedef struct {
    SkCell from, to;
    uint32_t ways; // four times the serial, plus two for a detour, plus one if mirrored
} Key;

typedef struct {
    _Alignas(64) Key key;
    SkRoute route;
} Cached;

// What else is known of a cached route on a map with several doors.
typedef struct {
    uint64_t doors;   // that it was found with
    uint64_t crossed; // the doors on the whole way, also beyond where the route is cut
    float length;
    SkCell end;
} Passage;

struct SkRouteCache {
    SkNavCache *navs;
    SkWays *ways[WAYS_KEPT]; // most recently used first
    int map_seed;            // of the map that they are for
    uint32_t serials;
    Cached *cache;     // made with the first ways, as a game may take over another's router
    Passage *passages; // one for each of the cache's routes; made with the first ways that need it
    SkCell *joined;    // the waypoints of the last bypass
    size_t joined_capacity;
    SkRoute straight;
    SkArena arena;
};

SkRouteCache *sk_route_cache_create(SkMatchShared *shared) {
    SkRouteCache *route_cache = sk_alloc(1, sizeof *route_cache);
    route_cache->navs = sk_match_shared_navs(shared);
    route_cache->straight = (SkRoute){.count = 1, .end = SK_ROUTE_WHOLE};
    return route_cache;
}

static void destroy_ways(SkWays *ways) {
    if (!ways) {
        return;
    }
    for (int turned = 0; turned < 2; turned++) {
        sk_nav_search_destroy(ways->prepared[turned].search);
        sk_nav_destroy(ways->prepared[turned].own_nav);
        sk_nav_search_destroy(ways->detours[turned].search);
        sk_nav_destroy(ways->detours[turned].own_nav);
    }
    sk_arena_free(&ways->arena);
    free(ways);
}

static void forget_ways(SkRouteCache *route_cache) {
    for (int kept = 0; kept < WAYS_KEPT; kept++) {
        destroy_ways(route_cache->ways[kept]);
        route_cache->ways[kept] = NULL;
    }
}

void sk_route_cache_destroy(SkRouteCache *route_cache) {
    forget_ways(route_cache);
    sk_arena_free(&route_cache->arena);
    free(route_cache->joined);
    free(route_cache);
}

static bool serves(const SkWays *ways, uint64_t doors, int size, int pathfinder) {
    return ways && ways->prepared_doors == doors && ways->size == size &&
           ways->pathfinder == pathfinder;
}

// The grid for pathfinders is that of all doors open.
static void open_doors(SkWays *ways, const SkTerrain *terrain) {
    SkArena scratch = {0};
    const SkGrid floor = sk_fit_grid(&terrain->floor, 1, &scratch);
    ways->door_count = terrain->door_count;
    ways->door_nodes = SK_NEW(&ways->arena, SkSquare, terrain->door_count);
    for (int door = 0; door < terrain->door_count; door++) {
        const SkSquare cells = terrain->door_cells[door];
        ways->door_nodes[door] = sk_square_grown(&floor, cells, ways->size - 1, 0);
        for (int y = cells.top; y <= cells.bottom; y++) {
            memset(floor.open + sk_grid_index(&floor, cells.left, y), 1,
                   (size_t)cells.right + 1 - (size_t)cells.left);
        }
    }
    ways->prepared_fit = sk_fit_grid(&floor, ways->size, &ways->arena);
    sk_arena_free(&scratch);
}

static SkWays *create_ways(SkRouteCache *route_cache, const SkTerrain *terrain, uint64_t doors,
                           int size, int pathfinder) {
    if (!route_cache->cache) {
        route_cache->cache = SK_NEW(&route_cache->arena, Cached, 1 << CACHE_BITS);
    }
    SkWays *ways = sk_alloc(1, sizeof *ways);
    *ways = (SkWays){.doors = terrain->doors,
                     .prepared_doors = doors,
                     .size = size,
                     .pathfinder = pathfinder,
                     .serial = ++route_cache->serials};
    ways->prepared_fit = ways->fit = sk_fit_grid(&terrain->floor, size, &ways->arena);
    if (terrain->door_count > 1) {
        open_doors(ways, terrain);
        if (!route_cache->passages) {
            route_cache->passages = SK_NEW(&route_cache->arena, Passage, 1 << CACHE_BITS);
        }
    }
    return ways;
}

SkWays *sk_route_cache_ways(SkRouteCache *route_cache, const SkTerrain *terrain, int size,
                            int pathfinder) {
    if (route_cache->map_seed != terrain->map_seed) {
        route_cache->map_seed = terrain->map_seed;
        forget_ways(route_cache);
    }
    const uint64_t doors = terrain->door_count > 1 ? SK_ALL_DOORS : terrain->doors;
    SkWays **kept = route_cache->ways;
    size_t found = 0;
    while (found < WAYS_KEPT - 1 && kept[found] && !serves(kept[found], doors, size, pathfinder)) {
        found++;
    }
    SkWays *ways = kept[found];
    if (!serves(ways, doors, size, pathfinder)) {
        destroy_ways(ways);
        ways = create_ways(route_cache, terrain, doors, size, pathfinder);
    }
    for (uint64_t changed = ways->doors ^ terrain->doors; changed; changed &= changed - 1) {
        sk_refit(&ways->fit, &terrain->floor, size, ways->door_nodes[__builtin_ctzll(changed)]);
    }
    ways->doors = terrain->doors;
    for (; found > 0; found--) {
        kept[found] = kept[found - 1];
    }
    return kept[0] = ways;
}

static SkCell turned_if(bool mirrored, const SkGrid *grid, SkCell cell) {
    return mirrored ? sk_cell(grid->width - 1 - cell.x, grid->height - 1 - cell.y) : cell;
}

// A pathfinder prefers some directions among equal paths. Searching the turned map gives the
// mirror image of that preference.
static void start_finder(SkFinder *finder, const SkGrid *fit, bool mirrored, int pathfinder,
                         SkNavCache *shared) {
    const size_t cells = sk_grid_cells(fit);
    const SkGrid grid = {fit->width, fit->height, sk_alloc(cells, 1)};
    for (size_t index = 0; index < cells; index++) {
        grid.open[index] = fit->open[mirrored ? cells - 1 - index : index];
    }
    finder->own_nav = shared ? NULL : sk_build_nav(&grid, pathfinder);
    finder->search =
        sk_nav_search_create(shared ? sk_cached_nav(shared, &grid, pathfinder) : finder->own_nav);
    free(grid.open);
}

static SkNavSearch *prepared_search(SkRouteCache *route_cache, SkWays *ways, bool mirrored) {
    SkFinder *finder = &ways->prepared[mirrored];
    if (!finder->search) {
        start_finder(finder, &ways->prepared_fit, mirrored, ways->pathfinder,
                     route_cache->map_seed ? NULL : route_cache->navs);
    }
    return finder->search;
}

static SkNavSearch *detour_search(SkWays *ways, bool mirrored) {
    SkFinder *finder = &ways->detours[mirrored];
    if (!finder->search) {
        start_finder(finder, &ways->fit, mirrored, sk_pathfinder("jps"), NULL);
        finder->doors = ways->doors;
    }
    SkCellChange *changes = NULL;
    size_t count = 0, capacity = 0;
    for (uint64_t changed = finder->doors ^ ways->doors; changed; changed &= changed - 1) {
        const SkSquare nodes = ways->door_nodes[__builtin_ctzll(changed)];
        for (int y = nodes.top; y <= nodes.bottom; y++) {
            for (int x = nodes.left; x <= nodes.right; x++) {
                changes = sk_reserve(changes, &capacity, count + 1, sizeof *changes);
                changes[count++] = (SkCellChange){turned_if(mirrored, &ways->fit, sk_cell(x, y)),
                                                  sk_grid_open(&ways->fit, x, y)};
            }
        }
    }
    if (changes) {
        sk_nav_change(finder->own_nav, changes, count);
    }
    free(changes);
    finder->doors = ways->doors;
    return finder->search;
}

static uint64_t doors_between(const SkWays *ways, SkCell from, SkCell to) {
    const SkSquare box = {from.x < to.x ? from.x : to.x, from.x < to.x ? to.x : from.x,
                          from.y < to.y ? from.y : to.y, from.y < to.y ? to.y : from.y};
    uint64_t doors = 0;
    for (int door = 0; door < ways->door_count; door++) {
        const SkSquare nodes = ways->door_nodes[door];
        if (nodes.left <= box.right && nodes.right >= box.left && nodes.top <= box.bottom &&
            nodes.bottom >= box.top && sk_line_crosses(from, to, nodes)) {
            doors |= UINT64_C(1) << door;
        }
    }
    return doors;
}

static int sign(int value) {
    return (value > 0) - (value < 0);
}

// On the straight or diagonal run from `seen` to `hidden`, a last cell that `from` has a line to.
static SkCell last_in_line(const SkGrid *fit, SkCell from, SkCell seen, SkCell hidden) {
    const int dx = hidden.x - seen.x, dy = hidden.y - seen.y;
    int low = 0, high = abs(dx) > abs(dy) ? abs(dx) : abs(dy);
    // The answer is mostly near `seen`, where the path turned a corner.
    for (int stride = 1; low + 1 < high; stride *= 2) {
        const int probe = low + stride < (low + high) / 2 ? low + stride : (low + high) / 2;
        const SkCell cell = sk_cell(seen.x + sign(dx) * probe, seen.y + sign(dy) * probe);
        *(sk_line_open(fit, SK_BODY, from, cell) ? &low : &high) = probe;
    }
    return sk_cell(seen.x + sign(dx) * low, seen.y + sign(dy) * low);
}

// `rest` gets the first of the path's waypoints that lies beyond the route.
static SkRoute smooth(const SkGrid *fit, const SkPath *path, bool mirrored, int *rest) {
    *rest = path->waypoint_count;
    SkRoute route = {.end = path->status == SK_PATH_FOUND ? SK_ROUTE_WHOLE : SK_ROUTE_SHORT};
    SkCell anchor = turned_if(mirrored, fit, path->waypoints[0]), reached = anchor;
    for (int index = 1; index < path->waypoint_count; index++) {
        const SkCell next = turned_if(mirrored, fit, path->waypoints[index]);
        if (index > 1 && !sk_line_open(fit, SK_BODY, anchor, next)) {
            anchor = last_in_line(fit, anchor, reached, next);
            route.points[route.count++] = anchor;
            if (route.count == SK_ROUTE_POINTS) {
                route.end = SK_ROUTE_CUT;
                *rest = index;
                return route;
            }
        }
        reached = next;
    }
    route.points[route.count++] = reached;
    return route;
}

static Passage follow(const SkWays *ways, SkCell from, const SkRoute *route, const SkPath *path,
                      bool mirrored, int rest) {
    Passage passage = {.doors = ways->doors, .length = (float)path->length, .end = from};
    for (int index = 0; index < route->count + path->waypoint_count - rest; index++) {
        const SkCell next =
            index < route->count
                ? route->points[index]
                : turned_if(mirrored, &ways->fit, path->waypoints[rest + index - route->count]);
        passage.crossed |= doors_between(ways, passage.end, next);
        passage.end = next;
    }
    return passage;
}

// Goes round shut doors by searching only the stretch of `best` that passes them. That is a
// shortest path if it is no longer than `best`, the one with all doors open; otherwise this returns
// false.
static bool bypass(SkRouteCache *route_cache, SkWays *ways, bool mirrored, SkPath *best) {
    const SkCell *points = best->waypoints;
    const int end = best->waypoint_count - 1;
    int first = end, last = 0;
    for (int index = 0; index < end; index++) {
        if (~ways->doors & doors_between(ways, turned_if(mirrored, &ways->fit, points[index]),
                                         turned_if(mirrored, &ways->fit, points[index + 1]))) {
            first = index < first ? index : first;
            last = index + 1;
        }
    }
    if (last == 0) {
        return true; // only its smoothed lines were blocked
    }
    first -= first > 0;
    last += last < end;
    if (first == 0 && last == end) {
        return false;
    }
    const SkPath part =
        sk_nav_find(detour_search(ways, mirrored), points[first], points[last], false);
    double replaced = 0;
    for (int index = first; index < last; index++) {
        const int dx = points[index + 1].x - points[index].x,
                  dy = points[index + 1].y - points[index].y;
        replaced += sqrt(dx * dx + dy * dy);
    }
    if (part.status != SK_PATH_FOUND || part.length > replaced + SAME_LENGTH) {
        return false;
    }
    const size_t before = (size_t)first, middle = (size_t)part.waypoint_count,
                 after = (size_t)(end - last);
    SkCell *joined = route_cache->joined =
        sk_reserve(route_cache->joined, &route_cache->joined_capacity, before + middle + after,
                   sizeof *joined);
    memcpy(joined, points, before * sizeof *joined);
    memcpy(joined + before, part.waypoints, middle * sizeof *joined);
    memcpy(joined + before + middle, points + last + 1, after * sizeof *joined);
    best->waypoints = joined;
    best->waypoint_count = (int)(before + middle + after);
    return true;
}

static SkPath find_path(SkRouteCache *route_cache, SkWays *ways, SkCell from, SkCell to,
                        bool mirrored, bool detour) {
    from = turned_if(mirrored, &ways->fit, from);
    to = turned_if(mirrored, &ways->fit, to);
    SkPath path = sk_nav_find(prepared_search(route_cache, ways, mirrored), from, to, true);
    return !detour || bypass(route_cache, ways, mirrored, &path)
               ? path
               : sk_nav_find(detour_search(ways, mirrored), from, to, true);
}

static bool is_near(SkCell from, SkCell to) {
    return abs(from.x - to.x) < NEAR_CELLS && abs(from.y - to.y) < NEAR_CELLS;
}

// The place in the cache of the route on the prepared grid, or of the detour.
static inline size_t look_up(SkRouteCache *route_cache, SkWays *ways, SkCell from, SkCell to,
                             bool mirrored, bool detour) {
    const Key key = {from, to, 4 * ways->serial + 2 * detour + mirrored};
    uint64_t cells;
    memcpy(&cells, &key, sizeof cells);
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    const uint64_t state = detour ? ways->doors * golden : 0;
    const size_t place = (cells ^ (uint64_t)key.ways << 12 ^ state) * golden >> (64 - CACHE_BITS);
    Cached *cached = &route_cache->cache[place];
    if (memcmp(&cached->key, &key, sizeof key) == 0 &&
        (!detour || route_cache->passages[place].doors == ways->doors)) {
        return place;
    }
    cached->key = key;
    const SkGrid *fit = detour ? &ways->fit : &ways->prepared_fit;
    SkPath path = {0};
    int rest = 0;
    if (!detour && !is_near(from, to) && sk_line_open(fit, SK_BODY, from, to)) {
        cached->route = route_cache->straight;
        path.length = (double)sk_distance(sk_node_centre(from, 1), sk_node_centre(to, 1));
    } else {
        path = find_path(route_cache, ways, from, to, mirrored, detour);
        cached->route = smooth(fit, &path, mirrored, &rest);
    }
    if (ways->door_nodes) {
        route_cache->passages[place] = follow(ways, from, &cached->route, &path, mirrored, rest);
    }
    return place;
}

const SkRoute *sk_route_cache_route(SkRouteCache *route_cache, SkWays *ways, SkCell from, SkCell to,
                                    bool mirrored, uint64_t *watched) {
    route_cache->straight.points[0] = to;
    // A short line is quicker to test than to look up.
    if (is_near(from, to) && sk_line_open(&ways->fit, SK_BODY, from, to)) {
        *watched = ways->door_nodes ? doors_between(ways, from, to) : SK_ALL_DOORS;
        return &route_cache->straight;
    }
    size_t place = look_up(route_cache, ways, from, to, mirrored, false);
    *watched = ways->door_nodes ? route_cache->passages[place].crossed : SK_ALL_DOORS;
    if (ways->door_nodes && *watched & ~ways->doors) {
        const Passage best = route_cache->passages[place];
        place = look_up(route_cache, ways, from, to, mirrored, true);
        const Passage *detour = &route_cache->passages[place];
        const bool slight = sk_same_cell(detour->end, best.end) &&
                            (double)(detour->length - best.length) <= SLIGHT_DETOUR;
        *watched = detour->crossed | (slight ? 0 : ~ways->doors);
    }
    return &route_cache->cache[place].route;
}
