// The optimiser of the `neural` method: reinforcement learning on the search's games.
#pragma once

#include "analysis/design/methods.h"

// As a DesignMethod's `optimise`.
cJSON *train_network(const DesignMethod *method, Search *search, SkError *error);
