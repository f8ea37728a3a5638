// A brain's public calls: compiling one, and reading its properties.
#include "ai/brain/brain.h"

#include "ai/brain/compile/builder.h"
#include "sim/base/c_locale.h"

const SkBrain *sk_brain_compile_sharing(const SkBrainDef *def, SkTermTable *terms, SkArena *arena,
                                        SkError *error) {
    SK_C_LOCALE_SCOPE;
    SkBuilder builder = {.compiler.shared_terms = terms};
    sk_build(&builder, def, arena, error);
    if (builder.brain) {
        sk_build_fast_paths(&builder);
    }
    sk_builder_end(&builder);
    return builder.brain;
}

const SkBrain *sk_brain_compile(const SkBrainDef *def, SkArena *arena, SkError *error) {
    return sk_brain_compile_sharing(def, NULL, arena, error);
}

size_t sk_brain_state_size(const SkBrain *brain) {
    return brain->state_size;
}

uint32_t sk_brain_needs(const SkBrain *brain) {
    return brain->needs;
}

const char *sk_brain_method(const SkBrain *brain) {
    return brain->method;
}

int32_t sk_brain_node_count(const SkBrain *brain) {
    return brain->outline.node_count;
}

const char *sk_brain_node_name(const SkBrain *brain, int32_t node) {
    return brain->outline.nodes[node].name;
}

const char *sk_brain_node_method(const SkBrain *brain, int32_t node) {
    return brain->outline.nodes[node].method;
}

const SkOutline *sk_brain_outline(const SkBrain *brain) {
    return &brain->outline;
}

bool sk_brain_uses_method(const SkBrain *brain, const SkMethod *method) {
    const SkOutline *outline = sk_brain_outline(brain);
    for (int32_t node = 0; node < outline->node_count; node++) {
        if (strcmp(outline->nodes[node].method, method->name) == 0) {
            return true;
        }
    }
    return false;
}
