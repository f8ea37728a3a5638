// The tactical senses: sight, fire, cover and distance between any two things, and places.
#pragma once

#include "sim/base/memory.h"
#include "sim/expr/vocabulary.h"

// Adds them, and the places that `best_place` chooses among.
void sk_add_tactical_senses(SkVocabulary *vocabulary, SkArena *arena);
