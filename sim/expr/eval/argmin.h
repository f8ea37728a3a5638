// Argmin over a query's candidates. Ties go to the nearer, so that a roster's order favours nobody,
// and then to the one that was offered first.
#pragma once

#include "sim/expr/vocabulary.h"

typedef struct {
    SkThing thing;
    float key, distance2;
    bool tied; // an exact tie: the candidates' order may have mattered
} SkLeast;

static inline SkLeast sk_none_offered(void) {
    return (SkLeast){sk_nothing(), INFINITY, INFINITY, false};
}

// Records the key and returns true if it is the best so far. A NaN key never is.
static inline bool sk_takes_lead(SkLeast *least, float key, float distance2) {
    if (key < least->key || (key == least->key && distance2 < least->distance2)) {
        least->key = key;
        least->distance2 = distance2;
        return true;
    }
    least->tied |= key == least->key && distance2 == least->distance2;
    return false;
}
