// Passes the route and sight caches on to the next match on the same map. Without this, searches
// that play a few games each of many matches would always start cold.
#include "game/loop/game_internal.h"

#include <string.h>

bool sk_same_map_and_doors(const SkScenario *a, const SkScenario *b) {
    bool same =
        a->map.width == b->map.width && a->map.height == b->map.height &&
        a->door_count == b->door_count && !a->varied_maps == !b->varied_maps &&
        memcmp(a->map.cells, b->map.cells, (size_t)a->map.width * (size_t)a->map.height) == 0;
    for (int door = 0; same && door < a->door_count; door++) {
        const SkCell one[] = {a->doors[door].at, a->doors[door].size};
        const SkCell other[] = {b->doors[door].at, b->doors[door].size};
        same = memcmp(one, other, sizeof one) == 0;
    }
    return same;
}

void sk_game_take_caches(SkGame *game, SkGame *earlier) {
    const SkScenario *scenario = &game->match->scenario;
    if (scenario->varied_maps || !sk_same_map_and_doors(scenario, &earlier->match->scenario)) {
        return;
    }
    SkRouteCache *unused = game->route_cache;
    game->route_cache = earlier->route_cache;
    earlier->route_cache = unused;
    for (int kept = 0; kept < SK_TERRAINS_KEPT; kept++) {
        game->world->terrains[kept] = earlier->world->terrains[kept];
        earlier->world->terrains[kept] = NULL;
    }
}
