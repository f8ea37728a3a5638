// Fast paths: builds, for each action, the condition under which a tick would keep running it.
#include "ai/brain/compile/fast_path.h"

#include "ai/brain/compile/builder.h"
#include "ai/brain/methods/action.h"

static const SkFastPathHooks *hooks_of(const SkNode *node) {
    static const SkFastPathHooks NONE = {0};
    return node->hooks ? node->hooks : &NONE;
}

// A wide brain's conditions grow with the square of its size, so past these limits it gets no more
// fast paths.
enum {
    MAX_DEPTH = 150,
    MAX_WORK = 16 * 1024 * 1024,
    WORK_PER_STEP = 64
};

bool sk_fast_path_has_budget(SkBuilder *builder) {
    builder->compiler.work += WORK_PER_STEP;
    return builder->compiler.work < MAX_WORK;
}

static SkTerm *join(SkBuilder *builder, SkOperator op, SkTerm *a, SkTerm *b) {
    SkTerm *term =
        sk_fast_path_has_budget(builder) ? sk_make_operation(&builder->compiler, op, a, b) : NULL;
    if (term && (term->depth > MAX_DEPTH || term->cost > SK_MAX_TERM_COST)) {
        builder->oversized_terms++;
        return NULL;
    }
    return term;
}

SkTerm *sk_constant_condition(SkBuilder *builder, bool truth) {
    return sk_make_number(&builder->compiler, truth);
}

SkTerm *sk_condition_term_is(SkBuilder *builder, const SkTerm *condition, bool truth) {
    if (condition->traits & SK_DRAWS) {
        return NULL;
    }
    return truth ? (SkTerm *)condition : join(builder, SK_OP_NOT, (SkTerm *)condition, NULL);
}

SkTerm *sk_condition_is(SkBuilder *builder, const SkExpr *condition, bool truth) {
    return condition->term ? sk_condition_term_is(builder, condition->term, truth)
                           : sk_constant_condition(builder, truth);
}

SkTerm *sk_and_terms(SkBuilder *builder, SkTerm *a, SkTerm *b) {
    if (!a || !b) {
        return NULL;
    }
    return sk_implies(a, b) ? a : join(builder, SK_OP_AND, a, b);
}

SkTerm *sk_any(SkBuilder *builder, SkTerm *a, SkTerm *b) {
    return !a ? b : !b ? a : join(builder, SK_OP_OR, a, b);
}

SkTerm *sk_split_score(SkBuilder *builder, SkTerm **score) {
    if ((*score)->traits & SK_DRAWS) {
        return NULL;
    }
    for (int i = 0; i < 2 && sk_term_is(*score, SK_OP_MULTIPLY); i++) {
        SkTerm *const *factors = (*score)->operands;
        if (factors[i]->traits & SK_BOOLEAN) {
            *score = factors[!i];
            return factors[i];
        }
    }
    return sk_constant_condition(builder, true);
}

SkTerm *sk_would_fail_inside(SkBuilder *builder, const SkNode *node) {
    const SkMethod *method = node->method;
    return !sk_fast_path_has_budget(builder) || !node->can_fail_inside ? NULL
           : !method->tick         ? sk_would_fail(builder, node->children[0])
           : hooks_of(node)->fails ? hooks_of(node)->fails(builder, node)
                                   : NULL;
}

SkTerm *sk_would_fail(SkBuilder *builder, const SkNode *node) {
    SkTerm *guard_fails = sk_condition_is(builder, &node->guard, false);
    return guard_fails ? sk_any(builder, guard_fails, sk_would_fail_inside(builder, node)) : NULL;
}

SkTerm *sk_earlier_children_fail(SkBuilder *builder, const SkNode *node, int child) {
    SkTerm *all = sk_constant_condition(builder, true);
    for (int i = 0; i < child && all; i++) {
        all = sk_and_terms(builder, all, sk_would_fail(builder, node->children[i]));
    }
    return all;
}

SkTerm *sk_all_children_fail(SkBuilder *builder, const SkNode *node) {
    return sk_earlier_children_fail(builder, node, node->child_count);
}

static float read_hold(const SkTerm *term, SkFrame *frame) {
    return frame->tick + 1 - *(const int32_t *)(frame->memory + term->data) < term->value.tag ? 1
                                                                                              : 0;
}

static const SkFunction HOLD = {.name = "",
                                .parameters = "",
                                .result = SK_NUMBER,
                                .traits = SK_SITUATIONAL | SK_VOLATILE | SK_BOOLEAN,
                                .evaluate = {read_hold}};

// The condition under which the parent keeps this child. It is cached, as every action below the
// child needs it. If one child's condition is too large, so are the later children's.
static SkTerm *stays_with(SkBuilder *builder, const SkNode *child) {
    const SkNode *parent = child->parent;
    const SkMethod *method = parent->method;
    if (!method->tick || method->traits & SK_KEEPS_RUNNING_CHILD) {
        return sk_constant_condition(builder, true);
    }
    SkStayCondition *own = &builder->stay_conditions[child->id],
                    *above = &builder->stay_conditions[parent->id];
    if (!own->is_known && !above->is_too_wide && hooks_of(parent)->stays) {
        const int before = builder->oversized_terms;
        own->condition = hooks_of(parent)->stays(builder, parent, child->number - 1);
        own->is_known = true;
        above->is_too_wide = !own->condition && builder->oversized_terms > before;
    }
    return own->condition;
}

// The condition under which a tick reaches the node. `held` is the condition that a hold further
// down keeps it chosen. `thinks` is false for a tick between the decisions of a root that
// schedules.
static SkTerm *reaches(SkBuilder *builder, const SkNode *node, SkTerm *held, bool thinks) {
    const SkNode *parent = node->parent;
    if (!parent) {
        return sk_constant_condition(builder, true);
    }
    const SkMethod *method = parent->method;
    if (!thinks && parent == builder->brain->root && hooks_of(parent)->only_carries_on) {
        return sk_and_terms(builder,
                            hooks_of(parent)->only_carries_on(builder, parent, node->number - 1),
                            sk_condition_is(builder, &node->guard, true));
    }
    if (node->concurrent || !sk_fast_path_has_budget(builder)) {
        return NULL;
    }
    if (node->hold_ticks) {
        held = sk_any(builder, held,
                      sk_make_reader(&builder->compiler, &HOLD, node->began_at, node->hold_ticks));
    }
    SkTerm *stays = stays_with(builder, node);
    // A method that handles holds itself may still have work to do during one.
    stays = method->traits & SK_HANDLES_HOLDS ? stays : sk_any(builder, held, stays);
    SkTerm *above =
        stays ? sk_and_terms(builder, reaches(builder, parent, held, thinks), stays) : NULL;
    return sk_and_terms(builder, above, sk_condition_is(builder, &node->guard, true));
}

// NULL if it never holds.
static const SkTest *tests_of(SkBuilder *builder, SkTerm *term) {
    if (!term) {
        return NULL;
    }
    sk_compile_tests(&builder->compiler, term);
    return term->test == sk_final_test(false) ? NULL : term->test;
}

void sk_build_fast_paths(SkBuilder *builder) {
    SkBrain *brain = builder->brain;
    SkFastPath *fast_paths =
        SK_KEEP(builder, SkFastPath, brain->outline.node_count - SK_FIRST_TICK);
    brain->fast_paths = fast_paths;
    builder->stay_conditions =
        SK_NEW(&builder->scratch, SkStayCondition, brain->outline.node_count);
    builder->compiler.work = builder->def->compact ? MAX_WORK : 0;
    for (int32_t id = 0; id < brain->outline.node_count; id++) {
        const SkNode *node = brain->nodes[id];
        if (!node || !sk_is_action(node)) {
            continue;
        }
        SkFastPath *fast_path = &fast_paths[id - SK_FIRST_TICK];
        SkCompiledAction *use = (SkCompiledAction *)node->settings;
        use->state_at = node->state_at;
        *fast_path = (SkFastPath){.action = node->action, .node = id, .use = use};
        fast_path->unchanged = tests_of(builder, reaches(builder, node, NULL, true));
        fast_path->between_decisions = !brain->schedules ? sk_final_test(true)
                                       : hooks_of(brain->root)->only_carries_on
                                           ? tests_of(builder, reaches(builder, node, NULL, false))
                                           : NULL;
    }
}
