// Finds the nearest spot from which a target is in reach and in sight, and walks there.
#include "game/movement/approach.h"

#include "game/movement/node_search.h"
#include "game/movement/travel.h"

enum {
    REMEMBER_TICKS = 20 * SK_TICKS_PER_SECOND
};

// How far from a spot the body may come to rest, in metres.
#define SLACK 0.25f

typedef struct {
    const SkPercept *percept;
    SkVec2 target;
    float reach;
    bool found;
    SkVec2 spot;
} Search;

// A large body's spot may lie where four cells meet, and it sees from whichever holds its centre.
static bool serves(const Search *search, SkVec2 spot) {
    SkSightCache *sight = &sk_terrain(search->percept)->sight;
    const SkCell target = sk_cell_of(search->percept, search->target);
    bool served = sk_distance(spot, search->target) + SLACK <= search->reach &&
                  sk_grid_open(&sight->clear, target.x, target.y);
    for (int corner = 0; served && corner < 4; corner++) {
        const SkVec2 offset = {corner & 1 ? SLACK : -SLACK, corner & 2 ? SLACK : -SLACK};
        served = sk_in_sight(sight, target, sk_cell_of(search->percept, sk_add(spot, offset)));
    }
    return served;
}

static bool consider(void *context, const SkReachedNode *reached) {
    Search *search = context;
    if (!search->found && serves(search, reached->at)) {
        search->found = true;
        search->spot = reached->at;
    }
    return !search->found;
}

static __attribute__((noinline)) void approach_by_spot(SkController *controller, SkVec2 target,
                                                       float reach, float short_by) {
    SkApproach *approach = &controller->ai_state->approach;
    const int32_t now = sk_now(&controller->percept);
    const uint64_t doors = sk_terrain(&controller->percept)->doors;
    Search search = {.percept = &controller->percept, .target = target, .reach = reach};
    const bool has_spot = now < approach->until && approach->found && approach->doors == doors;
    if (!has_spot || !serves(&search, approach->at)) {
        const bool cut_off = sk_travel_status(controller, target, 0) == SK_FAILURE;
        if (cut_off || has_spot) {
            sk_search_nodes(controller, SK_NODE_SEARCH_METRES, target, consider, &search);
            *approach = (SkApproach){.at = search.found ? search.spot : target,
                                     .doors = doors,
                                     .until = search.found || cut_off ? now + REMEMBER_TICKS : 0,
                                     .found = search.found};
        }
        if (!search.found) {
            sk_travel(controller, target, short_by);
            return;
        }
    }
    sk_travel(controller, approach->at, 0);
}

void sk_approach(SkController *controller, SkVec2 target, float reach, float short_by) {
    const SkAiState *ai_state = controller->ai_state;
    if (ai_state->path.settled_within > 0 ||
        sk_now(&controller->percept) < ai_state->approach.until) {
        approach_by_spot(controller, target, reach, short_by);
    } else {
        sk_travel(controller, target, short_by);
    }
}
