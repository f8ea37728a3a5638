// Pathfinders' tables, built once for all the matches and threads that ask for the same.
#pragma once

#include "ai/nav/nav.h"

typedef struct SkNavCache SkNavCache;

SkNavCache *sk_nav_cache_create(void);
void sk_nav_cache_destroy(SkNavCache *cache);

// Lasts as long as the cache.
const SkNav *sk_cached_nav(SkNavCache *cache, const SkGrid *grid, int pathfinder);
// The same for a grid that no other game has. Release with sk_nav_destroy().
SkNav *sk_build_nav(const SkGrid *grid, int pathfinder);
