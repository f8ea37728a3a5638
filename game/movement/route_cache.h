// Smoothed routes between nodes, cached for one thread. A route depends only on its two nodes, the
// body's size, the pathfinder, the map, its doors and whether the game is mirrored.
//
// A pathfinder is prepared for each state of a lone door. With more doors there are too many
// states, so it is prepared with all of them open. Where a shut one blocks its route, `jps` finds a
// detour on a grid that follows the doors.
#pragma once

#include "game/match/match_shared.h"
#include "sim/map/terrain.h"

enum {
    SK_ROUTE_POINTS = 11
};

#define SK_ALL_DOORS UINT64_MAX

typedef enum {
    SK_ROUTE_COMPLETE,  // ends at the goal
    SK_ROUTE_TRUNCATED, // is the first part of a longer one
    SK_ROUTE_PARTIAL    // ends as near to the goal as the body can get
} SkRouteEnd;

// A body walks straight from each point to the next. The start is not listed.
typedef struct {
    SkCell points[SK_ROUTE_POINTS];
    uint8_t count;
    uint8_t end; // SkRouteEnd
} SkRoute;

// A route of any length.
typedef struct {
    SkCell *points;
    int count;
} SkWholeRoute;

typedef struct SkRouteCache SkRouteCache;

// A pathfinder on a grid, or on that grid rotated by 180 degrees. It is made when first needed.
typedef struct {
    SkNavSearch *search;
    SkNav *own_nav; // NULL if it is shared
    uint64_t doors; // those of its grid
} SkLayerSearch;

// The open node that is nearest to a point.
typedef struct {
    SkVec2 at;
    SkCell node;
    bool known;
} SkNearestNode;

// A navigation layer: the grids and pathfinders for one body size and one pathfinder on one map.
typedef struct {
    SkGrid walkable, prepared_walkable; // for `doors` and `prepared_doors`
    uint64_t doors, prepared_doors;
    int size, pathfinder;
    uint32_t serial;        // tells its cached routes from others'
    SkCellRect *door_nodes; // those that each door blocks; NULL with fewer than two doors
    int door_count;
    SkLayerSearch prepared[2], detours[2]; // by whether the game is mirrored
    struct SkPlaceSet *place_sets;         // the cache of `best_place`; NULL until it is asked
    SkNearestNode last_nearest[2];         // by whether the game is mirrored
    SkArena arena;
} SkNavLayer;

// The cell's place on the grid rotated by 180 degrees, if the game is mirrored.
static inline SkCell sk_mirror_if(bool mirrored, const SkGrid *grid, SkCell cell) {
    return mirrored ? sk_cell(grid->width - 1 - cell.x, grid->height - 1 - cell.y) : cell;
}

SkRouteCache *sk_route_cache_create(SkMatchShared *shared);
void sk_route_cache_destroy(SkRouteCache *route_cache);

// As sk_nearest_open(). The last answer is kept, as a squad keeps asking about its objective.
bool sk_nearest_open_node(SkNavLayer *layer, SkVec2 at, bool mirrored, SkCell *node);

// These results are valid until the same function is called again.
SkNavLayer *sk_route_cache_layer(SkRouteCache *route_cache, const SkTerrain *terrain, int size,
                                 int pathfinder);
// `from` is open in `layer->walkable`. `watched` gets a bit for each door whose change outdates the
// route.
const SkRoute *sk_route_cache_route(SkRouteCache *route_cache, SkNavLayer *layer, SkCell from,
                                    SkCell to, bool mirrored, uint64_t *watched);
// The same route, never truncated, on a layer with fewer than two doors.
const SkWholeRoute *sk_route_cache_whole_route(SkRouteCache *route_cache, SkNavLayer *layer,
                                               SkCell from, SkCell to, bool mirrored);
