// Large brains for `bench games`: one seeded list of rules, written in each method.
#pragma once

#include <stdint.h>

// The brain's JSON, for the standard agent types. Release with free(). `method` must be a built-in
// one that chooses among actions.
char *large_brain_text(const char *method, uint64_t seed);
