// What all games of a match share: spawn spots, agents as they start, and pathfinders.
#pragma once

#include "game/match/match.h"
#include "game/movement/nav_cache.h"
#include "sim/world/model.h"

typedef struct SkStage SkStage;

// Needs all of the match but `stage`. Rejects what can't be set up: an agent in a wall, more
// agents than room. Costly tables are made on first use, so a match that isn't played is cheap.
SkStage *sk_stage_create(const SkMatch *match, SkError *error);
void sk_stage_destroy(SkStage *stage);

const SkModel *sk_stage_model(const SkStage *stage);
// The same for all matches of one loader.
SkNavCache *sk_stage_navs(const SkStage *stage);
