// Finds, smooths and caches routes, and detours round shut doors.
#include "game/movement/route_cache.h"

#include <stdlib.h>
#include <string.h>

enum {
    LAYERS_KEPT = 16,
    WHOLE_ROUTES_KEPT = 64,
    CACHE_BITS = 15,
    NEAR_CELLS = 16
};

// No door that opens is worth planning again for if it can save only this many metres.
#define SLIGHT_DETOUR 2.0
// Above the rounding in a sum of lengths, and below any true difference between two.
#define SAME_LENGTH 1e-7

typedef struct {
    SkCell from, to;
    uint32_t layer; // 4 * the layer's serial, + 2 for a detour, + 1 if mirrored
} Key;

typedef struct {
    _Alignas(64) Key key;
    SkRoute route;
} CachedRoute;

typedef struct {
    Key key;
    SkWholeRoute route;
    uint64_t last_use;
} CachedWholeRoute;

// How a cached route relates to doors, on a map with several.
typedef struct {
    uint64_t doors;   // that it was found with
    uint64_t crossed; // the doors on the whole way, also beyond where the route is cut
    float length;
    SkCell end;
} RouteDoors;

struct SkRouteCache {
    SkNavCache *navs;
    SkNavLayer *layers[LAYERS_KEPT]; // most recently used first
    int map_seed;                    // of the map that they are for
    uint32_t serials;
    CachedRoute *cache;      // allocated late, as a game may take over another's cache
    RouteDoors *route_doors; // one for each cached route; allocated when first needed
    SkCell *joined;          // the waypoints of the last bypass
    size_t joined_capacity;
    SkRoute straight;
    CachedWholeRoute whole_routes[WHOLE_ROUTES_KEPT];
    uint64_t whole_route_uses;
    SkArena arena;
};

SkRouteCache *sk_route_cache_create(SkMatchShared *shared) {
    SkRouteCache *route_cache = sk_alloc(1, sizeof *route_cache);
    route_cache->navs = sk_match_shared_navs(shared);
    route_cache->straight = (SkRoute){.count = 1, .end = SK_ROUTE_COMPLETE};
    return route_cache;
}

static void destroy_layer(SkNavLayer *layer) {
    if (!layer) {
        return;
    }
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        sk_nav_search_destroy(layer->prepared[mirrored].search);
        sk_nav_destroy(layer->prepared[mirrored].own_nav);
        sk_nav_search_destroy(layer->detours[mirrored].search);
        sk_nav_destroy(layer->detours[mirrored].own_nav);
    }
    sk_arena_free(&layer->arena);
    free(layer);
}

static void forget_layers(SkRouteCache *route_cache) {
    for (int kept = 0; kept < LAYERS_KEPT; kept++) {
        destroy_layer(route_cache->layers[kept]);
        route_cache->layers[kept] = NULL;
    }
}

void sk_route_cache_destroy(SkRouteCache *route_cache) {
    forget_layers(route_cache);
    sk_arena_free(&route_cache->arena);
    free(route_cache->joined);
    for (int kept = 0; kept < WHOLE_ROUTES_KEPT; kept++) {
        free(route_cache->whole_routes[kept].route.points);
    }
    free(route_cache);
}

static bool layer_matches(const SkNavLayer *layer, uint64_t doors, int size, int pathfinder) {
    return layer && layer->prepared_doors == doors && layer->size == size &&
           layer->pathfinder == pathfinder;
}

// Pathfinders are prepared on the grid with all doors open.
static void open_doors(SkNavLayer *layer, const SkTerrain *terrain) {
    SkArena scratch = {0};
    const SkGrid floor = sk_clearance_grid(&terrain->floor, 1, &scratch);
    layer->door_count = terrain->door_count;
    layer->door_nodes = SK_NEW(&layer->arena, SkCellRect, terrain->door_count);
    for (int door = 0; door < terrain->door_count; door++) {
        const SkCellRect cells = terrain->door_cells[door];
        layer->door_nodes[door] = sk_rect_expanded(&floor, cells, layer->size - 1, 0);
        for (int y = cells.top; y <= cells.bottom; y++) {
            memset(floor.open + sk_grid_index(&floor, cells.left, y), 1,
                   (size_t)cells.right + 1 - (size_t)cells.left);
        }
    }
    layer->prepared_walkable = sk_clearance_grid(&floor, layer->size, &layer->arena);
    sk_arena_free(&scratch);
}

static SkNavLayer *create_layer(SkRouteCache *route_cache, const SkTerrain *terrain, uint64_t doors,
                                int size, int pathfinder) {
    if (!route_cache->cache) {
        route_cache->cache = SK_NEW(&route_cache->arena, CachedRoute, 1 << CACHE_BITS);
    }
    SkNavLayer *layer = sk_alloc(1, sizeof *layer);
    *layer = (SkNavLayer){.doors = terrain->doors,
                          .prepared_doors = doors,
                          .size = size,
                          .pathfinder = pathfinder,
                          .serial = ++route_cache->serials};
    layer->prepared_walkable = layer->walkable =
        sk_clearance_grid(&terrain->floor, size, &layer->arena);
    if (terrain->door_count > 1) {
        open_doors(layer, terrain);
        if (!route_cache->route_doors) {
            route_cache->route_doors = SK_NEW(&route_cache->arena, RouteDoors, 1 << CACHE_BITS);
        }
    }
    return layer;
}

SkNavLayer *sk_route_cache_layer(SkRouteCache *route_cache, const SkTerrain *terrain, int size,
                                 int pathfinder) {
    if (route_cache->map_seed != terrain->map_seed) {
        route_cache->map_seed = terrain->map_seed;
        forget_layers(route_cache);
    }
    const uint64_t doors = terrain->door_count > 1 ? SK_ALL_DOORS : terrain->doors;
    SkNavLayer **kept = route_cache->layers;
    size_t found = 0;
    while (found < LAYERS_KEPT - 1 && kept[found] &&
           !layer_matches(kept[found], doors, size, pathfinder)) {
        found++;
    }
    SkNavLayer *layer = kept[found];
    if (!layer_matches(layer, doors, size, pathfinder)) {
        destroy_layer(layer);
        layer = create_layer(route_cache, terrain, doors, size, pathfinder);
    }
    for (uint64_t changed = layer->doors ^ terrain->doors; changed; changed &= changed - 1) {
        sk_update_clearance_grid(&layer->walkable, &terrain->floor, size,
                                 layer->door_nodes[__builtin_ctzll(changed)]);
        layer->last_nearest[false].known = layer->last_nearest[true].known = false;
    }
    layer->doors = terrain->doors;
    for (; found > 0; found--) {
        kept[found] = kept[found - 1];
    }
    return kept[0] = layer;
}

bool sk_nearest_open_node(SkNavLayer *layer, SkVec2 at, bool mirrored, SkCell *node) {
    SkNearestNode *last = &layer->last_nearest[mirrored];
    if (!last->known || last->at.x != at.x || last->at.y != at.y) {
        *last = (SkNearestNode){.at = at, .node = *node};
        last->known = sk_nearest_open(&layer->walkable, sk_node_space(at, layer->size), mirrored,
                                      &last->node);
    }
    *node = last->node;
    return last->known;
}

// A pathfinder prefers some directions among equal paths. Searching the map rotated by 180 degrees
// mirrors that preference.
static void start_search(SkLayerSearch *pathfinding, const SkGrid *walkable, bool mirrored,
                         int pathfinder, SkNavCache *shared) {
    const size_t cells = sk_grid_cells(walkable);
    const SkGrid grid = {walkable->width, walkable->height, sk_alloc(cells, 1)};
    for (size_t index = 0; index < cells; index++) {
        grid.open[index] = walkable->open[mirrored ? cells - 1 - index : index];
    }
    pathfinding->own_nav = shared ? NULL : sk_build_nav(&grid, pathfinder);
    pathfinding->search = sk_nav_search_create(shared ? sk_cached_nav(shared, &grid, pathfinder)
                                                      : pathfinding->own_nav);
    free(grid.open);
}

static SkNavSearch *prepared_search(SkRouteCache *route_cache, SkNavLayer *layer, bool mirrored) {
    SkLayerSearch *pathfinding = &layer->prepared[mirrored];
    if (!pathfinding->search) {
        start_search(pathfinding, &layer->prepared_walkable, mirrored, layer->pathfinder,
                     route_cache->map_seed ? NULL : route_cache->navs);
    }
    return pathfinding->search;
}

static SkNavSearch *detour_search(SkNavLayer *layer, bool mirrored) {
    SkLayerSearch *pathfinding = &layer->detours[mirrored];
    if (!pathfinding->search) {
        start_search(pathfinding, &layer->walkable, mirrored, sk_pathfinder("jps"), NULL);
        pathfinding->doors = layer->doors;
    }
    SkCellChange *changes = NULL;
    size_t count = 0, capacity = 0;
    for (uint64_t changed = pathfinding->doors ^ layer->doors; changed; changed &= changed - 1) {
        const SkCellRect nodes = layer->door_nodes[__builtin_ctzll(changed)];
        for (int y = nodes.top; y <= nodes.bottom; y++) {
            for (int x = nodes.left; x <= nodes.right; x++) {
                changes = sk_reserve(changes, &capacity, count + 1, sizeof *changes);
                changes[count++] =
                    (SkCellChange){sk_mirror_if(mirrored, &layer->walkable, sk_cell(x, y)),
                                   sk_grid_open(&layer->walkable, x, y)};
            }
        }
    }
    if (changes) {
        sk_nav_change(pathfinding->own_nav, changes, count);
    }
    free(changes);
    pathfinding->doors = layer->doors;
    return pathfinding->search;
}

static uint64_t doors_between(const SkNavLayer *layer, SkCell from, SkCell to) {
    const SkCellRect box = {from.x < to.x ? from.x : to.x, from.x < to.x ? to.x : from.x,
                            from.y < to.y ? from.y : to.y, from.y < to.y ? to.y : from.y};
    uint64_t doors = 0;
    for (int door = 0; door < layer->door_count; door++) {
        const SkCellRect nodes = layer->door_nodes[door];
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
static SkCell last_in_line(const SkGrid *walkable, SkCell from, SkCell seen, SkCell hidden) {
    const int dx = hidden.x - seen.x, dy = hidden.y - seen.y;
    int low = 0, high = abs(dx) > abs(dy) ? abs(dx) : abs(dy);
    // The answer is mostly near `seen`, where the path turned a corner.
    for (int stride = 1; low + 1 < high; stride *= 2) {
        const int probe = low + stride < (low + high) / 2 ? low + stride : (low + high) / 2;
        const SkCell cell = sk_cell(seen.x + sign(dx) * probe, seen.y + sign(dy) * probe);
        *(sk_line_open(walkable, SK_BODY, from, cell) ? &low : &high) = probe;
    }
    return sk_cell(seen.x + sign(dx) * low, seen.y + sign(dy) * low);
}

// Writes up to `most` points, and gives their count. `rest` gets the first of the path's waypoints
// that lies beyond them.
static int pull_straight(const SkGrid *walkable, const SkPath *path, bool mirrored, SkCell *points,
                         int most, int *rest) {
    *rest = path->waypoint_count;
    int count = 0;
    SkCell anchor = sk_mirror_if(mirrored, walkable, path->waypoints[0]), reached = anchor;
    for (int index = 1; index < path->waypoint_count; index++) {
        const SkCell next = sk_mirror_if(mirrored, walkable, path->waypoints[index]);
        if (index > 1 && !sk_line_open(walkable, SK_BODY, anchor, next)) {
            anchor = last_in_line(walkable, anchor, reached, next);
            points[count++] = anchor;
            if (count == most) {
                *rest = index;
                return count;
            }
        }
        reached = next;
    }
    points[count++] = reached;
    return count;
}

static SkRoute smooth(const SkGrid *walkable, const SkPath *path, bool mirrored, int *rest) {
    SkRoute route = {.end = path->status == SK_PATH_FOUND ? SK_ROUTE_COMPLETE : SK_ROUTE_PARTIAL};
    route.count =
        (uint8_t)pull_straight(walkable, path, mirrored, route.points, SK_ROUTE_POINTS, rest);
    if (*rest < path->waypoint_count) {
        route.end = SK_ROUTE_TRUNCATED;
    }
    return route;
}

static RouteDoors trace_doors(const SkNavLayer *layer, SkCell from, const SkRoute *route,
                              const SkPath *path, bool mirrored, int rest) {
    RouteDoors route_doors = {.doors = layer->doors, .length = (float)path->length, .end = from};
    for (int index = 0; index < route->count + path->waypoint_count - rest; index++) {
        const SkCell next = index < route->count
                                ? route->points[index]
                                : sk_mirror_if(mirrored, &layer->walkable,
                                               path->waypoints[rest + index - route->count]);
        route_doors.crossed |= doors_between(layer, route_doors.end, next);
        route_doors.end = next;
    }
    return route_doors;
}

// Goes round shut doors by searching only the stretch of `best` that passes them. That is a
// shortest path if it is no longer than `best`, the one with all doors open; otherwise this returns
// false.
static bool bypass(SkRouteCache *route_cache, SkNavLayer *layer, bool mirrored, SkPath *best) {
    const SkCell *points = best->waypoints;
    const int end = best->waypoint_count - 1;
    int first = end, last = 0;
    for (int index = 0; index < end; index++) {
        if (~layer->doors &
            doors_between(layer, sk_mirror_if(mirrored, &layer->walkable, points[index]),
                          sk_mirror_if(mirrored, &layer->walkable, points[index + 1]))) {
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
        sk_nav_find(detour_search(layer, mirrored), points[first], points[last], false);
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

static SkPath find_path(SkRouteCache *route_cache, SkNavLayer *layer, SkCell from, SkCell to,
                        bool mirrored, bool detour) {
    from = sk_mirror_if(mirrored, &layer->walkable, from);
    to = sk_mirror_if(mirrored, &layer->walkable, to);
    SkPath path = sk_nav_find(prepared_search(route_cache, layer, mirrored), from, to, true);
    return !detour || bypass(route_cache, layer, mirrored, &path)
               ? path
               : sk_nav_find(detour_search(layer, mirrored), from, to, true);
}

static bool is_near(SkCell from, SkCell to) {
    return abs(from.x - to.x) < NEAR_CELLS && abs(from.y - to.y) < NEAR_CELLS;
}

static Key key_of(const SkNavLayer *layer, SkCell from, SkCell to, bool mirrored, bool detour) {
    return (Key){from, to, 4 * layer->serial + 2 * detour + mirrored};
}

// The cache index of the route on the prepared grid, or of the detour. Finds it on a miss.
static inline size_t look_up(SkRouteCache *route_cache, SkNavLayer *layer, SkCell from, SkCell to,
                             bool mirrored, bool detour) {
    const Key key = key_of(layer, from, to, mirrored, detour);
    uint64_t cells;
    memcpy(&cells, &key, sizeof cells);
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    const uint64_t state = detour ? layer->doors * golden : 0;
    const size_t place = (cells ^ (uint64_t)key.layer << 12 ^ state) * golden >> (64 - CACHE_BITS);
    CachedRoute *cached = &route_cache->cache[place];
    if (memcmp(&cached->key, &key, sizeof key) == 0 &&
        (!detour || route_cache->route_doors[place].doors == layer->doors)) {
        return place;
    }
    cached->key = key;
    const SkGrid *walkable = detour ? &layer->walkable : &layer->prepared_walkable;
    SkPath path = {0};
    int rest = 0;
    if (!detour && !is_near(from, to) && sk_line_open(walkable, SK_BODY, from, to)) {
        cached->route = route_cache->straight;
        path.length = (double)sk_distance(sk_node_centre(from, 1), sk_node_centre(to, 1));
    } else {
        path = find_path(route_cache, layer, from, to, mirrored, detour);
        cached->route = smooth(walkable, &path, mirrored, &rest);
    }
    if (layer->door_nodes) {
        route_cache->route_doors[place] =
            trace_doors(layer, from, &cached->route, &path, mirrored, rest);
    }
    return place;
}

const SkRoute *sk_route_cache_route(SkRouteCache *route_cache, SkNavLayer *layer, SkCell from,
                                    SkCell to, bool mirrored, uint64_t *watched) {
    route_cache->straight.points[0] = to;
    // A short line is quicker to test than to look up.
    if (is_near(from, to) && sk_line_open(&layer->walkable, SK_BODY, from, to)) {
        *watched = layer->door_nodes ? doors_between(layer, from, to) : SK_ALL_DOORS;
        return &route_cache->straight;
    }
    size_t place = look_up(route_cache, layer, from, to, mirrored, false);
    *watched = layer->door_nodes ? route_cache->route_doors[place].crossed : SK_ALL_DOORS;
    if (layer->door_nodes && *watched & ~layer->doors) {
        const RouteDoors best = route_cache->route_doors[place];
        place = look_up(route_cache, layer, from, to, mirrored, true);
        const RouteDoors *detour = &route_cache->route_doors[place];
        const bool slight = sk_same_cell(detour->end, best.end) &&
                            (double)(detour->length - best.length) <= SLIGHT_DETOUR;
        *watched = detour->crossed | (slight ? 0 : ~layer->doors);
    }
    return &route_cache->cache[place].route;
}

const SkWholeRoute *sk_route_cache_whole_route(SkRouteCache *route_cache, SkNavLayer *layer,
                                               SkCell from, SkCell to, bool mirrored) {
    const Key key = key_of(layer, from, to, mirrored, false);
    CachedWholeRoute *const kept = route_cache->whole_routes, *oldest = kept;
    for (CachedWholeRoute *cached = kept; cached < kept + WHOLE_ROUTES_KEPT; cached++) {
        if (memcmp(&cached->key, &key, sizeof key) == 0) {
            cached->last_use = ++route_cache->whole_route_uses;
            return &cached->route;
        }
        oldest = cached->last_use < oldest->last_use ? cached : oldest;
    }
    const SkPath path = find_path(route_cache, layer, from, to, mirrored, false);
    SkCell *points = sk_alloc((size_t)path.waypoint_count, sizeof *points);
    int rest;
    const int count = pull_straight(&layer->prepared_walkable, &path, mirrored, points,
                                    path.waypoint_count, &rest);
    free(oldest->route.points);
    *oldest = (CachedWholeRoute){key, {points, count}, ++route_cache->whole_route_uses};
    return &oldest->route;
}
