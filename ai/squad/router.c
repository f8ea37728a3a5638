#include "ai/squad/router.h"

#include <stdlib.h>
#include <string.h>

enum {
    WAYS_KEPT = 16,
    CACHE_BITS = 15,
    NEAR_CELLS = 16
};

typedef struct {
    SkCell from, to;
    uint32_t ways; // twice the serial, plus one if mirrored
} Key;

typedef struct {
    _Alignas(64) Key key;
    SkRoute route;
} Cached;

struct SkRouter {
    SkNavCache *navs;
    SkWays *ways[WAYS_KEPT]; // most recently used first
    int map_seed;            // of the map that they are for
    uint32_t serials;
    Cached *cache; // made with the first ways, as a game may take over another's router
    SkRoute straight;
    SkArena arena;
};

SkRouter *sk_router_create(SkStage *stage) {
    SkRouter *router = sk_alloc(1, sizeof *router);
    router->navs = sk_stage_navs(stage);
    router->straight = (SkRoute){.count = 1, .end = SK_ROUTE_WHOLE};
    return router;
}

static void destroy_ways(SkWays *ways) {
    if (!ways) {
        return;
    }
    for (int turned = 0; turned < 2; turned++) {
        if (!ways->navs[turned]) {
            continue;
        }
        sk_nav_search_destroy(ways->searches[turned]);
        sk_nav_destroy(ways->own_navs[turned]);
    }
    sk_arena_free(&ways->arena);
    free(ways);
}

static void forget_ways(SkRouter *router) {
    for (int kept = 0; kept < WAYS_KEPT; kept++) {
        destroy_ways(router->ways[kept]);
        router->ways[kept] = NULL;
    }
}

void sk_router_destroy(SkRouter *router) {
    forget_ways(router);
    sk_arena_free(&router->arena);
    free(router);
}

static bool serves(const SkWays *ways, uint64_t doors, int size, int pathfinder) {
    return ways && ways->doors == doors && ways->size == size && ways->pathfinder == pathfinder;
}

SkWays *sk_router_ways(SkRouter *router, const SkTerrain *terrain, int size, int pathfinder) {
    if (router->map_seed != terrain->map_seed) {
        router->map_seed = terrain->map_seed;
        forget_ways(router);
    }
    SkWays **kept = router->ways;
    size_t found = 0;
    while (found < WAYS_KEPT - 1 && kept[found] &&
           !serves(kept[found], terrain->doors, size, pathfinder)) {
        found++;
    }
    SkWays *ways = kept[found];
    if (!serves(ways, terrain->doors, size, pathfinder)) {
        if (!router->cache) {
            router->cache = SK_NEW(&router->arena, Cached, 1 << CACHE_BITS);
        }
        destroy_ways(ways);
        ways = sk_alloc(1, sizeof *ways);
        *ways = (SkWays){.doors = terrain->doors,
                         .size = size,
                         .pathfinder = pathfinder,
                         .serial = ++router->serials};
        ways->fit = sk_fit_grid(&terrain->floor, size, &ways->arena);
    }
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
static SkNavSearch *search_of(SkRouter *router, SkWays *ways, bool mirrored) {
    if (!ways->navs[mirrored]) {
        const size_t cells = sk_grid_cells(&ways->fit);
        SkGrid grid = ways->fit;
        grid.open = sk_alloc(cells, 1);
        for (size_t index = 0; index < cells; index++) {
            grid.open[index] = ways->fit.open[mirrored ? cells - 1 - index : index];
        }
        if (router->map_seed) {
            ways->navs[mirrored] = ways->own_navs[mirrored] = sk_build_nav(&grid, ways->pathfinder);
        } else {
            ways->navs[mirrored] = sk_cached_nav(router->navs, &grid, ways->pathfinder);
        }
        ways->searches[mirrored] = sk_nav_search_create(ways->navs[mirrored]);
        free(grid.open);
    }
    return ways->searches[mirrored];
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

static SkRoute smooth(const SkGrid *fit, const SkPath *path, bool mirrored) {
    SkRoute route = {.end = path->status == SK_PATH_FOUND ? SK_ROUTE_WHOLE : SK_ROUTE_SHORT};
    SkCell anchor = turned_if(mirrored, fit, path->waypoints[0]), reached = anchor;
    for (int index = 1; index < path->waypoint_count; index++) {
        const SkCell next = turned_if(mirrored, fit, path->waypoints[index]);
        if (index > 1 && !sk_line_open(fit, SK_BODY, anchor, next)) {
            anchor = last_in_line(fit, anchor, reached, next);
            route.points[route.count++] = anchor;
            if (route.count == SK_ROUTE_POINTS) {
                route.end = SK_ROUTE_CUT;
                return route;
            }
        }
        reached = next;
    }
    route.points[route.count++] = reached;
    return route;
}

const SkRoute *sk_router_route(SkRouter *router, SkWays *ways, SkCell from, SkCell to,
                               bool mirrored) {
    const SkGrid *fit = &ways->fit;
    // A short line is quicker to test than to look up.
    const bool near = abs(from.x - to.x) < NEAR_CELLS && abs(from.y - to.y) < NEAR_CELLS;
    router->straight.points[0] = to;
    if (near && sk_line_open(fit, SK_BODY, from, to)) {
        return &router->straight;
    }
    const Key key = {from, to, 2 * ways->serial + mirrored};
    uint64_t cells;
    memcpy(&cells, &key, sizeof cells);
    const uint64_t scrambled = (cells ^ (uint64_t)key.ways << 12) * UINT64_C(0x9E3779B97F4A7C15);
    Cached *cached = &router->cache[scrambled >> (64 - CACHE_BITS)];
    if (memcmp(&cached->key, &key, sizeof key) == 0) {
        return &cached->route;
    }
    cached->key = key;
    if (!near && sk_line_open(fit, SK_BODY, from, to)) {
        cached->route = router->straight;
    } else {
        const SkPath path =
            sk_nav_find(search_of(router, ways, mirrored), turned_if(mirrored, fit, from),
                        turned_if(mirrored, fit, to), true);
        cached->route = smooth(fit, &path, mirrored);
    }
    return &cached->route;
}
