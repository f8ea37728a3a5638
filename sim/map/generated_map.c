// Generates one game's map, retrying until the agents fit.
#include "sim/map/generated_map.h"

#include <stdlib.h>

enum {
    MAX_DRAWS = 16
};

static bool draw(SkGeneratedMap *generated_map, int seed) {
    sk_arena_free(&generated_map->arena);
    generated_map->scenario.map =
        sk_generate_map(generated_map->scenario.varied_maps, seed, &generated_map->arena);
    return sk_plan_spawn(&generated_map->spawn, &generated_map->scenario, &generated_map->arena,
                         &(SkError){0});
}

SkGeneratedMap *sk_generated_map_create(const SkScenario *scenario, int seed) {
    SkGeneratedMap *generated_map = sk_alloc(1, sizeof *generated_map);
    *generated_map = (SkGeneratedMap){.seed = seed, .scenario = *scenario};
    SkPcg rng = sk_pcg_seed((uint64_t)seed, 0);
    for (int draws = 1; !draw(generated_map, seed); draws++) {
        // The loader has checked that the agents fit on the sample map.
        seed = draws < MAX_DRAWS ? sk_draw_map_seed(&rng) : SK_SAMPLE_MAP_SEED;
    }
    return generated_map;
}

void sk_generated_map_destroy(SkGeneratedMap *generated_map) {
    if (generated_map) {
        sk_arena_free(&generated_map->arena);
        free(generated_map);
    }
}
