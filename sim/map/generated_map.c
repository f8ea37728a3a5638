#include "sim/map/generated_map.h"

#include <stdlib.h>

enum {
    MOST_DRAWS = 16
};

static bool draw(SkSite *site, int seed) {
    sk_arena_free(&site->arena);
    site->scenario.map = sk_generate_map(site->scenario.varied_maps, seed, &site->arena);
    return sk_plan_spawn(&site->spawn, &site->scenario, &site->arena, &(SkError){0});
}

SkSite *sk_site_create(const SkScenario *scenario, int seed) {
    SkSite *site = sk_alloc(1, sizeof *site);
    *site = (SkSite){.seed = seed, .scenario = *scenario};
    SkPcg dice = sk_pcg_seed((uint64_t)seed, 0);
    for (int draws = 1; !draw(site, seed); draws++) {
        // Loading has shown that the sample has room.
        seed = draws < MOST_DRAWS ? sk_draw_map_seed(&dice) : SK_SAMPLE_MAP_SEED;
    }
    return site;
}

void sk_site_destroy(SkSite *site) {
    if (site) {
        sk_arena_free(&site->arena);
        free(site);
    }
}
