// Where a body that gives way goes: among walls, round any bends to the nearest place that is off
// the other's route.
#include "game/movement/retreat.h"

#include "sim/map/node_search.h"

#define ROUTELESS_WAY 3.0f // metres: how far a pusher without a route is taken to go straight on

// The line along which the pusher means to go.
typedef struct {
    SkVec2 points[SK_ROUTE_POINTS + 1];
    int count;
} Way;

static Way way_of(const SkController *pusher, SkVec2 push) {
    const SkPathProgress *path = &pusher->ai_state->path;
    const int32_t tick = sk_now(&pusher->percept);
    Way way = {.points = {sk_here(pusher)}, .count = 1};
    if (!path->planned || path->followed_until <= tick || tick < pusher->ai_state->yield.until) {
        way.points[way.count++] = sk_add(sk_here(pusher), sk_with_length(push, ROUTELESS_WAY));
        return way;
    }
    const int size = sk_body_size(SK_STAT(pusher->percept.self, radius));
    for (int index = path->next; index < path->route.count; index++) {
        way.points[way.count++] = sk_node_centre(path->route.points[index], size);
    }
    return way;
}

static bool is_off_way(const Way *way, SkVec2 at, float clearance) {
    for (int index = 1; index < way->count; index++) {
        const SkVec2 leg = sk_sub(way->points[index], way->points[index - 1]),
                     offset = sk_sub(at, way->points[index - 1]);
        const float along = sk_clamp(sk_dot(offset, leg) / sk_max(sk_dot(leg, leg), SK_TINY), 0, 1);
        if (sk_distance2(offset, sk_scale(leg, along)) < clearance * clearance) {
            return false;
        }
    }
    return true;
}

SkRetreat sk_find_retreat(const SkController *pusher, const SkController *blocker, SkVec2 push,
                          SkVec2 in_the_open) {
    const SkPercept *percept = &blocker->percept;
    const float radius = SK_STAT(percept->self, radius),
                span = radius + SK_STAT(pusher->percept.self, radius);
    const int size = sk_body_size(radius);
    SkRetreat retreat = {.direction = in_the_open};
    if (sk_wall_distance(sk_terrain(percept), sk_body_cell(percept->self)) > size) {
        return retreat;
    }
    const Way way = way_of(pusher, push);
    const SkVec2 here = sk_here(blocker);
    SkNodeSearch search;
    sk_node_search_start(&search, &sk_terrain(percept)->floor, here, size, sk_mirrored(percept));
    for (const SkSearchedNode *found; (found = sk_node_search_next(&search));) {
        const SkVec2 centre = sk_node_centre(found->node, size);
        const bool behind_pusher =
            sk_distance(centre, sk_here(pusher)) < sk_min(sk_distance(centre, here), span + 0.5f);
        if (behind_pusher) {
            continue;
        }
        retreat.direction = sk_sub(sk_node_centre(found->first_step, size), here);
        if (is_off_way(&way, centre, 0.9f * span)) {
            return retreat;
        }
        sk_node_search_expand(&search, found);
    }
    retreat.cornered = !search.clipped;
    return retreat;
}
