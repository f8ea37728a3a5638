// What all games of a match share: spawn spots, agents as they start, and pathfinders.
#pragma once

#include "game/match/match.h"
#include "game/movement/nav_cache.h"
#include "sim/world/model.h"

typedef struct SkMatchShared SkMatchShared;

// Needs all of the match but `shared`. Rejects what can't be set up: an agent in a wall, more
// agents than room. Costly tables are made on first use, so a match that isn't played is cheap.
SkMatchShared *sk_match_shared_create(const SkMatch *match, SkError *error);
void sk_match_shared_destroy(SkMatchShared *shared);

const SkModel *sk_match_shared_model(const SkMatchShared *shared);
// The same for all matches of one loader.
SkNavCache *sk_match_shared_navs(const SkMatchShared *shared);
