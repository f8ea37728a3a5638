// The action leaf's compiled form and its check, shared by the `do` node and the runner's fast
// path.
#pragma once

#include "ai/brain/compiled_brain.h"

// A bit of an action's `needs`: it has the body only if no other action of its priority wants it.
#define SK_YIELDS_BODY (UINT32_C(1) << 15)

typedef struct SkCompiledAction {
    SkStatus (*check)(void *host, const SkCall *call);
    int count;
    uint32_t state_at; // a copy of its node's, for the fast path
    bool yields_body;
    int32_t row;
    // The host's, if there are arguments that are worth skipping and may be; else NULL.
    bool (*can_start)(void *host, int32_t action);
    SkExpr arguments[];
} SkCompiledAction;

// Evaluates the arguments from the second on. Few actions have any, so this is not inlined.
void sk_read_later_arguments(const SkCompiledAction *use, SkFrame *frame, SkCall *call);

// Runs the host's `check`, once the arguments are in `call`.
SK_HOT SkStatus sk_check_action(const SkCompiledAction *use, const SkFrame *frame, SkCall *call) {
    return use->check ? use->check(frame->subject.host, call) : SK_RUNNING;
}

// Reads the arguments into `call`, without a tracer, and asks the host's `check`.
SK_HOT SkStatus sk_evaluate_action(const SkCompiledAction *use, SkFrame *frame, SkCall *call) {
    call->argument_count = use->count;
    if (use->count > 0) {
        sk_term_store(use->arguments[0].term, frame, call->arguments);
        if (use->count > 1) {
            sk_read_later_arguments(use, frame, call);
        }
    }
    return sk_check_action(use, frame, call);
}

// Whether the action that ran below this running node on the last tick has now succeeded. It ticks
// nothing.
bool sk_action_has_succeeded(const SkNode *node, SkRun *run);

// Records how the last tick's action ended.
SK_HOT void sk_record_outcome(SkRun *run, SkStatus status) {
    run->last_action = SK_ACTION_GONE;
    run->outcome = status == SK_SUCCESS ? SK_SUCCEEDED : SK_GAVE_UP;
}
