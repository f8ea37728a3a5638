// A brain's `define`: binds its named expressions, and finds those that are never used.
#include "ai/brain/compile/builder.h"
#include "ai/brain/methods/blackboard.h"
#include "sim/expr/parse/definition.h"

#include <stdlib.h>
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

void sk_bind_definitions(SkBuilder *builder, const SkJson *table, const SkBinding *outer) {
    SkCompiler *compiler = &builder->compiler;
    for (SkJson entry = sk_json_first(table); entry.node; entry = sk_json_next(&entry)) {
        if (is_free_name(builder, &entry)) {
            const SkDefinition definition = {.name = entry.key, .source = entry};
            sk_bind(builder, entry.key, NULL)->definition =
                sk_arena_copy(&builder->scratch, &definition, 1, sizeof definition);
            compiler->work += sizeof definition;
        }
    }
    SK_LIST(SkDefinition *) latest_first = {0};
    for (const SkBinding *name = compiler->bindings; name != outer; name = name->outer) {
        if (name->definition) {
            name->definition->scope = compiler->bindings;
            SK_APPEND(latest_first, name->definition);
        }
    }
    while (latest_first.count > 0 && sk_build_has_room(builder)) {
        sk_parse_definition(compiler, latest_first.items[--latest_first.count]);
    }
    free(latest_first.items);
}

void sk_find_unused_definitions(SkBuilder *builder, const SkBinding *last, const SkBinding *outer) {
    for (const SkBinding *name = last; name != outer; name = name->outer) {
        if (!name->used) {
            sk_build_warning(builder, &name->definition->source,
                             "this named expression is never used");
        }
    }
}
