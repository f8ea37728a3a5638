// Precomputes a scenario's spawn pools and spawn order, and checks that all agents fit.
#include "sim/spawn/spawn.h"

#include "sim/map/terrain.h"
#include "sim/motion/wall_collision.h"

#include <stdlib.h>
#include <string.h>

static int compare_floats(float a, float b) {
    return (a > b) - (a < b);
}

// Large bodies first, as they are the hardest to fit in.
static int compare_agents(const void *first, const void *second, void *context) {
    const SkAgentDef *agents = context;
    const int32_t i = *(const int32_t *)first, j = *(const int32_t *)second;
    const SkAgentDef *a = &agents[i], *b = &agents[j];
    int order = (int)a->squad - (int)b->squad;
    order = order ? order : compare_floats(b->stats.radius, a->stats.radius);
#define COMPARE_STAT(name, ...)                                                                    \
    order = order ? order : compare_floats(b->stats.name, a->stats.name);
    SK_STATS(COMPARE_STAT)
#undef COMPARE_STAT
    order = order ? order : strcmp(a->type, b->type);
    return order ? order : i - j;
}

static bool check_placed(const SkSpawnPlan *plan, const SkAgentDef *agent, SkError *error) {
    const SkCell cell = sk_cell_at(&plan->floor, agent->at, false);
    const SkCell mirrored = sk_cell_at(&plan->floor, agent->at, true);
    const SkVec2 freed =
        sk_nearest_free_position(&plan->floor, agent->at, agent->stats.radius, false);
    if (!sk_grid_open(&plan->floor, cell.x, cell.y) &&
        !sk_grid_open(&plan->floor, mirrored.x, mirrored.y)) {
        return sk_reject(error,
                         "%s: %s: at [%g, %g] is not on floor; the nearest free spot is [%g, %g]",
                         plan->scenario->file, agent->name, (double)agent->at.x,
                         (double)agent->at.y, (double)freed.x, (double)freed.y);
    }
    return sk_body_fits(&plan->floor, freed, agent->stats.radius) ||
           sk_reject(error, "%s: %s: a body of radius %g fits nowhere on the map; make it smaller",
                     plan->scenario->file, agent->name, (double)agent->stats.radius);
}

static bool check_room(const SkSpawnPlan *plan, SkError *error) {
    uint8_t *taken = sk_alloc(sk_grid_cells(&plan->floor), 1);
    SkVec2 *places = sk_alloc((size_t)plan->scenario->agent_count, sizeof *places);
    const bool fits =
        sk_spawn(plan, NULL, false, taken, places) && sk_spawn(plan, NULL, true, taken, places);
    free(places);
    free(taken);
    return fits || sk_reject(error,
                             "%s: more agents than room on the floor that their bases can reach; "
                             "use fewer or smaller agents, or a larger map",
                             plan->scenario->file);
}

bool sk_plan_spawn(SkSpawnPlan *plan, const SkScenario *scenario, SkArena *arena, SkError *error) {
    const SkMap map = sk_map_with_doors(scenario, sk_doors_at_start(scenario), arena);
    int32_t *order = SK_NEW(arena, int32_t, scenario->agent_count);
    *plan = (SkSpawnPlan){.scenario = scenario, .floor = sk_map_floor(&map, arena), .order = order};
    bool ok = true;
    for (int number = 0; number < scenario->agent_count; number++) {
        const SkAgentDef *agent = &scenario->agents[number];
        const int size = sk_body_size(agent->stats.radius);
        order[number] = number;
        if (agent->placed) {
            ok = check_placed(plan, agent, error) && ok;
        } else if (!plan->pools[agent->squad][size].nodes) {
            plan->pools[agent->squad][size] =
                sk_spawn_pool(plan, agent->squad, size, agent->squad == SK_RED, arena);
            if (agent->squad == SK_NEUTRAL) {
                plan->pools[SK_TEAM_COUNT][size] =
                    sk_spawn_pool(plan, SK_NEUTRAL, size, true, arena);
            }
        }
    }
    qsort_r(order, (size_t)scenario->agent_count, sizeof *order, compare_agents,
            (void *)scenario->agents);
    return ok && check_room(plan, error);
}
