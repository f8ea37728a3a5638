// The brain compiler's top level: sets up the builder, builds the root and completes the SkBrain.
#include "ai/brain/compile/builder.h"

#include <stdlib.h>

#define KEEP_LIST(builder, list)                                                                   \
    sk_arena_copy((builder)->compiler.arena, (list).items, (list).count, sizeof *(list).items)

static void finish_brain(SkBuilder *builder, SkNode *root_parent) {
    SkBrain *brain = builder->brain;
    brain->root = root_parent->children[0];
    brain->state_size = (sk_lay_out_state(root_parent, builder->persistent_end) + 7) / 8 * 8;
    brain->needs = builder->compiler.needs;
    brain->think.ticks = brain->think.ticks ? brain->think.ticks : 1;
    brain->nodes = sk_arena_copy(builder->compiler.arena, builder->nodes.items,
                                 builder->nodes.count, sizeof(SkNode *));
    // A brain that only uses another has that one's method.
    for (int32_t id = brain->root->id; id < (int32_t)builder->nodes.count; id++) {
        if (brain->nodes[id]->method != &SK_USE) {
            brain->method = builder->outline.items[id].method;
            break;
        }
    }
    brain->outline =
        (SkOutline){KEEP_LIST(builder, builder->outline),    (int32_t)builder->outline.count,
                    KEEP_LIST(builder, builder->links),      (int32_t)builder->links.count,
                    KEEP_LIST(builder, builder->parameters), (int32_t)builder->parameters.count};
    SkVariable *channels = SK_KEEP(builder, SkVariable, builder->channel_count);
    for (size_t i = 0; i < builder->variables.count; i++) {
        if (builder->variables.items[i].kind != SK_OWN_VARIABLE) {
            channels[brain->channel_count++] = builder->variables.items[i];
        }
    }
    brain->channels = channels;
}

static void set_methods(SkBuilder *builder) {
    const SkMethod *method;
    do {
        method = sk_method_at(builder->host, builder->methods.count);
        SK_APPEND(builder->methods, method);
    } while (method);
    builder->leaf_forms = SK_LEAF_FORMS;
}

void sk_build(SkBuilder *builder, const SkBrainDef *def, SkArena *arena, SkError *error) {
    const SkHost *host = sk_arena_copy(arena, def->host, 1, sizeof *def->host);
    builder->def = def;
    builder->host = host;
    set_methods(builder);
    builder->brain = SK_NEW(arena, SkBrain, 1);
    builder->compiler = (SkCompiler){.vocabulary = &host->vocabulary,
                                     .arena = arena,
                                     .error = error,
                                     .missing = &builder->missing,
                                     .shared_terms = builder->compiler.shared_terms};
    builder->errors_before = error->count;
    builder->persistent_end = sizeof(SkStateHeader);
    // The root needs a parent, which records whether it is running.
    SkNode *root_parent = SK_NEW(arena, SkNode, 1);
    *root_parent = (SkNode){.method = &SK_USE, .id = SK_NO_NODE};
    builder->open[0] = (SkOpenNode){.id = SK_NO_NODE, .node = root_parent, .method = "action"};
    sk_add_brain(builder, &def->source, &def->with, NULL);
    sk_end_missing(&builder->missing, &def->source, error);
    if (sk_build_failed(builder)) {
        builder->brain = NULL;
        return;
    }
    sk_adopt_children(builder, root_parent, 0);
    finish_brain(builder, root_parent);
}

void sk_builder_end(SkBuilder *builder) {
    sk_compiler_end(&builder->compiler);
    sk_free_json_infos(builder);
    sk_arena_free(&builder->scratch);
    free(builder->methods.items);
    free(builder->pending.items);
    free(builder->nodes.items);
    free(builder->outline.items);
    free(builder->links.items);
    free(builder->parameters.items);
    free(builder->variables.items);
}
