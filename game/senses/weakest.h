// The senses `weakest_ally` and `weakest_enemy`, one agent at a time. The SIMD version in
// batched_queries.simd.c falls back on these.
#pragma once

#include "sim/expr/eval/argmin.h"
#include "sim/perception/percept.h"

// Offers each agent to the search, keyed by its share of its health.
void sk_offer_weak(SkLeast *least, const SkPercept *percept, const SkThing *agents, int count);
SkValue sk_read_weakest(void *host, const SkValue *arguments, uint32_t relation);
