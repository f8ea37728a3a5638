// A brain's nodes at run time, and inline forms of the calls that methods make on each tick.
#pragma once

#include "ai/brain/brain.h"
#include "ai/brain/keys.h"
#include "sim/expr/eval/term.h"

struct SkRun {
    const struct SkTracer *tracer;
    bool slow_path;        // there is a tracer, or an `ended` node
    SkStatus ended_status; // the result of `ended`, which was ticked ahead of its parent
    const SkNode *ended;
    const SkNode *chosen_action; // the action chosen so far in this tick
    SkCall *call;                // and its arguments
    int32_t last_action;         // the last tick's action, while it still runs
    SkOutcome outcome;           // or else how it stopped
    const SkNode *unheld;        // a node about to be ticked, in which no hold was found
    SkFrame frame;
};

struct SkNode {
    SK_NODE_FIELDS
    SkStatus (*tick)(const SkNode *node, SkRun *run);
    // The offset of the parent's active-child slot, which holds `number` while this node runs, and
    // 0 if no child does.
    uint32_t active_child_at;
    uint16_t number;
    bool exclusive;     // shares its slice with its siblings, so it waits until they are halted
    bool resets;        // has something to undo when it ends
    bool trivial_reset; // and that is one active-child slot at most
    uint32_t state_at;  // of the method's own part of the slice
    uint32_t active_children_at,
        active_child_count; // slot 0 is shared by the children that aren't concurrent
    int32_t action, priority;
    SkExpr guard; // its `if`
    const SkNode *parent;
    const struct SkMethod *method;
    uint32_t began_at; // of 1 + its first tick, if it has a clock; else 0
    int32_t hold_ticks;
    bool holds_inside, acts_inside;
    bool can_fail_inside; // even while its `if` holds
    int32_t outline_id;   // of the outermost elided wrapper around it, or `id`

    // Its own `build` sets this if its method's `halt` has nothing to do, to skip the call.
    bool skips_halt;
    // Its own `build` may set this; see compile/fast_path.h.
    const struct SkFastPathHooks *hooks;
};

// The slow paths of the functions below.
SkStatus sk_try_slow(const SkNode *child, SkRun *run, bool allowed_already);
void sk_reset(const SkNode *node, SkRun *run);
bool sk_trace_test(const SkExpr *expr, SkRun *run);
SkValue sk_trace_value(const SkExpr *expr, SkRun *run);

SK_HOT void *sk_state_inline(const SkNode *node, const SkRun *run) {
    return run->frame.memory + node->state_at;
}
#define sk_state sk_state_inline

SK_HOT void *sk_lasting_inline(const SkRun *run, uint32_t offset) {
    return run->frame.memory + offset;
}
#define sk_persistent_state sk_lasting_inline

SK_HOT int32_t sk_this_tick_inline(const SkRun *run) {
    return run->frame.tick;
}
#define sk_this_tick sk_this_tick_inline

SK_HOT SkPcg *sk_rng(const SkRun *run) {
    return run->frame.subject.random;
}

SK_HOT bool sk_is_true_inline(const SkExpr *condition, SkRun *run) {
    return SK_RARELY(run->tracer) ? sk_trace_test(condition, run)
                                  : sk_tests_hold(condition->test, &run->frame);
}
#define sk_is_true sk_is_true_inline

// For a condition that may be absent.
SK_HOT bool sk_allows(const SkExpr *condition, SkRun *run) {
    return !condition->test || sk_is_true(condition, run);
}

SK_HOT float sk_number_inline(const SkExpr *expr, SkRun *run) {
    return SK_RARELY(run->tracer) ? sk_trace_value(expr, run).number
                                  : sk_term_number(expr->term, &run->frame);
}
#define sk_number sk_number_inline

SK_HOT SkValue sk_value(const SkExpr *expr, SkRun *run) {
    return SK_RARELY(run->tracer) ? sk_trace_value(expr, run)
                                  : sk_term_value(expr->term, &run->frame);
}

SK_HOT int sk_running_child_inline(const SkNode *node, const SkRun *run) {
    return *(const uint16_t *)(run->frame.memory + node->active_children_at) - 1;
}
#define sk_running_child sk_running_child_inline

SK_HOT uint16_t *sk_active_child(const SkNode *child, const SkRun *run) {
    return (uint16_t *)(run->frame.memory + child->active_child_at);
}

SK_HOT bool sk_is_running_inline(const SkNode *child, const SkRun *run) {
    return *sk_active_child(child, run) == child->number;
}
#define sk_is_running sk_is_running_inline

// Halts the child or sibling that holds this child's active-child slot.
void sk_halt_active_child(const SkNode *child, SkRun *run);

SK_HOT void sk_halt_inline(const SkNode *child, SkRun *run) {
    if (sk_is_running(child, run)) {
        sk_halt_active_child(child, run);
    }
}
#define sk_halt sk_halt_inline

// The body of sk_try(), once the child's `if` has been evaluated.
SK_HOT SkStatus sk_try_allowed(const SkNode *child, SkRun *run, bool allowed) {
    if (!allowed) {
        sk_halt(child, run);
        return SK_FAILURE;
    }
    uint16_t *active_child = sk_active_child(child, run);
    const bool resumed = *active_child == child->number;
    if (!resumed && child->exclusive && *active_child) {
        sk_halt_active_child(child, run);
    }
    const SkStatus status = child->tick(child, run);
    if (status != SK_RUNNING) {
        if (child->resets) {
            sk_reset(child, run);
        }
        *active_child = resumed ? 0 : *active_child;
    } else if (!resumed) {
        if (*active_child) {
            sk_halt_active_child(child, run);
        }
        *active_child = child->number;
    }
    return status;
}

SK_HOT bool sk_needs_slow_path(const SkNode *child, const SkRun *run) {
    return SK_RARELY(run->slow_path) && (run->tracer || (run->ended && child == run->ended));
}

SK_HOT SkStatus sk_try_inline(const SkNode *child, SkRun *run) {
    if (sk_needs_slow_path(child, run)) {
        return sk_try_slow(child, run, false);
    }
    return sk_try_allowed(child, run,
                          !child->guard.test || sk_tests_hold(child->guard.test, &run->frame));
}
#define sk_try sk_try_inline

SK_HOT SkStatus sk_try_chosen_inline(const SkNode *child, SkRun *run) {
    return sk_needs_slow_path(child, run) ? sk_try_slow(child, run, true)
                                          : sk_try_allowed(child, run, true);
}
#define sk_try_chosen sk_try_chosen_inline

bool sk_is_within(const SkNode *node, const SkNode *ancestor);
SK_HOT bool sk_is_traced_inline(const SkRun *run) {
    return SK_RARELY(run->tracer);
}
#define sk_is_traced sk_is_traced_inline
