// The spaces of a network that is trained from nothing. Its actions are those of the design
// vocabulary, so that it starts from the same skills as the other methods.
#pragma once

#include "analysis/design/search.h"

enum {
    MOST_FIRST_ACTIONS = 144
};

// As a brain's `spaces`; release it with cJSON_Delete(). `health_unit` is about an agent's full
// health. Writes the logit that each action starts with.
cJSON *first_spaces(const Search *search, double health_unit, float logits[MOST_FIRST_ACTIONS]);
