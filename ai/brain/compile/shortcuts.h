// On most ticks a brain comes to the action that it is running already. For each action, the way
// there is compiled into one flat condition, "nothing changes", and while that holds the nodes
// above it aren't ticked at all. When it doesn't, the tick goes the long way, so a condition only
// has to be sufficient, and free of effects.
//
// A method takes part through SK_STICKS or its `stays`, and through its `fails`. Between decisions
// the action in hand goes on unasked, unless a root that schedules has its `only_carries_on`. These
// help to write them; NULL stands for "can't tell" throughout.
#pragma once

#include "ai/brain/method.h"

// For a term that asks about an agent's state, and gives 0 or 1.
static inline SkFunction sk_state_test(float (*evaluate)(const SkTerm *term, SkFrame *frame)) {
    return (SkFunction){"",         "",   SK_NUMBER, SK_SITUATIONAL | SK_VOLATILE | SK_BOOLEAN,
                        {evaluate}, NULL, NULL};
}

SkTerm *sk_surely(SkBuilder *builder, bool truth);
// That the condition gives this. An absent one is true.
SkTerm *sk_gives(SkBuilder *builder, const SkExpr *condition, bool truth);
SkTerm *sk_term_gives(SkBuilder *builder, const SkTerm *condition, bool truth);
SkTerm *sk_both(SkBuilder *builder, SkTerm *a, SkTerm *b);
SkTerm *sk_any(SkBuilder *builder, SkTerm *a, SkTerm *b);
// Gives the condition without which a score doesn't count, and leaves what the score then is: for
// `3 * (a < b)`, `a < b` and 3.
SkTerm *sk_split_score(SkBuilder *builder, SkTerm **score);
// That a node which isn't running would fail and leave no trace; the second once its `if` holds.
SkTerm *sk_would_fail(SkBuilder *builder, const SkNode *node);
SkTerm *sk_would_fail_inside(SkBuilder *builder, const SkNode *node);

// `stays` and `fails` for a method that tries its children in order until one doesn't fail.
SkTerm *sk_earlier_fail(SkBuilder *builder, const SkNode *node, int child);
SkTerm *sk_all_fail(SkBuilder *builder, const SkNode *node);
