// Think rate: reads how often a brain decides.
#pragma once

#include "ai/brain/brain.h"
#include "ai/brain/keys.h"

extern const SkKey SK_THINK_KEYS[];

// Reads seconds, or an object with SK_THINK_KEYS. Leaves `think` alone when the key is absent.
bool sk_think_read(const SkJson *source, SkThink *think, SkError *error);
