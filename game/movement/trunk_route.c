// Chooses an agent's trunk route, and the corner of it to head for.
#include "game/movement/trunk_route.h"

#include <stdlib.h>

// All in cells.
enum {
    LARGEST_ORDINARY_MAP = 1024 * 1024,
    LOOK_AHEAD = 128,
    SHORTEST_TRUNK = 4 * LOOK_AHEAD,
    COARSEST_LATTICE = 32,
    FINEST_LATTICE = 8,
    LEASH_SLACK = 32
};

static int chebyshev_distance(SkCell a, SkCell b) {
    const int across = abs(a.x - b.x), down = abs(a.y - b.y);
    return across > down ? across : down;
}

// The nearest point of the coarsest lattice to which the node has an open line; else the node.
static SkCell snap(const SkGrid *walkable, SkCell node, bool mirrored) {
    const SkCell turned = sk_mirror_if(mirrored, walkable, node);
    for (int spacing = COARSEST_LATTICE; spacing >= FINEST_LATTICE; spacing /= 2) {
        const SkCell point = sk_mirror_if(mirrored, walkable,
                                          sk_cell((turned.x + spacing / 2) / spacing * spacing,
                                                  (turned.y + spacing / 2) / spacing * spacing));
        if (sk_grid_open(walkable, point.x, point.y) &&
            sk_line_open(walkable, SK_BODY, node, point)) {
            return point;
        }
    }
    return node;
}

static bool is_on_course(const SkTrunkProgress *trunk, SkRouteCache *route_cache, SkNavLayer *layer,
                         SkCell from, SkCell end, bool mirrored) {
    // A fork may have walled up the start.
    if (trunk->leash == 0 || !sk_same_cell(trunk->to, end) ||
        !sk_grid_open(&layer->walkable, trunk->from.x, trunk->from.y)) {
        return false;
    }
    const SkWholeRoute *route =
        sk_route_cache_whole_route(route_cache, layer, trunk->from, end, mirrored);
    return trunk->corner < route->count &&
           chebyshev_distance(from, route->points[trunk->corner]) < trunk->leash;
}

SkCell sk_trunk_target(SkTrunkProgress *trunk, SkRouteCache *route_cache, SkNavLayer *layer,
                       SkCell from, SkCell to, bool mirrored) {
    const SkGrid *walkable = &layer->walkable;
    if ((size_t)walkable->width * (size_t)walkable->height <= LARGEST_ORDINARY_MAP ||
        layer->door_nodes || chebyshev_distance(from, to) < SHORTEST_TRUNK ||
        sk_line_open(walkable, SK_BODY, from, to)) {
        return to;
    }
    const SkCell end = snap(walkable, to, mirrored);
    if (!is_on_course(trunk, route_cache, layer, from, end, mirrored)) {
        *trunk = (SkTrunkProgress){.from = snap(walkable, from, mirrored), .to = end};
    }
    const SkWholeRoute *route =
        sk_route_cache_whole_route(route_cache, layer, trunk->from, end, mirrored);
    // The corner only ever moves on, so an agent can't be led round in a circle.
    while (trunk->corner < route->count - 1 &&
           chebyshev_distance(from, route->points[trunk->corner]) < LOOK_AHEAD) {
        trunk->corner++;
    }
    const SkCell corner = route->points[trunk->corner];
    trunk->leash = chebyshev_distance(from, corner) + LEASH_SLACK;
    return trunk->corner < route->count - 1 ? corner : to;
}
