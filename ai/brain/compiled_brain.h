// The compiled brain's internal layout, shared by the compiler, the runner and the methods.
#pragma once

#include "ai/brain/method.h"
#include "ai/brain/outline.h"
#include "ai/brain/run/think_rate.h"

// The header of every agent's brain state. Persistent state follows, then the nodes' slices.
typedef struct {
    int32_t last_action; // the last tick's action: its node's id minus SK_FIRST_TICK
    // An action that ended between decisions, and whose parent hasn't been told: its node's id plus
    // 1, negated if it failed. Else 0.
    int32_t ended;
} SkStateHeader;

// Values of `last_action` besides node ids and SK_NO_NODE.
enum {
    SK_FIRST_TICK = -2,
    SK_ACTION_GONE = -3
};

typedef enum {
    SK_OWN_VARIABLE,
    SK_SQUAD_VARIABLE,
    SK_MESSAGE
} SkVariableKind;

typedef struct {
    const char *name;
    SkVariableKind kind;
    SkTerm *term; // reads the variable
    int32_t channel;
} SkVariable;

// The fast path of one action: all that a tick needs to skip the nodes above it; see fast_path.h.
typedef struct {
    int32_t action, node;
    const SkTest *unchanged;         // holds if a decision would keep this action; may be NULL
    const SkTest *between_decisions; // the same between decisions; may be NULL
    const struct SkCompiledAction *use;
} SkFastPath; // its size is a power of two, which saves each decision an instruction

struct SkBrain {
    const SkFastPath *fast_paths; // indexed by the header's `last_action`
    const SkNode *root;
    const SkNode *const *nodes; // by id; NULL for a part that is only in the outline
    const char *method;
    bool schedules; // some method in it has a `carry_on`
    SkThink think;
    uint32_t state_size, needs;
    const SkVariable *channels;
    int32_t channel_count;
    SkOutline outline;
};

// The general tick, for a node with a `start`, a clock, holds below it, or concurrent children.
SkStatus sk_tick_general(const SkNode *node, SkRun *run);
SkStatus sk_tick_only_child(const SkNode *node, SkRun *run);
void sk_trace_event(const SkRun *run, int kind, const SkNode *node, SkStatus status);
// Assigns the node and its descendants their slices of state, from `offset` on. Returns the end.
uint32_t sk_lay_out_state(SkNode *node, uint32_t offset);

extern const SkMethod SK_DO, SK_CONDITION, SK_USE, SK_SET, SK_SEND;

// Whether it is a `do` node.
static inline bool sk_is_action(const SkNode *node) {
    return node->acts_inside && node->child_count == 0;
}
