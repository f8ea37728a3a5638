// The cache that one loader's matches share, so that memory grows only with what differs among
// them: compiled brains, maps, the parts of definitions, and pathfinders. A brain lies in the arena
// of the match that compiled it, so that match's memory lasts until all of them and the loader are
// gone.
#pragma once

#include "game/match/match.h"
#include "game/movement/nav_cache.h"
#include "sim/base/interner.h"

typedef struct SkBrainCache SkBrainCache;

// Reference-counted: the caller has one reference, and so has each match that uses it.
SkBrainCache *sk_brain_cache_create(void);
void sk_brain_cache_release(SkBrainCache *brain_cache);

SkInterner *sk_brain_cache_interner(const SkBrainCache *brain_cache);
SkNavCache *sk_brain_cache_navs(const SkBrainCache *brain_cache);

// `match` has its scenario, hash and host. `source` may be a part's reference. NULL on errors.
// With `shared_terms`, which are this match's, the brain is compiled compactly.
const SkBrain *sk_brain_cache_get(SkMatch *match, const SkJson *source,
                                  struct SkTermTable *shared_terms, SkError *error);
// `brain_cache` may be NULL, for a match that compiles all its brains itself.
SkMatch *sk_match_allocate(SkBrainCache *brain_cache);
void sk_match_deallocate(SkMatch *match);
