// Places each agent on a free spot from its squad's spawn pool.
#include "sim/spawn/spawn.h"

#include "sim/motion/wall_collision.h"

enum {
    MAX_DRAWS = 32
};

typedef struct {
    const SkSpawnPlan *plan;
    uint8_t *taken;
    SkVec2 *places;
    bool mirrored;
} Placing;

// Sets or clears the cells under a body.
static void mark(const Placing *placing, int agent, uint8_t value) {
    const SkGrid *floor = &placing->plan->floor;
    const SkVec2 at = placing->places[agent];
    const float reach = placing->plan->scenario->agents[agent].stats.radius - SK_WALL_SLACK;
    const SkCell low = sk_cell_at(floor, (SkVec2){at.x - reach, at.y - reach}, false);
    const SkCell high = sk_cell_at(floor, (SkVec2){at.x + reach, at.y + reach}, true);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            placing->taken[sk_grid_index(floor, x, y)] = value;
        }
    }
}

static bool is_free(const Placing *placing, SkCell node, int size) {
    for (int y = node.y; y < node.y + size; y++) {
        for (int x = node.x; x < node.x + size; x++) {
            if (placing->taken[sk_grid_index(&placing->plan->floor, x, y)]) {
                return false;
            }
        }
    }
    return true;
}

// The index of a free node: a random one if `rng` is given, else the first from `cursor`.
static int find_node(const Placing *placing, const SkSpawnPool *pool, int size, SkPcg *rng,
                     int *cursor) {
    for (int draws = 0; rng && pool->drawn_from && draws < MAX_DRAWS; draws++) {
        const uint32_t drawn = sk_pcg_below(rng, (uint32_t)pool->drawn_from);
        if (is_free(placing, pool->nodes[drawn], size)) {
            return (int)drawn;
        }
    }
    while (*cursor < pool->count && !is_free(placing, pool->nodes[*cursor], size)) {
        ++*cursor;
    }
    return *cursor < pool->count ? *cursor : -1;
}

static bool place_squad(const Placing *placing, SkSquad squad, SkPcg *rng) {
    const SkSpawnPlan *plan = placing->plan;
    const SkSquadDef *def = &plan->scenario->squads[squad];
    rng = def->spawn == SK_SPAWN_FORMATION ? NULL : rng;
    int cursors[SK_MAX_BODY_SIZE + 1] = {0};
    for (int rank = def->first; rank < def->first + def->count; rank++) {
        const int number = plan->order[rank];
        const SkAgentDef *agent = &plan->scenario->agents[number];
        if (agent->placed) {
            continue;
        }
        const int size = sk_body_size(agent->stats.radius);
        const SkSpawnPool *pool =
            &plan->pools[squad + (squad == SK_NEUTRAL && placing->mirrored)][size];
        const int found = find_node(placing, pool, size, rng, &cursors[size]);
        if (found < 0) {
            return false;
        }
        SkVec2 at = sk_node_centre(pool->nodes[found], size);
        if (rng) {
            const float slack = (float)size - 2 * agent->stats.radius;
            at.x += slack * (sk_pcg_unit(rng) - 0.5f);
            at.y += slack * (sk_pcg_unit(rng) - 0.5f);
        }
        placing->places[number] = at;
        mark(placing, number, 1);
    }
    return true;
}

bool sk_spawn(const SkSpawnPlan *plan, SkPcg *rng, bool mirrored, uint8_t *taken, SkVec2 *places) {
    const Placing placing = {plan, taken, places, mirrored};
    const SkScenario *scenario = plan->scenario;
    for (int number = 0; number < scenario->agent_count; number++) {
        const SkAgentDef *agent = &scenario->agents[number];
        places[number] = (SkVec2){0, 0};
        if (agent->placed) {
            places[number] =
                sk_nearest_free_position(&plan->floor, agent->at, agent->stats.radius, mirrored);
            mark(&placing, number, 1);
        }
    }
    // Where the squads want the same spots, neither is always first.
    const SkSquad first = mirrored ? SK_BLUE : SK_RED, second = sk_rival(first);
    const bool placed = place_squad(&placing, first, rng ? &rng[first] : NULL) &&
                        place_squad(&placing, second, rng ? &rng[second] : NULL) &&
                        place_squad(&placing, SK_NEUTRAL, rng ? &rng[SK_NEUTRAL] : NULL);
    for (int number = 0; number < scenario->agent_count; number++) {
        mark(&placing, number, 0);
    }
    // Drawn spots can leave gaps too small for the last; packing them always works.
    return placed || (rng && sk_spawn(plan, NULL, mirrored, taken, places));
}
