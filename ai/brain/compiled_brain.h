// The inside of a compiled brain.
#pragma once

#include "ai/brain/method.h"
#include "ai/brain/outline.h"
#include "ai/brain/run/think_rate.h"

// The start of every agent's state. Lasting state follows, then the nodes' slices.
typedef struct {
    int32_t acting; // the last tick's action, as its node less SK_FIRST_TICK
    // An action that ended between decisions, of which its parent hasn't heard: its node plus 1,
    // negated if it failed.
    int32_t ended;
} SkStateHeader;

// What `acting` holds besides nodes and SK_NO_NODE.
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
    SkTerm *term; // reads it
    int32_t channel;
} SkVariable;

// What a tick needs of an action when it doesn't go the long way; see shortcuts.h.
typedef struct {
    int32_t action, node;
    const SkTest *unchanged;  // NULL if the action has no shortcut
    const SkTest *carried_on; // in its place between decisions; may be NULL
    const struct SkActionUse *use;
    uint32_t state_at;
} SkShortcut;

struct SkBrain {
    const SkShortcut *shortcuts; // by the header's `acting`
    const SkNode *root;
    const SkNode *const *nodes; // by number; NULL for a part
    const char *method;
    bool schedules; // some method in it has a `carry_on`
    SkThink think;
    uint32_t state_size, needs;
    const SkVariable *channels;
    int32_t channel_count;
    SkOutline outline;
};

// The tick of a node that has a start, a clock, holds within it, or several lanes.
SkStatus sk_tick_supervised(const SkNode *node, SkRun *run);
SkStatus sk_tick_only_child(const SkNode *node, SkRun *run);
void sk_trace_event(const SkRun *run, int kind, const SkNode *node, SkStatus status);
// Gives each node its slice, from `offset` on. Returns the end.
uint32_t sk_lay_out_state(SkNode *node, uint32_t offset);

extern const SkMethod SK_DO, SK_CONDITION, SK_USE, SK_SET, SK_SEND;

// Whether it is a `do` node.
static inline bool sk_is_action(const SkNode *node) {
    return node->acts_inside && node->child_count == 0;
}
