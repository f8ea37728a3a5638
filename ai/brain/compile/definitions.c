// A brain's `define`: binds its named expressions, and finds those that are never used.
#include "ai/brain/compile/builder.h"
#include "ai/brain/methods/blackboard.h"
#include "sim/expr/parse/definition.h"

#include <strings.h>

static bool is_free_name(SkBuilder *builder, const SkJson *entry) {
    if (!sk_check_name(builder, entry, entry->key)) {
        return false;
    }
    const SkJson *brain = builder->document->source;
    const SkJson params = sk_json_get(brain, "params");
    const char *owner = strcasecmp(entry->key, "it") == 0                 ? "a query's candidate"
                        : sk_table_get(builder, &params, entry->key).node ? "a parameter"
                        : sk_declares_variable(brain, entry->key)         ? "a variable"
                                                                          : NULL;
    if (owner) {
        sk_build_error(builder, entry, "%s has this name too; choose another", owner);
    }
    return !owner;
}

void sk_bind_definitions(SkBuilder *builder, const SkJson *table, int count) {
    SkDefinition *definitions = SK_NEW(&builder->scratch, SkDefinition, count);
    int bound = 0;
    for (SkJson entry = sk_json_first(table); entry.node; entry = sk_json_next(&entry)) {
        if (is_free_name(builder, &entry)) {
            definitions[bound].source = entry;
            sk_bind(builder, entry.key, NULL)->definition = &definitions[bound++];
        }
    }
    builder->compiler.work += (size_t)count * sizeof *definitions;
    for (int i = 0; i < bound; i++) {
        definitions[i].scope = builder->compiler.bindings;
    }
    for (int i = 0; i < bound && sk_build_has_room(builder); i++) {
        sk_parse_definition(&builder->compiler, &definitions[i]);
    }
}

void sk_end_definitions(SkBuilder *builder, const SkBinding *last) {
    for (const SkBinding *name = last; name && name->definition; name = name->outer) {
        if (!name->used) {
            sk_build_finding(builder, &name->definition->source,
                             "this named expression is never used");
        }
    }
}
