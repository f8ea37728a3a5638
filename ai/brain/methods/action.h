// A `do` node, for its own tick and for the runner.
#pragma once

#include "ai/brain/compiled_brain.h"

typedef struct SkActionUse {
    SkStatus (*check)(void *host, const SkCall *call);
    int count;
    SkExpr arguments[];
} SkActionUse;

// From the second on. Most actions have none, so the loop is kept out of their way.
void sk_read_later_arguments(const SkActionUse *use, SkFrame *frame, SkCall *call);

// Once the arguments are in `call`.
SK_HOT SkStatus sk_check_action(const SkActionUse *use, const SkFrame *frame, SkCall *call) {
    return use->check ? use->check(frame->subject.host, call) : SK_RUNNING;
}

// Reads the arguments into `call`, without a tracer, and asks the host's `check`.
SK_HOT SkStatus sk_ask_action(const SkActionUse *use, SkFrame *frame, SkCall *call) {
    call->argument_count = use->count;
    if (use->count > 0) {
        sk_term_store(use->arguments[0].term, frame, call->arguments);
        if (use->count > 1) {
            sk_read_later_arguments(use, frame, call);
        }
    }
    return sk_check_action(use, frame, call);
}

// For the action that had the body.
SK_HOT void sk_note_outcome(SkRun *run, SkStatus status) {
    run->acting = SK_ACTION_GONE;
    run->outcome = status == SK_SUCCESS ? SK_SUCCEEDED : SK_GAVE_UP;
}
