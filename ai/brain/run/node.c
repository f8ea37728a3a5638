// The run-time logic common to all nodes: halting, resetting, holds and arbitration of actions.
#include "ai/brain/compiled_brain.h"

#include <skirmish/brain.h>

static const SkNode *active_child_of(const SkNode *node, const SkRun *run, uint32_t active_child) {
    const uint16_t number =
        ((const uint16_t *)(run->frame.memory + node->active_children_at))[active_child];
    return number ? node->children[number - 1] : NULL;
}

static int32_t *began(const SkNode *node, const SkRun *run) {
    return (int32_t *)(run->frame.memory + node->began_at);
}

static void halt_running(const SkNode *node, SkRun *run) {
    if (SK_RARELY(run->tracer)) {
        sk_trace_event(run, SK_TRACE_HALT, node, SK_RUNNING);
    }
    sk_reset(node, run);
}

SK_HOT void forget_action(const SkNode *node, SkRun *run) {
    run->last_action = run->last_action == node->id ? SK_ACTION_GONE : run->last_action;
    run->chosen_action = run->chosen_action == node ? NULL : run->chosen_action;
}

__attribute__((noinline)) static void reset_in_full(const SkNode *node, SkRun *run) {
    for (uint32_t active_child = 0; active_child < node->active_child_count; active_child++) {
        const SkNode *child = active_child_of(node, run, active_child);
        if (child) {
            halt_running(child, run);
        }
    }
    if (node->method->halt) {
        node->method->halt(node, run);
    }
    forget_action(node, run);
    run->ended = run->ended == node ? NULL : run->ended;
    memset(sk_state(node, run), 0,
           node->active_children_at + 2 * node->active_child_count - node->state_at);
}

// Stops a node, whether it ended or was halted. The loop is the fast path, for nodes whose only
// state is their active child.
void sk_reset(const SkNode *node, SkRun *run) {
    while (node->trivial_reset && !run->slow_path) {
        if (node->active_child_count == 0) {
            forget_action(node, run);
            return;
        }
        uint16_t *active_child = (uint16_t *)(run->frame.memory + node->active_children_at);
        if (!*active_child) {
            return;
        }
        node = node->children[*active_child - 1];
        *active_child = 0;
    }
    reset_in_full(node, run);
}

void sk_halt_active_child(const SkNode *child, SkRun *run) {
    uint16_t *active_child = sk_active_child(child, run);
    if (*active_child) {
        const SkNode *running = child->parent->children[*active_child - 1];
        *active_child = 0;
        halt_running(running, run);
    }
}

SkStatus sk_try_slow(const SkNode *child, SkRun *run, bool allowed_already) {
    const bool ended = child == run->ended;
    if (ended && !sk_is_running(child, run)) {
        run->ended = NULL;
        return run->ended_status;
    }
    sk_trace_event(run, SK_TRACE_ENTER, child, SK_RUNNING);
    SkStatus status;
    if (ended) {
        if (!allowed_already && child->guard.term && child->guard.term->traits & SK_DRAWS) {
            sk_is_true(&child->guard, run); // result unused: keeps the random stream in step
        }
        SK_NOTE(run, child->id, "ended since the last decision");
        status = run->ended_status;
        sk_reset(child, run);
        *sk_active_child(child, run) = 0;
        run->slow_path = run->tracer;
    } else {
        status = sk_try_allowed(child, run, allowed_already || sk_allows(&child->guard, run));
    }
    sk_trace_event(run, SK_TRACE_LEAVE, child, status);
    return status;
}

int32_t sk_age(const SkNode *node, const SkRun *run) {
    return sk_this_tick(run) + 1 - *began(node, run);
}

bool sk_is_within(const SkNode *node, const SkNode *ancestor) {
    while (node && node != ancestor) {
        node = node->parent;
    }
    return node;
}

bool sk_is_held(const SkNode *child, const SkRun *run) {
    if (!sk_is_running(child, run)) {
        return false;
    }
    if (child->hold_ticks && sk_age(child, run) < child->hold_ticks) {
        return true;
    }
    for (uint32_t active_child = 0; child->holds_inside && active_child < child->active_child_count;
         active_child++) {
        const SkNode *inner = active_child_of(child, run, active_child);
        if (inner && sk_is_held(inner, run)) {
            return true;
        }
    }
    return false;
}

SkStatus sk_tick_only_child(const SkNode *node, SkRun *run) {
    return sk_try(node->children[0], run);
}

// Ticks a held child in place of the method. If the child ends, the method runs as usual, and gets
// that result when it tries the child.
static SkStatus tick_method(const SkNode *node, SkRun *run) {
    const SkMethod *method = node->method;
    // Or each level of a deep tree would search all those below it.
    const bool may_hold = run->unheld != node;
    run->unheld = NULL;
    if (!method->tick) {
        return sk_tick_only_child(node, run);
    }
    const SkNode *child = node->holds_inside ? active_child_of(node, run, 0) : NULL;
    if (!child || method->traits & SK_HANDLES_HOLDS) {
        return method->tick(node, run);
    }
    if (!may_hold || !sk_is_held(child, run)) {
        run->unheld = child;
        return method->tick(node, run);
    }
    SK_NOTE(run, node->id, "keeps its choice, which is held");
    const SkStatus held_status = sk_try(child, run);
    if (held_status == SK_RUNNING) {
        return SK_RUNNING;
    }
    const SkNode *ended = run->ended;
    const SkStatus ended_status = run->ended_status;
    const bool slow_path = run->slow_path;
    run->ended = child;
    run->ended_status = held_status;
    run->slow_path = true;
    const SkStatus status = method->tick(node, run);
    run->ended = ended;
    run->ended_status = ended_status;
    run->slow_path = slow_path;
    return status;
}

// A node with concurrent children may replace the chosen action and then halt the replacement. This
// restores the earlier choice in that case.
static SkStatus tick_keeping_choice(const SkNode *node, SkRun *run) {
    const SkNode *chosen_action = run->chosen_action;
    const SkCall call = *run->call;
    const SkStatus status = tick_method(node, run);
    if (status != SK_RUNNING || !run->chosen_action) {
        run->chosen_action = chosen_action;
        *run->call = call;
    }
    return status;
}

SkStatus sk_tick_general(const SkNode *node, SkRun *run) {
    if (node->began_at && !*began(node, run)) {
        *began(node, run) = sk_this_tick(run) + 1;
        if (node->method->start) {
            node->method->start(node, run);
        }
    }
    return run->chosen_action && node->active_child_count > 1 ? tick_keeping_choice(node, run)
                                                              : tick_method(node, run);
}
