// The interface of every way of deciding, built in or plugged in. A method reads its JSON in
// `build`, once, and then has three operations over its slice of an agent's state. A whole method:
//
//     static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
//         sk_add_children(builder, source, "turns", NULL);
//     }
//     static SkStatus tick(const SkNode *node, SkRun *run) {
//         return sk_try(node->children[sk_this_tick(run) / 10 % node->child_count], run);
//     }
//     static const SkKey KEYS[] = {
//         {"turns", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED, "each gets a second", NULL}, {0}};
//     const SkMethod ROTA = {"rota", "takes turns", KEYS, .build = build, .tick = tick};
//
// `if`, `hold`, `priority`, `think`, tracing and halting then work for it as for the others.
#pragma once

#include <skirmish/brain.h>

SK_BEGIN_API

// A brain that is being compiled.
typedef struct SkBuilder SkBuilder;
// One decision in progress.
typedef struct SkRun SkRun;
// A node of a brain. The library makes it, and keeps more after these fields, so never copy one.
typedef struct SkNode SkNode;

// clang-format off
#define SK_NODE_FIELDS                                                                             \
    const void *settings; /* the method's own, for its `build` to set */                           \
    const SkNode *const *children;                                                                 \
    int child_count;                                                                               \
    int32_t id;                                                                                    \
    uint32_t state_size; /* of sk_state(), for its `build` to set */                               \
    bool concurrent;          /* for a parent's `build` to set: it runs beside its siblings */          \
    /* For its `build` to clear, which lets the parent find branches that can never run. */        \
    bool can_succeed, can_fail;
// clang-format on

#ifndef SK_WHOLE_NODE // which the library defines
struct SkNode {
    SK_NODE_FIELDS
};
#endif

// The keys of a node's JSON feed the check for unknown keys, the reference and the JSON Schema. A
// table of them ends with a row that has no name.
typedef enum {
    SK_KEY_TEXT,
    SK_KEY_FLAG,
    SK_KEY_CHOICE,     // the name of one of `fields`
    SK_KEY_NUMBER,     // a number, or an expression of numbers and parameters
    SK_KEY_EXPRESSION, // a string or a number
    SK_KEY_ACTION,     // a string such as "attack(nearest_enemy)"
    SK_KEY_NODE,       // which may also have `fields`
    SK_KEY_RECORD,     // an object with `fields`, and a `note`
    SK_KEY_BRAIN,      // a node that may also have the keys of a brain's root
    SK_KEY_TYPE = 15,  // the mask for the above, which combine with the below

    SK_KEY_LIST = 16,     // an array of them
    SK_KEY_TABLE = 32,    // an object of them, under names that the author picks
    SK_KEY_OR_SHORT = 64, // each may also be a lone number or string; its meaning says for what
    SK_KEY_OR_LIST = 128, // or an array of them
    SK_KEY_REQUIRED = 256
} SkKeyShape;

typedef struct SkKey {
    const char *name;
    unsigned shape;
    const char *meaning;
    const struct SkKey *fields; // may be NULL, or a table that holds this very row
} SkKey;

typedef enum {
    // Leaves its running child as soon as it tries another, so their state can be overlaid.
    SK_EXCLUSIVE = 1,
    // Is ticked during a `hold`. Without this, the held child is ticked in its place.
    SK_HANDLES_HOLDS = 2,
    SK_TIMED = 4,               // uses sk_age()
    SK_FALLS_BACK = 8,          // tries another child when one fails
    SK_KEEPS_RUNNING_CHILD = 16 // as long as a child runs, its tick only tries that child
} SkMethodTrait;

typedef struct SkMethod {
    const char *name, *meaning;
    const SkKey *keys;
    unsigned traits;
    void (*build)(SkBuilder *builder, SkNode *node, const SkJson *source);
    // Optional: before the first tick of each run.
    void (*start)(const SkNode *node, SkRun *run);
    // NULL hands every tick to the only child.
    SkStatus (*tick)(const SkNode *node, SkRun *run);
    // Optional: when it has ended or is halted, after its children and before its state is zeroed.
    void (*halt)(const SkNode *node, SkRun *run);
    // Optional: in place of `tick` between decisions, for a method that schedules its children.
    void (*carry_on)(const SkNode *node, SkRun *run);
    // Optional: kinds of node that a key of their name makes, as in {"sequence": [...]}. They are
    // methods themselves, and the table ends with a row that has no name.
    const struct SkMethod *forms;
} SkMethod;

// For `build`. None of these fails: after an error they give something harmless, so that building
// goes on and finds the other errors, and the brain is never run. `key` may be NULL for the value
// `source` itself.

// The child at `source`, which may have the `extra` keys (or NULL) for its parent to read.
SkNode *sk_add_child(SkBuilder *builder, const SkJson *source, const SkKey *extra);
// The child under a key, which labels its edge; NULL if the key is absent.
SkNode *sk_add_keyed_child(SkBuilder *builder, const SkJson *source, const char *key);
// A child for each item of a list. Gives their number.
int sk_add_children(SkBuilder *builder, const SkJson *source, const char *key, const SkKey *extra);

// Zeroed memory that lives as long as the brain.
void *sk_keep(SkBuilder *builder, size_t count, size_t size);
#define SK_KEEP(builder, Type, count) ((Type *)sk_keep(builder, (size_t)(count), sizeof(Type)))
// Bytes for sk_persistent_state(), 4-aligned. For sk_state(), which is too, set the node's
// `state_size`.
uint32_t sk_reserve_persistent_state(SkBuilder *builder, size_t size);

// A list of up to `most` items. Anything else comes back absent, with a count of 0.
SkJson sk_read_list(SkBuilder *builder, const SkJson *source, const char *key, int most,
                    int *count);
// The same for a table.
SkJson sk_read_table(SkBuilder *builder, const SkJson *source, const char *key, int most,
                     int *count);
// The order of an object's keys must decide nothing. This gives a table's items in order of their
// names, for a rank from 0 to below its count.
SkJson sk_item_by_name(SkBuilder *builder, const SkJson *table, int rank);
// Checks the keys of an object that isn't a node.
bool sk_read_record(SkBuilder *builder, const SkJson *source, const SkKey *keys);
// A number from `low` to `high`. This and the next three give the fallback for an absent key.
float sk_read_number(SkBuilder *builder, const SkJson *source, const char *key, float low,
                     float high, float fallback);
// A whole number from `low` to `high`.
int sk_read_count(SkBuilder *builder, const SkJson *source, const char *key, int low, int high,
                  int fallback);
// Seconds, as ticks.
int32_t sk_read_ticks(SkBuilder *builder, const SkJson *source, const char *key, int32_t fallback);
// True or false.
bool sk_read_flag(SkBuilder *builder, const SkJson *source, const char *key, bool fallback);
// The row of `choices`; the first when the key is absent.
int sk_read_choice(SkBuilder *builder, const SkJson *source, const char *key, const SkKey *choices);
// An expression that gives a number; the constant `fallback` when the key is absent.
const SkExpr *sk_keep_score(SkBuilder *builder, const SkJson *source, const char *key,
                            float fallback);
// A condition; NULL when the key is absent.
const SkExpr *sk_keep_condition(SkBuilder *builder, const SkJson *source, const char *key);
// The index of the item of `table` that the string names, or -1. `what` is a noun for messages.
int sk_read_reference(SkBuilder *builder, const SkJson *name, const SkJson *table,
                      const char *what);

// Refuses the brain, with a message about this place.
void sk_build_error(SkBuilder *builder, const SkJson *at, const char *format, ...) SK_PRINTF(3, 4);
// Something legal that looks like a mistake.
void sk_build_warning(SkBuilder *builder, const SkJson *at, const char *format, ...)
    SK_PRINTF(3, 4);

// For graphs: a line of detail about the node or part being built.
void sk_describe(SkBuilder *builder, const char *format, ...) SK_PRINTF(2, 3);
// Labels the edge to the child that has this `id`.
void sk_describe_edge(SkBuilder *builder, int32_t node, const char *format, ...) SK_PRINTF(3, 4);
// Adds an arrow between two nodes or parts, such as a transition.
void sk_describe_link(SkBuilder *builder, int32_t from, int32_t to, const char *label);
// A part, such as a rule or a goal, has a number and a place in the outline but is never ticked.
// Until it is closed, new children and expressions are shown as its.
int32_t sk_open_part(SkBuilder *builder, const SkJson *source, const char *kind);
// Ends the part that was opened last.
void sk_close_part(SkBuilder *builder);

// For `start`, `tick` and `halt`. A node that isn't running has a state of all zeros. A method
// never halts or clears anything for that: it calls sk_try() on the children that it wants.

// Ticks a child if its `if` holds, and otherwise halts it and gives SK_FAILURE. A child that ends
// is reset. One that runs takes over from the sibling that ran before, which is halted.
SkStatus sk_try(const SkNode *child, SkRun *run);
// Whether the child's `if` holds, or it has none.
bool sk_is_allowed(const SkNode *child, SkRun *run);
// As sk_try(), for a child of which sk_is_allowed() has just been true.
SkStatus sk_try_chosen(const SkNode *child, SkRun *run);
// Stops the child, if it runs.
void sk_halt(const SkNode *child, SkRun *run);
// Whether the child's last tick gave SK_RUNNING, and it has not been halted since.
bool sk_is_running(const SkNode *child, const SkRun *run);
// The index of the child that runs, or -1. Those that run beside their siblings don't count.
int sk_running_child(const SkNode *node, const SkRun *run);
// Whether a `hold` in or on this child asks that it stay chosen. Only a method with
// SK_HANDLES_HOLDS needs to ask.
bool sk_is_held(const SkNode *child, const SkRun *run);
// Ticks since the node started, for a method that has a `start` or SK_TIMED.
int32_t sk_age(const SkNode *node, const SkRun *run);
// The node's own state: zero when it starts.
void *sk_state(const SkNode *node, const SkRun *run);
// State from sk_reserve_persistent_state(): zero when the agent gets the brain, and never reset.
void *sk_persistent_state(const SkRun *run, uint32_t offset);
// The tick for which the brain decides.
int32_t sk_this_tick(const SkRun *run);
// The agent's random numbers.
SkPcg *sk_dice(const SkRun *run);
// Evaluates a condition from sk_keep_condition().
bool sk_is_true(const SkExpr *condition, SkRun *run);
// Evaluates a number from sk_keep_score().
float sk_number(const SkExpr *expr, SkRun *run);

// Whether a tracer listens to this decision.
bool sk_is_traced(const SkRun *run);
// Tells the tracer, of which there must be one, what the method did.
void sk_trace_note(const SkRun *run, int32_t node, const char *format, ...) SK_PRINTF(3, 4);
// The same if there is a tracer; otherwise its arguments are not evaluated.
#define SK_NOTE(run, node, ...)                                                                    \
    (sk_is_traced(run) ? sk_trace_note(run, node, __VA_ARGS__) : (void)0)

SK_END_API
