// Fast paths: skipping the tree on ticks when the decision would not change.
//
// For each action, the path from the root is compiled into one flat condition, and while that holds
// the nodes above it aren't ticked. Otherwise the tick takes the slow path, from the root, so a
// condition only has to be sufficient and free of side effects.
//
// A method takes part through SK_KEEPS_RUNNING_CHILD, or through the hooks that its `build` gives
// its node. Between decisions the running action always continues, unless the root schedules. The
// functions here build the hooks' conditions. NULL means "can't tell" throughout.
#pragma once

#include "ai/brain/method.h"

// Each is optional, and gives a condition.
typedef struct SkFastPathHooks {
    // The node's tick would only try this child, which is running.
    SkTerm *(*stays)(SkBuilder *builder, const SkNode *node, int child);
    // A first tick would fail and leave no trace.
    SkTerm *(*fails)(SkBuilder *builder, const SkNode *node);
    // As `stays`, for the `carry_on` of a root that schedules.
    SkTerm *(*only_carries_on)(SkBuilder *builder, const SkNode *node, int child);
} SkFastPathHooks;

// The function of a term that reads an agent's brain state and returns 0 or 1.
static inline SkFunction sk_state_test(float (*evaluate)(const SkTerm *term, SkFrame *frame)) {
    return (SkFunction){"",         "",   SK_NUMBER, SK_SITUATIONAL | SK_VOLATILE | SK_BOOLEAN,
                        {evaluate}, NULL, NULL};
}

SkTerm *sk_constant_condition(SkBuilder *builder, bool truth);
// The term "the condition equals `truth`". An absent condition is true.
SkTerm *sk_condition_is(SkBuilder *builder, const SkExpr *condition, bool truth);
SkTerm *sk_condition_term_is(SkBuilder *builder, const SkTerm *condition, bool truth);
SkTerm *sk_and_terms(SkBuilder *builder, SkTerm *a, SkTerm *b);
SkTerm *sk_any(SkBuilder *builder, SkTerm *a, SkTerm *b);
// Splits a gated score: for `3 * (a < b)`, returns `a < b` and leaves 3 in `score`.
SkTerm *sk_split_score(SkBuilder *builder, SkTerm **score);
// The term "this idle node would fail without side effects". The second assumes that its `if`
// holds.
SkTerm *sk_would_fail(SkBuilder *builder, const SkNode *node);
SkTerm *sk_would_fail_inside(SkBuilder *builder, const SkNode *node);

// `stays` and `fails` for a method that tries its children in order until one doesn't fail.
SkTerm *sk_earlier_children_fail(SkBuilder *builder, const SkNode *node, int child);
SkTerm *sk_all_children_fail(SkBuilder *builder, const SkNode *node);
