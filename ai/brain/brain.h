// <skirmish/brain.h> for the engine, with the limit of a brain's size.
#pragma once

#include "sim/expr/expr.h"
#include "sim/expr/vocabulary.h"

#include <skirmish/brain.h>

enum {
    SK_MAX_NODES = 100000 // with every `use` expanded
};

struct SkTermTable;

// As sk_brain_compile(), with the terms that brains of the same host and arena left in the table,
// which may be NULL. None of those brains may be running.
const SkBrain *sk_brain_compile_sharing(const SkBrainDef *def, struct SkTermTable *terms,
                                        SkArena *arena, SkError *error);
