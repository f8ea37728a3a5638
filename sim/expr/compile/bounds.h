// Static analysis of terms: bounds, implication and contradiction. Parameters count with their
// present values.
#pragma once

#include "sim/expr/eval/term.h"

typedef struct {
    float low, high;
} SkBounds;

// An interval that holds every value of the term but NaN.
SkBounds sk_bounds(const SkTerm *term);
// For <, <= or == with a constant on one side: the other side, and the values that make it true.
// Otherwise NULL.
SkTerm *sk_compared_with_constant(const SkTerm *term, SkBounds *accepted);
// Whether the second condition holds whenever the first does, at any setting of the parameters.
// False where that isn't plain to see.
bool sk_implies(const SkTerm *premise, const SkTerm *conclusion);
// Whether the condition plainly contradicts itself, as `x < 1 and x > 2` does. This is for the
// compiler, which keeps the answer in the term.
bool sk_is_impossible(const SkTerm *condition);
