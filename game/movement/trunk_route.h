// Trunk routes: long ways across huge maps, where one search of the whole map costs more than a
// game. Agents who set out near each other for about the same goal share one whole route. Each
// searches only as far as a corner of it that lies some way ahead.
#pragma once

#include "game/movement/route_cache.h"

// An agent's progress along a whole route. It holds all that is needed to find that route again, so
// nothing depends on what is cached. A zeroed one follows none.
typedef struct {
    SkCell from, to; // the route's ends
    int32_t corner;  // the index of the one that the agent heads for
    int32_t leash;   // cells; an agent that is this far from that corner has left the route
} SkTrunkProgress;

// The node to find a route to, on the way from `from` to `to`. It is `to` itself on a map of
// ordinary size or with several doors, and near the goal.
SkCell sk_trunk_target(SkTrunkProgress *trunk, SkRouteCache *route_cache, SkNavLayer *layer,
                       SkCell from, SkCell to, bool mirrored);
