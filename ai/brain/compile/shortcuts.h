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

// Conditions that draw random numbers can't be asked twice, and brains with them change their minds
// often. So an action without a shortcut may have a route: the brain's tests in their very order,
// ending at whichever action comes next. Where a route meets anything else, the dice are put back
// and the tick goes the long way. A method takes part through its `route`.

// The tests of a node, from its `if` on.
const SkTest *sk_route(SkBuilder *builder, const SkNode *node, const SkTest *on_failure);
const SkTest *sk_branch(SkBuilder *builder, const SkExpr *condition, const SkTest *on_true,
                        const SkTest *on_false);
// For the root: goes on with one of `routes`, by the index of the child that is running.
const SkTest *sk_branch_on_running(SkBuilder *builder, const SkNode *root,
                                   const SkTest *const *routes);
// For a root whose state is its running child's number, as a uint16_t, and the tick on which that
// child took over: has routes keep those at these offsets.
void sk_route_notes_branch(SkBuilder *builder, uint32_t number_at, uint32_t since_at);
const SkTest *sk_slow_path(void);
// The `route` that goes with sk_earlier_fail().
const SkTest *sk_route_in_order(SkBuilder *builder, const SkNode *node, const SkTest *on_failure);
