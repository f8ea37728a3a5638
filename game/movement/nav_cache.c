// A thread-safe cache of prepared pathfinders, keyed by grid and pathfinder.
#include "game/movement/nav_cache.h"

#include "sim/base/name_table.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <xxhash.h>

struct SkNavCache {
    pthread_mutex_t lock;
    pthread_cond_t built;
    SkNames navs; // by grid and pathfinder; NULL while the first to ask builds it
    SkArena arena;
};

SkNavCache *sk_nav_cache_create(void) {
    SkNavCache *cache = sk_alloc(1, sizeof *cache);
    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->built, NULL);
    return cache;
}

void sk_nav_cache_destroy(SkNavCache *cache) {
    for (int index = 0; index < cache->navs.count; index++) {
        sk_nav_destroy(cache->navs.items[index].value);
    }
    sk_arena_free(&cache->arena);
    pthread_cond_destroy(&cache->built);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

SkNav *sk_build_nav(const SkGrid *grid, int pathfinder) {
    SkNavDef def = sk_nav_defaults(grid);
    def.pathfinder = pathfinder;
    def.threads = 1; // games already fill the cores that the user allowed
    return sk_nav_create(&def);
}

// Builds without the lock, so that a map and its mirrored copy are prepared at the same time.
const SkNav *sk_cached_nav(SkNavCache *cache, const SkGrid *grid, int pathfinder) {
    char *key = sk_format("%d %d %" PRIx64, pathfinder, grid->width,
                          XXH3_64bits(grid->open, sk_grid_cells(grid)));
    pthread_mutex_lock(&cache->lock);
    if (sk_names_claim(&cache->navs, key, &cache->arena)) {
        pthread_mutex_unlock(&cache->lock);
        SkNav *made = sk_build_nav(grid, pathfinder);
        pthread_mutex_lock(&cache->lock);
        cache->navs.items[sk_names_find(&cache->navs, key)].value = made;
        pthread_cond_broadcast(&cache->built);
    }
    const SkNav *nav;
    while (!(nav = sk_names_get(&cache->navs, key))) {
        pthread_cond_wait(&cache->built, &cache->lock);
    }
    pthread_mutex_unlock(&cache->lock);
    free(key);
    return nav;
}
