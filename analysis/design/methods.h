// The methods in which a brain can be designed.
#pragma once

#include "analysis/design/grammars/grammar.h"
#include "analysis/design/search.h"

typedef struct DesignMethod {
    const char *name;
    // Spends no more than the search's budget, and offers its champion as it goes. Gives the brain,
    // or NULL on errors and when interrupted. All its choices follow from the seed and the
    // outcomes.
    cJSON *(*optimise)(const struct DesignMethod *method, Search *search, SkError *error);
    // For an optimiser that edits brains by one. Without it, a brain has no parts to weigh.
    const Grammar *grammar;
} DesignMethod;

extern const DesignMethod DESIGN_METHODS[];
extern const size_t DESIGN_METHOD_COUNT;
