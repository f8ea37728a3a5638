// The `use` node, and the top of a brain: its own names and its think rate. Each use is
// built anew, so that its parameters are constants and its state is its own.
#include "ai/brain/compile/builder.h"
#include "ai/brain/methods/blackboard.h"
#include "sim/expr/parse/definition.h"

#include <stdio.h>

enum {
    MAX_PARAMETERS = 1024
};

// The outermost `think` counts, as long as it covers the whole brain.
static void read_think(SkBuilder *builder, const SkJson *source) {
    const SkJson at = sk_json_get(source, "think");
    SkThink think = {0};
    if (!at.node || !sk_think_read(&at, &think, builder->compiler.error)) {
        return;
    }
    sk_json_info(builder, at.node)->is_record = cJSON_IsObject(at.node);
    bool whole = true;
    for (int depth = 1; depth <= builder->depth; depth++) {
        whole &= builder->open[depth].node->method == &SK_USE;
    }
    if (!whole) {
        sk_build_warning(builder, &at, "has no effect where this brain is only a part of another");
    } else if (!builder->brain->think.ticks) {
        builder->brain->think = think;
    }
}

static void find_unused(SkBuilder *builder, const SkJson *params,
                        const SkBoundParameter *parameters, const SkJson *subtrees) {
    for (SkJson entry = sk_json_first(params); entry.node; entry = sk_json_next(&entry)) {
        if (!parameters[entry.index].binding->used) {
            sk_build_warning(builder, &entry, "this parameter is never used");
        }
    }
    for (SkJson entry = sk_json_first(subtrees); entry.node; entry = sk_json_next(&entry)) {
        if (!sk_json_info(builder, entry.node)->is_brain) {
            sk_build_warning(builder, &entry, "this subtree is never used");
        }
    }
}

SkNode *sk_add_brain(SkBuilder *builder, const SkJson *source, const SkJson *with,
                     const SkDocument *enclosing) {
    const SkDocument document = {source, builder->document, enclosing};
    SkBinding *outside = builder->compiler.bindings;
    builder->document = &document;
    sk_json_info(builder, source->node)->is_brain = true;

    int count, unused;
    const SkJson settings = sk_read_table(builder, with, NULL, MAX_PARAMETERS, &unused);
    const SkJson subtrees = sk_read_table(builder, source, "subtrees", SK_MAX_NODES, &unused);
    const SkJson params = sk_read_table(builder, source, "params", MAX_PARAMETERS, &count);
    sk_declare_variables(builder, source);
    const SkNamedTerm *outer_names = builder->compiler.names;
    const SkBinding *variables = builder->compiler.bindings;
    SkBoundParameter *parameters = sk_bind_parameters(builder, &params, count, &settings, outside);
    const SkJson definitions =
        sk_read_table(builder, source, "define", SK_MAX_DEFINITIONS, &unused);
    const SkBinding *last_parameter = builder->compiler.bindings;
    builder->compiler.names = NULL;
    sk_bind_definitions(builder, &definitions, variables);
    sk_check_choices(builder, &params, parameters);
    const SkBinding *last_definition = builder->compiler.bindings;
    read_think(builder, source);
    SkNode *root = sk_add_child(builder, source, SK_BRAIN_KEYS);
    builder->compiler.names = outer_names;
    if (builder->def->findings) {
        find_unused(builder, &params, parameters, &subtrees);
        sk_find_unused_definitions(builder, last_definition, last_parameter);
        sk_find_unused_variables(builder, source);
    }
    builder->document = document.user;
    builder->compiler.bindings = outside;
    return root;
}

static bool is_same_brain(const SkJson *a, const SkJson *b) {
    return a->node == b->node || (!a->parent && !b->parent && strcmp(a->file, b->file) == 0 &&
                                  cJSON_Compare(a->node, b->node, true));
}

static void print_chain(FILE *out, const SkDocument *document, const SkDocument *first) {
    if (document != first) {
        print_chain(out, document->user, first);
    }
    const SkJson *source = document->source;
    fprintf(out, "%.100s uses ", source->key ? source->key : source->file);
}

static bool closes_cycle(SkBuilder *builder, const SkJson *name, const SkJson *brain) {
    for (const SkDocument *open = builder->document; open; open = open->user) {
        if (is_same_brain(open->source, brain)) {
            char chain[400] = "";
            FILE *out = sk_allocated(fmemopen(chain, sizeof chain - 1, "w"));
            print_chain(out, builder->document, open);
            fclose(out);
            sk_build_error(builder, name, "a brain can't use itself: %s%.100s", chain,
                           brain->key ? brain->key : brain->file);
            return true;
        }
    }
    return false;
}

static void add_used(SkBuilder *builder, const SkJson *use, const SkJson *brain,
                     const SkDocument *enclosing) {
    SkJsonInfo *info = sk_json_info(builder, brain->node);
    const SkJson with = sk_json_get(use->parent, "with");
    if (info->is_broken && cJSON_IsObject(with.node)) { // still check this use's settings
        for (SkJson setting = sk_json_first(&with); setting.node;
             setting = sk_json_next(&setting)) {
            sk_read_term(builder, &setting, SK_ANY_TYPE);
        }
    }
    if (info->is_broken || closes_cycle(builder, use, brain)) {
        return;
    }
    const int errors = builder->compiler.error->count + builder->missing.uses;
    sk_json_info(builder, use->node)->target = brain->node;
    sk_add_brain(builder, brain, &with, enclosing);
    info->is_broken = builder->compiler.error->count + builder->missing.uses > errors;
}

static void build_use(SkBuilder *builder, SkNode *node, const SkJson *source) {
    (void)node;
    const SkJson use = sk_json_get(source, "use");
    const char *name = NULL;
    if (cJSON_IsObject(use.node)) {
        add_used(builder, &use, &use, builder->document);
        return;
    }
    if (!sk_json_string(&use, &name, builder->compiler.error)) {
        return;
    }
    sk_describe(builder, "%s", name);
    for (const SkDocument *scope = builder->document; scope; scope = scope->enclosing) {
        const SkJson subtrees = sk_json_get(scope->source, "subtrees");
        const SkJson subtree = sk_table_get(builder, &subtrees, name);
        if (subtree.node) {
            add_used(builder, &use, &subtree, scope);
            return;
        }
    }
    const SkBrainLibrary *library = builder->def->library;
    SkJsonInfo *info = sk_json_info(builder, use.node);
    if (!library) {
        const SkJson subtrees = sk_json_get(builder->document->source, "subtrees");
        sk_read_reference(builder, &use, &subtrees, "subtree");
    } else if (info->found.node ||
               library->find(library->context, &use, &info->found, builder->compiler.error)) {
        add_used(builder, &use, &info->found, NULL);
    }
}

static const SkKey USE_KEYS[] = {
    {"use", SK_KEY_BRAIN | SK_KEY_OR_SHORT | SK_KEY_REQUIRED,
     "the name of a subtree or of another brain, or a brain itself", NULL},
    {"with", SK_KEY_EXPRESSION | SK_KEY_TABLE, "values or expressions for its parameters", NULL},
    {0},
};

const SkMethod SK_USE = {
    .name = "use", .meaning = "runs another brain", .keys = USE_KEYS, .build = build_use};
