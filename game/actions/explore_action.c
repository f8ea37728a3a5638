// The `explore` action: searches the map zone by zone.
#include "game/actions/actions.h"

enum {
    ZONE_SIDE = 14,
    MOST_ZONES_ACROSS = 8,
    SPOT_DRAWS = 8
};

// A zone counts as searched within this many metres of its goal point.
#define SEARCHED 4.0f

typedef struct {
    int columns, rows;
    SkVec2 size;
} Zones;

static int zones_along(int cells) {
    const int zones = (cells + ZONE_SIDE - 1) / ZONE_SIDE;
    return zones < 2 ? 2 : zones > MOST_ZONES_ACROSS ? MOST_ZONES_ACROSS : zones;
}

static SkVec2 spot_in(Zones zones, int zone, SkVec2 share) {
    const int column = zone % zones.columns, row = zone / zones.columns;
    return (SkVec2){((float)column + share.x) * zones.size.x,
                    ((float)row + share.y) * zones.size.y};
}

// Usually picks a near zone; the randomness spreads a squad out.
static int choose_zone(SkController *controller, Zones zones) {
    SkAiState *ai_state = controller->ai_state;
    const int count = zones.columns * zones.rows;
    if (__builtin_popcountll(ai_state->explored) == count) {
        ai_state->explored = 0;
    }
    int best = 0;
    float least = INFINITY;
    for (int zone = 0; zone < count; zone++) {
        const float distance =
            sk_distance(sk_here(controller), spot_in(zones, zone, (SkVec2){0.5f, 0.5f}));
        const float cost = (distance + zones.size.x) * (0.5f + sk_pcg_unit(&ai_state->action_rng));
        if (!(ai_state->explored >> zone & 1) && cost < least) {
            least = cost;
            best = zone;
        }
    }
    return best;
}

static void choose_goal(SkController *controller, SkExploreState *state) {
    const SkGrid *floor = &sk_terrain(&controller->percept)->floor;
    Zones zones = {.columns = zones_along(floor->width), .rows = zones_along(floor->height)};
    zones.size = (SkVec2){(float)floor->width / (float)zones.columns,
                          (float)floor->height / (float)zones.rows};
    const int zone = choose_zone(controller, zones);
    state->zone = zone + 1;
    for (int draws = 0; draws < SPOT_DRAWS; draws++) {
        const float across = sk_pcg_unit(&controller->ai_state->action_rng),
                    down = sk_pcg_unit(&controller->ai_state->action_rng);
        state->goal = spot_in(zones, zone, (SkVec2){across, down});
        const SkCell cell = sk_cell_of(&controller->percept, state->goal);
        if (sk_grid_open(floor, cell.x, cell.y)) {
            return;
        }
    }
}

void sk_act_explore(void *host, const SkCall *call) {
    SkController *controller = host;
    SkExploreState *state = call->state;
    if (state->zone && sk_travel_status(controller, state->goal, SEARCHED) != SK_RUNNING) {
        controller->ai_state->explored |= UINT64_C(1) << (state->zone - 1);
        state->zone = 0;
    }
    if (!state->zone) {
        choose_goal(controller, state);
    }
    sk_travel(controller, state->goal, 0);
}
