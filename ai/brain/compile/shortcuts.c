#include "ai/brain/compile/shortcuts.h"

#include "ai/brain/compile/builder.h"

// A wide brain's conditions grow with the square of its size, so past these it goes without.
enum {
    MAX_DEPTH = 150,
    MAX_WORK = 16 * 1024 * 1024,
    WORK_PER_STEP = 64
};

bool sk_shortcuts_affordable(SkBuilder *builder) {
    builder->compiler.work += WORK_PER_STEP;
    return builder->compiler.work < MAX_WORK;
}

static SkTerm *join(SkBuilder *builder, SkOperator op, SkTerm *a, SkTerm *b) {
    SkTerm *term =
        sk_shortcuts_affordable(builder) ? sk_make_operation(&builder->compiler, op, a, b) : NULL;
    if (term && (term->depth > MAX_DEPTH || term->cost > SK_MAX_TERM_COST)) {
        builder->oversized_terms++;
        return NULL;
    }
    return term;
}

SkTerm *sk_surely(SkBuilder *builder, bool truth) {
    return sk_make_number(&builder->compiler, truth);
}

SkTerm *sk_term_gives(SkBuilder *builder, const SkTerm *condition, bool truth) {
    if (condition->traits & SK_DRAWS) {
        return NULL;
    }
    return truth ? (SkTerm *)condition : join(builder, SK_OP_NOT, (SkTerm *)condition, NULL);
}

SkTerm *sk_gives(SkBuilder *builder, const SkExpr *condition, bool truth) {
    return condition->term ? sk_term_gives(builder, condition->term, truth)
                           : sk_surely(builder, truth);
}

SkTerm *sk_both(SkBuilder *builder, SkTerm *a, SkTerm *b) {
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
    return sk_surely(builder, true);
}

SkTerm *sk_would_fail_inside(SkBuilder *builder, const SkNode *node) {
    const SkMethod *method = node->method;
    return !sk_shortcuts_affordable(builder) || !node->can_fail_inside ? NULL
           : !method->tick ? sk_would_fail(builder, node->children[0])
           : method->fails ? method->fails(builder, node)
                           : NULL;
}

SkTerm *sk_would_fail(SkBuilder *builder, const SkNode *node) {
    SkTerm *barred = sk_gives(builder, &node->guard, false);
    return barred ? sk_any(builder, barred, sk_would_fail_inside(builder, node)) : NULL;
}

SkTerm *sk_earlier_fail(SkBuilder *builder, const SkNode *node, int child) {
    SkTerm *all = sk_surely(builder, true);
    for (int i = 0; i < child && all; i++) {
        all = sk_both(builder, all, sk_would_fail(builder, node->children[i]));
    }
    return all;
}

SkTerm *sk_all_fail(SkBuilder *builder, const SkNode *node) {
    return sk_earlier_fail(builder, node, node->child_count);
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

// Worked out once for a child, whatever the number of actions in it. Where one child's condition
// was too large, the later ones' would be too.
static SkTerm *stays_with(SkBuilder *builder, const SkNode *child) {
    const SkNode *parent = child->parent;
    const SkMethod *method = parent->method;
    if (!method->tick || method->traits & SK_STICKS) {
        return sk_surely(builder, true);
    }
    SkStaying *own = &builder->stayings[child->id], *above = &builder->stayings[parent->id];
    if (!own->is_known && !above->is_too_wide && method->stays) {
        const int before = builder->oversized_terms;
        own->condition = method->stays(builder, parent, child->number - 1);
        own->is_known = true;
        above->is_too_wide = !own->condition && builder->oversized_terms > before;
    }
    return own->condition;
}

// `held` says that a hold further down keeps the node chosen. `thinks` is false for a tick between
// the decisions of a root that schedules.
static SkTerm *reaches(SkBuilder *builder, const SkNode *node, SkTerm *held, bool thinks) {
    const SkNode *parent = node->parent;
    if (!parent) {
        return sk_surely(builder, true);
    }
    const SkMethod *method = parent->method;
    if (!thinks && parent == builder->brain->root) {
        return sk_both(builder, method->only_carries_on(builder, parent, node->number - 1),
                       sk_gives(builder, &node->guard, true));
    }
    if (node->apart || !sk_shortcuts_affordable(builder)) {
        return NULL;
    }
    if (node->hold_ticks) {
        held = sk_any(builder, held,
                      sk_make_reader(&builder->compiler, &HOLD, node->began_at, node->hold_ticks));
    }
    SkTerm *stays = stays_with(builder, node);
    // A method that minds holds itself may still have something to do during one.
    stays = method->traits & SK_MINDS_HOLDS ? stays : sk_any(builder, held, stays);
    SkTerm *above = stays ? sk_both(builder, reaches(builder, parent, held, thinks), stays) : NULL;
    return sk_both(builder, above, sk_gives(builder, &node->guard, true));
}

// NULL if it never holds.
static const SkTest *tests_of(SkBuilder *builder, SkTerm *term) {
    if (!term) {
        return NULL;
    }
    sk_lay_out_tests(&builder->compiler, term);
    return term->test == sk_end_of_tests(false) ? NULL : term->test;
}

void sk_find_shortcuts(SkBuilder *builder) {
    SkBrain *brain = builder->brain;
    SkShortcut *shortcuts = SK_KEEP(builder, SkShortcut, brain->outline.node_count - SK_FIRST_TICK);
    brain->shortcuts = shortcuts;
    builder->stayings = SK_NEW(&builder->scratch, SkStaying, brain->outline.node_count);
    builder->compiler.work = builder->def->compact ? MAX_WORK : 0;
    for (int32_t id = 0; id < brain->outline.node_count; id++) {
        const SkNode *node = brain->nodes[id];
        if (!node || !sk_is_action(node)) {
            continue;
        }
        SkShortcut *shortcut = &shortcuts[id - SK_FIRST_TICK];
        *shortcut = (SkShortcut){
            .action = node->action, .node = id, .state_at = node->state_at, .use = node->settings};
        shortcut->unchanged = tests_of(builder, reaches(builder, node, NULL, true));
        shortcut->carried_on = !brain->schedules ? sk_end_of_tests(true)
                               : brain->root->method->only_carries_on
                                   ? tests_of(builder, reaches(builder, node, NULL, false))
                                   : NULL;
    }
}
