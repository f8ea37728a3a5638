// The one interface of every way of deciding, built in or plugged in. A method reads its JSON in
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

#include "ai/brain/keys.h"
#include "ai/brain/run/node.h"
#include "sim/base/math/ticks.h"

enum {
    // Goes up with any change to this header or to those that it includes.
    SK_METHOD_VERSION = 2,
    SK_MAX_CHILDREN = 65535,
    SK_MAX_CHOICES = 1024 // of a node that weighs all its children against each other
};

typedef enum {
    // Leaves its running child as soon as it tries another, so their state can be overlaid.
    SK_EXCLUSIVE = 1,
    // Is ticked during a `hold`. Without this, the held child is ticked in its place.
    SK_MINDS_HOLDS = 2,
    SK_TIMED = 4,         // uses sk_age()
    SK_SEEKS_SUCCESS = 8, // tries another child when one fails
    SK_STICKS = 16        // as long as a child runs, its tick only tries that child
} SkMethodTrait;

typedef struct SkBuilder SkBuilder;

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
    // Optional, for speed; see shortcuts.h. Conditions under which its tick would only try the
    // child that is running, and under which a first tick would fail and leave no trace.
    SkTerm *(*stays)(SkBuilder *builder, const SkNode *node, int child);
    SkTerm *(*fails)(SkBuilder *builder, const SkNode *node);
    // The like of `stays` for its `carry_on`.
    SkTerm *(*only_carries_on)(SkBuilder *builder, const SkNode *node, int child);
    // Its choice as jumps, or NULL. A method with state of its own is asked only as the root.
    const SkTest *(*route)(SkBuilder *builder, const SkNode *node, const SkTest *on_failure);
    // Optional: kinds of node that a key of their name makes, as in {"sequence": [...]}. They are
    // methods themselves, and the table ends with a row that has no name.
    const struct SkMethod *forms;
} SkMethod;

// The built-in methods, then the host's, then NULL. `host` may be NULL.
const SkMethod *sk_method_at(const SkHost *host, size_t index);
// The forms that belong to no method: do, use, set, send.
extern const SkMethod *const SK_LEAF_FORMS[];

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
// Bytes for sk_lasting(), 4-aligned. For sk_state(), which is too, set the node's `state_size`.
uint32_t sk_claim_lasting(SkBuilder *builder, size_t size);

// A list or a table of up to `most` items. Anything else comes back absent, with a count of 0.
SkJson sk_read_list(SkBuilder *builder, const SkJson *source, const char *key, int most,
                    int *count);
SkJson sk_read_table(SkBuilder *builder, const SkJson *source, const char *key, int most,
                     int *count);
// The order of an object's keys must decide nothing. This gives a table's items in order of their
// names, for a rank from 0 to below its count.
SkJson sk_item_by_name(SkBuilder *builder, const SkJson *table, int rank);
// Checks the keys of an object that isn't a node.
bool sk_read_record(SkBuilder *builder, const SkJson *source, const SkKey *keys);
// These give the fallback when the key is absent.
float sk_read_number(SkBuilder *builder, const SkJson *source, const char *key, float low,
                     float high, float fallback);
int sk_read_count(SkBuilder *builder, const SkJson *source, const char *key, int low, int high,
                  int fallback);
int32_t sk_read_ticks(SkBuilder *builder, const SkJson *source, const char *key, int32_t fallback);
bool sk_read_flag(SkBuilder *builder, const SkJson *source, const char *key, bool fallback);
SkExpr sk_read_score(SkBuilder *builder, const SkJson *source, const char *key, float fallback);
// The row of `choices`; the first when the key is absent.
int sk_read_choice(SkBuilder *builder, const SkJson *source, const char *key, const SkKey *choices);
// All zero when the key is absent.
SkExpr sk_read_condition(SkBuilder *builder, const SkJson *source, const char *key);
// The index of the item of `table` that the string names, or -1. `what` is a noun for messages.
int sk_read_reference(SkBuilder *builder, const SkJson *name, const SkJson *table,
                      const char *what);

void sk_build_error(SkBuilder *builder, const SkJson *at, const char *format, ...) SK_PRINTF(3, 4);
// Something legal that looks like a mistake.
void sk_build_finding(SkBuilder *builder, const SkJson *at, const char *format, ...)
    SK_PRINTF(3, 4);

// For the outline: the `detail` of the node or part being built, and a child's `edge`.
void sk_describe(SkBuilder *builder, const char *format, ...) SK_PRINTF(2, 3);
void sk_describe_edge(SkBuilder *builder, int32_t node, const char *format, ...) SK_PRINTF(3, 4);
void sk_describe_link(SkBuilder *builder, int32_t from, int32_t to, const char *label);
// A part, such as a rule or a goal, has a number and a place in the outline but is never ticked.
// Until it is closed, new children and expressions are shown as its.
int32_t sk_open_part(SkBuilder *builder, const SkJson *source, const char *kind);
void sk_close_part(SkBuilder *builder);
