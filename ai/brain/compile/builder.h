// SkBuilder: the state of one brain compilation, shared by the files that read a brain's JSON.
#pragma once

#include "ai/brain/compiled_brain.h"
#include "sim/expr/compile/bounds.h"
#include "sim/expr/compile/conditions.h"
#include "sim/expr/compile/missing_names.h"

// What the builder records about one JSON value. A subtree is built anew for each `use`, so a value
// may be visited many times.
typedef struct {
    const cJSON *json;
    bool is_record; // its keys are the language's, not the author's
    bool is_brain;  // the root of a file or a subtree
    bool is_broken; // a brain with errors, which are reported only once
    bool has_finding;
    SkJson found;         // for a `use`: the file that the library gave
    const cJSON *target;  // for a `use`: the brain
    const char *data_url; // for a file's name: what a flattened brain has in its place
    const void *entries;  // for a table: its keys, sorted
    size_t entry_count;
    int flat_number; // for a brain, once sk_brain_flatten() has written it
} SkJsonInfo;

// A file or a subtree that is being built.
typedef struct SkDocument {
    const SkJson *source;
    const struct SkDocument *user;      // the document whose `use` led here
    const struct SkDocument *enclosing; // the document that has this one in its `subtrees`
} SkDocument;

// An entry on the stack of nodes and outline parts that are being built.
typedef struct {
    int32_t id;
    const cJSON *json;
    SkNode *node; // for a part, the node that it belongs to
    const char *method;
} SkOpenNode;

// The known outcome of a decision tree's test above the node, for finding dead branches.
typedef struct SkPremise {
    const SkTerm *term;
    bool holds;
    const struct SkPremise *outer;
} SkPremise;

// A node's cached `stays` condition from its parent, and whether its own children are too many to
// get one.
typedef struct {
    SkTerm *condition;
    bool is_known, is_too_wide;
} SkStayCondition;

typedef struct {
    SkBinding *binding;
    SkJson entry, choices; // kept for the errors of a choice, which is parsed later
} SkBoundParameter;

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
    SK_LIST(const SkMethod *) methods; // those available, then NULL
    const SkMethod *const *leaf_forms; // those of no method, then NULL
    SkBrain *brain;
    SkCompiler compiler;
    SkArena scratch;
    int errors_before;
    SkMissing missing;
    bool stopped;       // by a limit
    bool notes_records; // record which objects are records, for flattening
    SkNode dummy;       // stands in for a child with errors

    const SkDocument *document;
    const SkPremise *premises;
    SkOpenNode open[SK_MAX_NESTING + 1];
    int depth;
    int parts_refused; // opened after a limit was reached
    uint32_t persistent_end;
    SkBinding *variable_names;
    void *json_infos;
    SK_LIST(const SkNode *) pending; // the children so far of all open nodes
    SK_LIST(const SkNode *) nodes;
    SK_LIST(SkOutlineNode) outline;
    SK_LIST(SkOutlineLink) links;
    SK_LIST(SkParameter) parameters;
    SK_LIST(SkVariable) variables;
    int32_t channel_count;
    SkStayCondition *stay_conditions; // by node
    int oversized_terms;
};

// After sk_build(), `brain` is NULL if there were errors.
void sk_build(SkBuilder *builder, const SkBrainDef *def, SkArena *arena, SkError *error);
// Call once the brain is built; it can't be run before.
void sk_build_fast_paths(SkBuilder *builder);
bool sk_fast_path_has_budget(SkBuilder *builder);
void sk_builder_end(SkBuilder *builder);
bool sk_build_failed(const SkBuilder *builder);
// Whether to stop reading, for a limit or for too many errors.
bool sk_build_gave_up(const SkBuilder *builder);
// Checks the limits on size, and returns whether to go on reading.
bool sk_build_has_room(SkBuilder *builder);
SkJsonInfo *sk_json_info(SkBuilder *builder, const cJSON *json);
// NULL if nothing was recorded.
SkJsonInfo *sk_find_json_info(const SkBuilder *builder, const cJSON *json);
void sk_free_json_infos(SkBuilder *builder);

// Adds the root of a brain as a child. `with` is read in the present scope.
SkNode *sk_add_brain(SkBuilder *builder, const SkJson *source, const SkJson *with,
                     const SkDocument *enclosing);
// Binds a brain's `params`, and returns them in order. `with` is read in the scope `outside`.
SkBoundParameter *sk_bind_parameters(SkBuilder *builder, const SkJson *params, int count,
                                     const SkJson *with, SkBinding *outside);
// Binds a brain's `define`, after its parameters. Then parses all named expressions that are bound
// since `outer`, the chosen choices among them. `table` must outlast the bindings.
void sk_bind_definitions(SkBuilder *builder, const SkJson *table, const SkBinding *outer);
// Checks the choices that weren't chosen, once the definitions are bound.
void sk_check_choices(SkBuilder *builder, const SkJson *params, const SkBoundParameter *parameters);
// Among the bindings from `last` back to `outer`, which is left out.
void sk_find_unused_definitions(SkBuilder *builder, const SkBinding *last, const SkBinding *outer);
// Returns the method or form that the object's keys ask for, or NULL, and checks all the keys. Sets
// `method_name` if the form belongs to a method.
const SkMethod *sk_find_method(SkBuilder *builder, const SkJson *source, const SkKey *extra,
                               const char **method_name);
// `lists` ends with NULL. False if a required key is missing or empty.
bool sk_check_keys(SkBuilder *builder, const SkJson *source, const SkKey *const *lists);
// As sk_json_get(), but quick in a large table, and it gives the item's index.
SkJson sk_table_get(SkBuilder *builder, const SkJson *table, const char *name);
// As sk_hint_text(), among the keys of a table.
const char *sk_hint_among(SkBuilder *builder, const SkJson *table, const char *typed);
// Reads a key meant for the node's parent. It may share its name with a decorator ("cooldown": 2
// against "cooldown": {...}), and then this returns an absent value for the decorator.
SkJson sk_parent_key(const SkJson *source, const char *key);
const SkKey *sk_find_key(const SkKey *keys, const char *name);

// For built-in methods that make terms or names of their own.
SkTerm *sk_read_term(SkBuilder *builder, const SkJson *source, SkType type);
// A number; the fallback if it is absent or has errors.
SkTerm *sk_read_operand(SkBuilder *builder, const SkJson *source, const char *key, float fallback);
// The text of the JSON value, to be shown.
const char *sk_source_text(SkBuilder *builder, const SkJson *source);
SkExpr sk_value_expr(SkBuilder *builder, SkTerm *term, const char *text, const char *label);
// Binds a name for expressions, until the caller restores `compiler.bindings`.
SkBinding *sk_bind(SkBuilder *builder, const char *name, SkTerm *term);
// Rejects a key that expressions couldn't use as a name.
bool sk_check_name(SkBuilder *builder, const SkJson *at, const char *name);
// Whether the condition equals `truth` for every agent and all parameter values. An absent one is
// true.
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
// Files new children under a finished node in the outline. Returns the entry to restore on top of
// `open`.
SkOpenNode sk_reopen(SkBuilder *builder, int32_t id, const SkJson *source);

// For a method that is only a `root` of its own forms.
extern const SkKey SK_ROOT_KEYS[];
void sk_build_root(SkBuilder *builder, SkNode *node, const SkJson *source);

// The keys of an item of `params`, and the values of its `type`, by SkParameterType.
extern const SkKey SK_PARAMETER_KEYS[], SK_PARAMETER_TYPES[];
