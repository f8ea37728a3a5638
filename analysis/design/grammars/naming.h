// Makes a designed brain easy to read, without changing how it plays.
#pragma once

#include "analysis/design/grammars/grammar.h"

// A copy in which each leaf has a name, and so has each query that a condition and an action share.
// Release with cJSON_Delete().
cJSON *name_brain(const Grammar *grammar, const Vocabulary *vocabulary, const cJSON *brain);
// Writes those queries out again, so that mutations reach them.
void spell_out_targets(cJSON *brain, SkArena *arena);
