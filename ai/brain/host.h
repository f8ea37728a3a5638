// What a host game offers to brains: its senses and its actions.
#pragma once

#include "sim/expr/vocabulary.h"

enum {
    SK_MAX_ARGUMENTS = 16
};

typedef enum {
    SK_RUNNING,
    SK_SUCCESS,
    SK_FAILURE
} SkStatus;

// One use of an action in one tick.
typedef struct {
    void *state; // `state_size` bytes of this use's own, 4-aligned, zero when it begins
    int32_t argument_count;
    SkValue arguments[SK_MAX_ARGUMENTS]; // read afresh each tick
} SkCall;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): in the order that rows read in
    const char *name;
    // An SkType letter for each. Those after `|` may be left out, and `+` repeats the last.
    const char *parameters;
    uint32_t state_size;
    // Asked on each tick that a brain reaches the action. SK_RUNNING bids for the body; the other
    // two end the action without using the tick. NULL always bids. It may change
    // nothing but `call->state`, as it may be asked on trial too.
    SkStatus (*check)(void *host, const SkCall *call);
    // Drives the body for one tick. Of all bids, one is carried out.
    void (*act)(void *host, const SkCall *call);
    uint32_t needs; // as for senses
    const char *usage, *meaning;
} SkAction;

typedef struct {
    SkVocabulary vocabulary;
    const SkAction *actions;
    size_t action_count;

    // The rest is optional.
    // The agent wrote a squad variable or sent a message: one of its brain's channels. The host
    // hands it to sk_brain_receive() for whoever is to know of it on the next tick.
    void (*post)(void *host, int32_t channel, SkValue value);
    // Methods besides the built-in ones; see method.h.
    const struct SkMethod *const *methods;
    size_t method_count;
} SkHost;
