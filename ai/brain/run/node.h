// A brain at run time: what a method's start, tick and halt work with.
//
// A node that isn't running has a slice of all zeros. A method never halts or clears anything for
// that: it calls sk_try() on the children that it wants, and the rest follows.
#pragma once

#include "ai/brain/brain.h"
#include "sim/expr/eval/term.h"

typedef struct SkNode SkNode;

// One decision in progress.
typedef struct {
    const struct SkTracer *tracer;
    bool watched;          // there is a tracer, or an `ended` node
    SkStatus ended_status; // what `ended` gave when it was ticked ahead of its parent
    const SkNode *ended;
    const SkNode *bidder; // the action that has the body so far
    SkCall *call;         // and its arguments
    int32_t acting;       // the action that had the body on the last tick, while it still runs
    SkOutcome outcome;    // or else what became of it
    SkFrame frame;
} SkRun;

struct SkNode {
    SkStatus (*tick)(const SkNode *node, SkRun *run);
    // Where the parent notes which child runs: as `number`, or 0 for none.
    uint32_t active_child_at;
    uint16_t number;
    bool exclusive;       // shares its slice with its siblings, so it waits until they are halted
    bool resets;          // has something to undo when it ends
    bool bare;            // and that is one lane at most
    const void *settings; // the method's own, from its `build`
    const SkNode *const *children;
    int child_count;
    int32_t id;
    uint32_t state_at, state_size; // the method's own part of the slice
    uint32_t active_children_at,
        active_child_count; // lane 0 is shared by the children that aren't `apart`
    int32_t action, priority;
    SkExpr guard; // its `if`
    const SkNode *parent;
    const struct SkMethod *method;
    uint32_t began_at; // the tick after its first, if it is supervised; else this is 0
    int32_t hold_ticks;
    bool holds_inside, acts_inside;
    bool can_fail_inside; // even while its `if` holds
    int32_t outline_id;   // of the outermost wrapper that was left out around it, or `id`

    // For a parent's `build` to set.
    bool apart; // runs beside its siblings, in a lane of its own
    // For its own `build` to clear, which lets the parent find branches that can never run.
    bool can_succeed, can_fail;
    // For its own `build` to set where its method's `halt` has nothing to do, which is quicker.
    bool halts_idly;
};

// The slow halves of the functions below.
SkStatus sk_try_watched(const SkNode *child, SkRun *run, bool allowed_already);
void sk_reset(const SkNode *node, SkRun *run);
bool sk_trace_test(const SkExpr *expr, SkRun *run);
SkValue sk_trace_value(const SkExpr *expr, SkRun *run);

// The node's own state: zero when it starts.
SK_HOT void *sk_state(const SkNode *node, const SkRun *run) {
    return run->frame.memory + node->state_at;
}

// State from sk_claim_lasting(): zero when the agent gets the brain, and never reset.
SK_HOT void *sk_lasting(const SkRun *run, uint32_t offset) {
    return run->frame.memory + offset;
}

SK_HOT int32_t sk_this_tick(const SkRun *run) {
    return run->frame.tick;
}

SK_HOT SkPcg *sk_rng(const SkRun *run) {
    return run->frame.subject.random;
}

SK_HOT bool sk_is_true(const SkExpr *condition, SkRun *run) {
    return SK_RARELY(run->tracer) ? sk_trace_test(condition, run)
                                  : sk_tests_hold(condition->test, &run->frame);
}

// For a condition that may be absent.
SK_HOT bool sk_allows(const SkExpr *condition, SkRun *run) {
    return !condition->test || sk_is_true(condition, run);
}

SK_HOT float sk_number(const SkExpr *expr, SkRun *run) {
    return SK_RARELY(run->tracer) ? sk_trace_value(expr, run).number
                                  : sk_term_number(expr->term, &run->frame);
}

SK_HOT SkValue sk_value(const SkExpr *expr, SkRun *run) {
    return SK_RARELY(run->tracer) ? sk_trace_value(expr, run)
                                  : sk_term_value(expr->term, &run->frame);
}

// The index of the child that runs, or -1. Children that are `apart` don't count.
SK_HOT int sk_running_child(const SkNode *node, const SkRun *run) {
    return *(const uint16_t *)(run->frame.memory + node->active_children_at) - 1;
}

SK_HOT uint16_t *sk_active_child(const SkNode *child, const SkRun *run) {
    return (uint16_t *)(run->frame.memory + child->active_child_at);
}

SK_HOT bool sk_is_running(const SkNode *child, const SkRun *run) {
    return *sk_active_child(child, run) == child->number;
}

// Halts whatever runs in the child's lane.
void sk_halt_active_child(const SkNode *child, SkRun *run);

SK_HOT void sk_halt(const SkNode *child, SkRun *run) {
    if (sk_is_running(child, run)) {
        sk_halt_active_child(child, run);
    }
}

// The heart of sk_try(), once the child's `if` is known.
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

SK_HOT bool sk_is_watched(const SkNode *child, const SkRun *run) {
    return SK_RARELY(run->watched) && (run->tracer || (run->ended && child == run->ended));
}

// Ticks a child if its `if` holds, and otherwise halts it and gives SK_FAILURE. A child that ends
// is reset. One that runs takes over from the sibling that ran before, which is halted.
SK_HOT SkStatus sk_try(const SkNode *child, SkRun *run) {
    if (sk_is_watched(child, run)) {
        return sk_try_watched(child, run, false);
    }
    return sk_try_allowed(child, run,
                          !child->guard.test || sk_tests_hold(child->guard.test, &run->frame));
}

// As sk_try(), for a method that has just found that sk_allows() the child's `guard`.
SK_HOT SkStatus sk_try_chosen(const SkNode *child, SkRun *run) {
    return sk_is_watched(child, run) ? sk_try_watched(child, run, true)
                                     : sk_try_allowed(child, run, true);
}

// Whether a `hold` in or on this child asks that it stay chosen. Only a method with
// SK_MINDS_HOLDS needs to ask.
bool sk_is_held(const SkNode *child, const SkRun *run);
bool sk_is_within(const SkNode *node, const SkNode *ancestor);
// Ticks since the node started, for a method that has a `start` or SK_TIMED.
int32_t sk_age(const SkNode *node, const SkRun *run);

void sk_trace_note(const SkRun *run, int32_t node, const char *format, ...) SK_PRINTF(3, 4);
// Tells a tracer, if there is one, what the method did.
#define SK_NOTE(run, node, ...)                                                                    \
    (SK_RARELY((run)->tracer) ? sk_trace_note(run, node, __VA_ARGS__) : (void)0)
