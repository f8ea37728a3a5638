// Loading a brain, and asking it what an agent is to do.
#pragma once

#include <skirmish/host.h>

SK_BEGIN_API

// A compiled brain: immutable, and shared by every agent and thread that uses it.
typedef struct SkBrain SkBrain;

// Finds the brains that `use` names.
typedef struct {
    void *context;
    // The document and its file, which both outlive the compilation. `name` is a string node.
    bool (*find)(void *context, const SkJson *name, SkJson *brain, SkError *error);
    // May be NULL. The path of a file of weights, which outlives the compilation; NULL on errors.
    const char *(*find_data)(void *context, const SkJson *name, SkError *error);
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
// A brain's JSON, under the name by which `use` and messages know it.
typedef struct {
    const char *name, *text;
} SkBrainText;

// Compiles the first of the texts, which may `use` the others. NULL on errors.
const SkBrain *sk_brain_parse(const SkBrainText *texts, size_t count, const SkHost *host,
                              SkArena *arena, SkError *error);
// Compiles a file, in which `"use": "NAME"` finds NAME.json beside the file that says so. NULL on
// errors.
const SkBrain *sk_brain_load(const char *path, const SkHost *host, SkArena *arena, SkError *error);
// The brain as one document that needs no library and no `with`, and holds no file names or
// notes. Release with cJSON_Delete().
cJSON *sk_brain_flatten(const SkBrainDef *def, SkError *error);

// The bytes that each agent needs for it.
size_t sk_brain_state_size(const SkBrain *brain);
// The `needs` of all the senses and actions that it uses.
uint32_t sk_brain_needs(const SkBrain *brain);
// The root's method, or "action" for a brain that is a single action.
const char *sk_brain_method(const SkBrain *brain);
// Nodes are numbered from 0 to below this.
int32_t sk_brain_node_count(const SkBrain *brain);
// The node's `name`, or else its place in the file.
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
    const struct SkTracer *tracer; // may be NULL
} SkThinker;

// Chooses the action for this tick. It allocates nothing.
void sk_brain_decide(const SkBrain *brain, const SkThinker *thinker, SkDecision *decision);

// A squad variable or a message that the brain declares. Those of one name are the same channel
// in every brain of a squad.
typedef struct {
    const char *name;
    SkType type;
    bool is_message;
} SkChannel;

// Channels are numbered from 0 to below this.
int32_t sk_brain_channel_count(const SkBrain *brain);
// The channel with this number.
SkChannel sk_brain_channel(const SkBrain *brain, int32_t channel);
// Call between ticks; the brain can read the value from `tick` on.
void sk_brain_receive(const SkBrain *brain, void *state, int32_t channel, SkValue value,
                      int32_t tick);

// Deciding less often than every tick. The host knows the events and the squad, so it says when an
// agent thinks; in between, the running action carries on.

typedef enum {
    SK_ON_ENEMY_SEEN = 1,
    SK_ON_HIT = 2,
    SK_ON_ACTION_ENDED = 4,
    SK_ON_MESSAGE = 8
} SkThinkEvent;

// How often an agent decides. A field of zero is unset.
typedef struct {
    int32_t ticks;   // between decisions; SK_FOREVER if only events cause them
    uint32_t events; // SkThinkEvent bits
    int32_t budget;  // decisions a tick for the squad's agents that have a budget; 0 for no limit
} SkThink;

// What the brain itself asks for: every tick, unless it says otherwise.
SkThink sk_brain_think(const SkBrain *brain);

typedef enum {
    SK_THINK,
    SK_CARRY_ON,
    SK_THINK_IF_ENDED // carry on, but think at once if that leaves the body without its action
} SkPace;

// In place of sk_brain_decide(), for an agent that doesn't think on every tick. Says if it thought.
bool sk_brain_step(const SkBrain *brain, const SkThinker *thinker, SkPace pace,
                   SkDecision *decision);

// Why a brain chose what it did. Give an SkThinker a tracer, and the decision reports its steps in
// order. Tracing changes no decision and draws no random numbers.

typedef enum {
    SK_TRACE_ENTER, // `node` is tried; its own steps and its children's follow
    SK_TRACE_LEAVE, // closes the latest open SK_TRACE_ENTER, with `status`
    SK_TRACE_HALT,  // `node` was running, and is stopped
    SK_TRACE_TEST,  // the condition `text` gave `value.number`: 0 or 1
    SK_TRACE_VALUE, // the expression `text` gave `value`
    SK_TRACE_INPUT, // a sense, query or variable in the test or value before: `health` is 20
    SK_TRACE_NOTE   // what a method did, in words: `text` is "goes to flee"
} SkTraceKind;

// Its strings last only as long as the call.
typedef struct {
    SkTraceKind kind;
    int32_t node;      // whose step it is: a score is its option's
    const char *label; // what a test or value is for: "if", "score", "argument"; else ""
    const char *text;  // else ""
    SkType type;
    SkValue value;
    SkStatus status;
} SkTraceStep;

typedef struct SkTracer {
    void *context;
    void (*step)(void *context, const SkTraceStep *step);
} SkTracer;

SK_END_API
