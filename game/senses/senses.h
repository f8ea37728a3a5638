// The vocabulary of the squad game: what brains can ask about. define_sense.h shows how to add a
// sense.
#pragma once

#include "sim/expr/vocabulary.h"
#include "sim/perception/percept.h"
#include "sim/world/scenario.h"

SkVocabulary sk_squad_vocabulary(const SkScenario *scenario);
// The vocabulary's `candidates`: the enemies and allies that an agent knows of.
int sk_known_with_tags(void *host, const int32_t *tags, int tag_count,
                       SkThing out[SK_MAX_CANDIDATES]);
// Switches queries and `weakest_*` to SIMD, lets `in_range` be decided by distance, and tells the
// compiler which tags are unused.
void sk_add_fast_paths(SkVocabulary *vocabulary, const SkScenario *scenario, SkArena *arena);
