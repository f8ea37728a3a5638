// The optimiser of every method that has a grammar: hill climbing from several starts.
#pragma once

#include "analysis/design/methods.h"

// As a DesignMethod's `optimise`.
cJSON *hill_climb(const DesignMethod *method, Search *search, SkError *error);
