// The state of one compilation, shared by the files that read a brain's JSON.
#pragma once

#include "ai/brain/compiled_brain.h"
#include "sim/expr/compile/bounds.h"
#include "sim/expr/compile/conditions.h"
#include "sim/expr/compile/missing_names.h"

// What has been learnt about one JSON value. A subtree is built anew for each `use`, so a value
// may be met many times.
typedef struct {
    const cJSON *json;
    bool is_record; // its keys are the language's, not the author's
    bool is_brain;  // the root of a file or a subtree
    bool is_broken; // a brain with errors, which needn't be told twice
    bool has_finding;
    SkJson found;        // for a `use`: the file that the library gave
    const cJSON *target; // for a `use`: the brain
    const void *entries; // for a table: its keys in order
    size_t entry_count;
    int flat_number; // for a brain, once sk_brain_flatten() has written it
} SkMark;

// A file or a subtree that is being built.
typedef struct SkDocument {
    const SkJson *source;
    const struct SkDocument *user;      // whose `use` led here
    const struct SkDocument *enclosing; // whose `subtrees` it stands in
} SkDocument;

// A node or a part that is being built.
typedef struct {
    int32_t id;
    const cJSON *json;
    SkNode *node; // a part's is its method's
    const char *method;
} SkOpen;

// The outcome of a test above the node, on the same tick.
typedef struct SkPremise {
    const SkTerm *term;
    bool holds;
    const struct SkPremise *outer;
} SkPremise;

// For a node: the `stays` of its parent, and whether its own children go without.
typedef struct {
    SkTerm *condition;
    bool is_known, is_too_wide;
} SkStaying;

#define SK_LIST(Type)                                                                              \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
#define SK_APPEND(list, item)                                                                      \
    ((list).items =                                                                                \
         sk_reserve((list).items, &(list).capacity, (list).count + 1, sizeof(__typeof__(item))),   \
     (list).items[(list).count++] = (item))

struct SkBuilder {
    const SkBrainDef *def;
    const SkHost *host;
    SK_LIST(const SkMethod *) methods; // that the brain may name, then NULL
    const SkMethod *const *leaf_forms; // the same for forms that belong to no method
    SkBrain *brain;
    SkCompiler compiler;
    SkArena scratch;
    int errors_before;
    SkMissing missing;
    bool stopped;    // by a limit
    bool marks_keys; // for flattening
    SkNode dummy;    // stands in for a child with errors

    const SkDocument *document;
    const SkPremise *premises;
    SkOpen open[SK_MAX_NESTING + 1];
    int depth;
    int parts_refused; // opened after a limit was reached
    uint32_t lasting_end;
    SkBinding *variable_names;
    void *marks;
    SK_LIST(const SkNode *) pending; // the children so far of all open nodes
    SK_LIST(const SkNode *) nodes;
    SK_LIST(SkOutlineNode) outline;
    SK_LIST(SkOutlineLink) links;
    SK_LIST(SkParameter) parameters;
    SK_LIST(SkVariable) variables;
    int32_t channel_count;
    SkStaying *stayings; // by node
    int oversized_terms;
};

// After sk_build(), `brain` is NULL if there were errors.
void sk_build(SkBuilder *builder, const SkBrainDef *def, SkArena *arena, SkError *error);
// Once the brain is built; it can't be run without.
void sk_find_shortcuts(SkBuilder *builder);
bool sk_shortcuts_affordable(SkBuilder *builder);
void sk_builder_end(SkBuilder *builder);
bool sk_build_failed(const SkBuilder *builder);
// Whether to stop reading, for a limit or for too many errors.
bool sk_build_gave_up(const SkBuilder *builder);
// The opposite, after a look at the limits on size.
bool sk_build_has_room(SkBuilder *builder);
SkMark *sk_mark(SkBuilder *builder, const cJSON *json);
// NULL if it was never marked.
SkMark *sk_find_mark(const SkBuilder *builder, const cJSON *json);
void sk_marks_end(SkBuilder *builder);

// Adds the root of a brain as a child. `with` is read in the present scope.
SkNode *sk_add_brain(SkBuilder *builder, const SkJson *source, const SkJson *with,
                     const SkDocument *enclosing);
// The method or form that the object's keys ask for, or NULL. Gives its method's name too, if it
// has one, and checks all the keys.
const SkMethod *sk_identify(SkBuilder *builder, const SkJson *source, const SkKey *extra,
                            const char **method_name);
// `lists` ends with NULL. False if a required key is missing or empty.
bool sk_check_keys(SkBuilder *builder, const SkJson *source, const SkKey *const *lists);
// As sk_json_get(), but quick in a large table, and it gives the item's index.
SkJson sk_look_up(SkBuilder *builder, const SkJson *table, const char *name);
// As sk_hint_text(), among the keys of a table.
const char *sk_hint_among(SkBuilder *builder, const SkJson *table, const char *typed);
// A parent's key may share its name with a decorator: "cooldown": 2 against "cooldown": {...}. This
// is absent for the decorator.
SkJson sk_parent_key(const SkJson *source, const char *key);
const SkKey *sk_find_key(const SkKey *keys, const char *name);

// For built-in methods that make terms or names of their own.
SkTerm *sk_read_term(SkBuilder *builder, const SkJson *source, SkType type);
// A number; the fallback if it is absent or has errors.
SkTerm *sk_read_operand(SkBuilder *builder, const SkJson *source, const char *key, float fallback);
// The text of the JSON value, to be shown.
const char *sk_source_text(SkBuilder *builder, const SkJson *source);
SkExpr sk_value_expr(SkBuilder *builder, SkTerm *term, const char *text, const char *label);
// Until the caller puts `compiler.bindings` back.
SkBinding *sk_bind(SkBuilder *builder, const char *name, SkTerm *term);
// Rejects a key that expressions couldn't use as a name.
bool sk_check_name(SkBuilder *builder, const SkJson *at, const char *name);
// Whether it is that for every agent and every setting of the parameters. Absent is true.
bool sk_is_always(const SkExpr *condition, bool truth);
// Takes the child just added from its parent, for an ancestor to attach. False if it had errors.
bool sk_detach_child(SkBuilder *builder, const SkNode *child);
void sk_attach_child(SkBuilder *builder, const SkNode *child);
// Makes the pending nodes, from index `first` on, the node's children.
void sk_adopt_children(SkBuilder *builder, SkNode *node, size_t first);
// Takes a child's `if` from it, for a parent that tests it only when choosing.
SkExpr sk_take_guard(SkNode *child);
// Whether a score can't exceed the limit, for any agent or setting of the parameters.
bool sk_is_never_above(const SkExpr *score, float limit);
// Shows new children as those of a finished node. Gives what to put back on top of `open`.
SkOpen sk_reopen(SkBuilder *builder, int32_t id, const SkJson *source);

// For a method that is only a `root` of its own forms.
extern const SkKey SK_ROOT_KEYS[];
void sk_build_root(SkBuilder *builder, SkNode *node, const SkJson *source);

// The keys of an item of `params`.
extern const SkKey SK_PARAMETER_KEYS[];
