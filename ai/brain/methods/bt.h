// The build and tick functions of behaviour-tree nodes, for the table in bt.c.
#pragma once

#include "ai/brain/method.h"

typedef void SkBuild(SkBuilder *builder, SkNode *node, const SkJson *source);
typedef SkStatus SkTick(const SkNode *node, SkRun *run);

// bt_composites.c
SkBuild sk_build_ordered, sk_build_with_memory, sk_build_shuffled, sk_build_parallel,
    sk_build_branches;
SkTick sk_tick_sequence, sk_tick_selector, sk_tick_reactive_sequence, sk_tick_reactive_selector,
    sk_tick_with_memory, sk_tick_shuffled, sk_tick_parallel, sk_tick_if_then_else,
    sk_tick_while_do_else;

SkTerm *sk_earlier_conditions_hold(SkBuilder *builder, const SkNode *node, int child);
SkTerm *sk_sequence_fails(SkBuilder *builder, const SkNode *node);

// bt_decorators.c
SkBuild sk_build_invert, sk_build_succeed, sk_build_fail, sk_build_loop, sk_build_until_failure,
    sk_build_timer, sk_build_cooldown, sk_build_once, sk_build_chance;
SkTick sk_tick_mapping, sk_tick_loop, sk_tick_timeout, sk_tick_delay, sk_tick_cooldown,
    sk_tick_once, sk_tick_chance;
void sk_halt_cooldown(const SkNode *node, SkRun *run);

// The child status on which a composite or loop continues: failure for a selector, success for a
// sequence.
static inline SkStatus sk_continues_on(const SkNode *node) {
    return node->method->traits & SK_FALLS_BACK ? SK_FAILURE : SK_SUCCESS;
}
