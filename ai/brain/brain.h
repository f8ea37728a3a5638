// A compiled brain: immutable, and shared by every agent and thread that uses it.
#pragma once

#include "ai/brain/host.h"
#include "sim/expr/expr.h"

typedef struct SkBrain SkBrain;

enum {
    SK_MAX_NODES = 100000 // with every `use` expanded
};

// Finds the brains that `use` names.
typedef struct {
    void *context;
    // The document and its file, which both outlive the compilation. `name` is a string node.
    bool (*find)(void *context, const SkJson *name, SkJson *brain, SkError *error);
} SkBrainLibrary;

typedef struct {
    SkJson source;
    SkJson with;                   // values for its parameters; may be absent
    const SkHost *host;            // outlives the brain
    const SkBrainLibrary *library; // may be NULL
    // May be NULL. Receives what is legal but looks like a mistake: unreachable states, branches
    // that can never run, unused parameters.
    SkError *findings;
    bool compact; // it decides the same with less memory, but more slowly
} SkBrainDef;

// NULL on errors. The brain lives in the arena and keeps no pointer into the JSON.
const SkBrain *sk_brain_compile(const SkBrainDef *def, SkArena *arena, SkError *error);
// The same brain as one document that needs no library and no `with`, and holds no file names or
// notes. Release with cJSON_Delete().
cJSON *sk_brain_flatten(const SkBrainDef *def, SkError *error);

size_t sk_brain_state_size(const SkBrain *brain);
uint32_t sk_brain_needs(const SkBrain *brain);
// The root's method, or "action" for a brain that is a single action.
const char *sk_brain_method(const SkBrain *brain);
int32_t sk_brain_node_count(const SkBrain *brain);
// Its `name`, or else its place in the file.
const char *sk_brain_node_name(const SkBrain *brain, int32_t node);
// The innermost method around the node.
const char *sk_brain_node_method(const SkBrain *brain, int32_t node);

typedef enum {
    SK_CONTINUED,
    SK_SUCCEEDED,
    SK_GAVE_UP,
    SK_HALTED
} SkOutcome;

enum {
    SK_NO_ACTION = -1,
    SK_NO_NODE = -1
};

// What the body is to do in this tick. The host then calls the action's `act` with `call`.
typedef struct {
    int32_t action; // an index into the host's actions, or SK_NO_ACTION
    int32_t node;   // or SK_NO_NODE
    // What became of the previous tick's action. Unless SK_CONTINUED, this one is new to the body.
    SkOutcome previous;
    SkCall call;
} SkDecision;

// One agent in one tick.
typedef struct {
    SkSubject subject;
    // sk_brain_state_size() bytes without pointers, 8-aligned. All zero is a fresh start.
    void *state;
    int32_t tick;
    const struct SkTracer *tracer; // may be NULL; see trace.h
} SkThinker;

void sk_brain_decide(const SkBrain *brain, const SkThinker *thinker, SkDecision *decision);

// A squad variable or a message that the brain declares. Those of one name are the same channel
// in every brain of a squad.
typedef struct {
    const char *name;
    SkType type;
    bool is_message;
} SkChannel;

int32_t sk_brain_channel_count(const SkBrain *brain);
SkChannel sk_brain_channel(const SkBrain *brain, int32_t channel);
// Call between ticks; the brain can read the value from `tick` on.
void sk_brain_receive(const SkBrain *brain, void *state, int32_t channel, SkValue value,
                      int32_t tick);
