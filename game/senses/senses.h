// What brains can ask about in the squad game. A sense is one row of the table in senses.c.
#pragma once

#include "sim/expr/vocabulary.h"
#include "sim/perception/percept.h"
#include "sim/world/scenario.h"

SkVocabulary sk_squad_vocabulary(const SkScenario *scenario);
// Its `candidates`: the enemies and allies that an actor knows of.
int sk_known_with_tags(void *host, const int32_t *tags, int tag_count,
                       SkThing out[SK_MAX_CANDIDATES]);
// Has queries and `weakest_*` take a block of agents at once, and `in_range` go by distance.
void sk_add_fast_paths(SkVocabulary *vocabulary, SkArena *arena);
