// The edits that all grammars share: growing, mutating and simplifying a brain.
// Those that give a brain give a new one; release it with cJSON_Delete().
#pragma once

#include "analysis/design/grammars/grammar.h"
#include "analysis/design/missions.h"

typedef struct {
    const char *method;
    const Grammar *grammar;
    Drawer drawer;
    cJSON *donors;            // a list of other good brains, whose rules may be copied; may be NULL
    const Missions *missions; // may be NULL
    const Mission *aim;       // one of them, to which edits should keep; may be NULL
} Mutator;

// A few random rules.
cJSON *grow_brain(Mutator *mutator);
// The user's brain, inside one of the mutator's method if it is of another.
cJSON *adopt_brain(Mutator *mutator, const cJSON *brain);
cJSON *mutate_brain(Mutator *mutator, const cJSON *brain);
// Removes the parameters, named expressions and subtrees that nothing else in the brain mentions.
void drop_unused(cJSON *brain);

// Each way to make a brain smaller has a number: first to remove each leaf, in the order of the
// file, and then each clause, curve, decorator and optional number.
int count_simplifications(const cJSON *brain);
cJSON *simplify_brain(Mutator *mutator, const cJSON *brain, int way);
