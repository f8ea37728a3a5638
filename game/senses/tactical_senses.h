// The tactical senses: sight, fire, cover and distance between any two things, and places.
#pragma once

#include "sim/base/memory.h"
#include "sim/expr/eval/batching.h"

// Ends with a row of zeros.
extern const SkBatchedSense SK_BATCHED_TACTICAL_SENSES[];

// Adds them, and the places that `best_place` chooses among.
void sk_add_tactical_senses(SkVocabulary *vocabulary, SkArena *arena);
