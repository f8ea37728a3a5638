#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/shortcuts.h"

static bool arrive(const SkTest *test, SkFrame *frame) {
    frame->arrived_at = test->destination;
    return true;
}

static bool by_running_child(const SkTest *test, SkFrame *frame) {
    const SkTest *const *routes = test->destination;
    return sk_tests_hold(routes[*(const uint16_t *)(frame->memory + test->fact) - 1], frame);
}

// On a route, all that marks the way to an action is a lane at each node above it.
static void mark_way(SkBuilder *builder, const SkNode *node, SkShortcut *shortcut) {
    const SkNode *root = builder->brain->root, *branch = node;
    int depth = 1;
    for (; branch->parent != root; branch = branch->parent) {
        depth++;
    }
    shortcut->branch = branch->number;
    SkTurn *turn = SK_KEEP(builder, SkTurn, depth);
    for (shortcut->turns = turn; node != branch; node = node->parent) {
        *turn++ = (SkTurn){node->active_child_at, node->number};
    }
}

// The long way asks an action's arguments again, or not at all, so they mustn't draw.
static const SkTest *route_to_action(SkBuilder *builder, const SkNode *node) {
    SkShortcut *shortcut = &builder->shortcuts[node->id - SK_FIRST_TICK];
    if (sk_action_draws(node) || node == builder->brain->root) {
        return NULL;
    }
    mark_way(builder, node, shortcut);
    SkTest *end = SK_KEEP(builder, SkTest, 1);
    *end = (SkTest){.run = arrive, .destination = shortcut};
    return end;
}

const SkTest *sk_branch(SkBuilder *builder, const SkExpr *condition, const SkTest *on_true,
                        const SkTest *on_false) {
    return condition->term
               ? sk_lay_out_jumps(&builder->compiler, condition->term, on_true, on_false)
               : on_true;
}

const SkTest *sk_branch_on_running(SkBuilder *builder, const SkNode *root,
                                   const SkTest *const *routes) {
    SkTest *test = SK_KEEP(builder, SkTest, 1);
    *test =
        (SkTest){.run = by_running_child, .fact = root->active_children_at, .destination = routes};
    return test;
}

void sk_route_notes_branch(SkBuilder *builder, uint32_t number_at, uint32_t since_at) {
    builder->brain->branch_notes.copy_at = number_at;
    builder->brain->branch_notes.since_at = since_at;
}

const SkTest *sk_route(SkBuilder *builder, const SkNode *node, const SkTest *on_failure) {
    const SkMethod *method = node->method;
    const SkTest *inside = NULL;
    if (!sk_shortcuts_affordable(builder) || node->hold_ticks || node->holds_inside) {
        return sk_slow_path();
    }
    if (method == &SK_DO) {
        inside = route_to_action(builder, node);
    } else if (!method->tick) {
        inside = sk_route(builder, node->children[0], on_failure);
    } else if (method->route && (node->bare || node == builder->brain->root)) {
        inside = method->route(builder, node, on_failure);
    }
    return sk_branch(builder, &node->guard, inside ? inside : sk_slow_path(), on_failure);
}

const SkTest *sk_slow_path(void) {
    return sk_end_of_tests(false);
}

const SkTest *sk_route_in_order(SkBuilder *builder, const SkNode *node, const SkTest *on_failure) {
    for (int i = node->child_count - 1; i >= 0; i--) {
        on_failure = sk_route(builder, node->children[i], on_failure);
    }
    return on_failure;
}

void sk_find_routes(SkBuilder *builder) {
    SkBrain *brain = builder->brain;
    brain->branch_notes =
        (SkBranchNotes){brain->root->active_children_at, brain->root->active_children_at, 0};
    const SkTest *route = sk_route(builder, brain->root, sk_slow_path());
    const SkTest *const *by_branch = route->run == by_running_child ? route->destination : NULL;
    for (int32_t id = 0; id < brain->outline.node_count; id++) {
        SkShortcut *shortcut = &builder->shortcuts[id - SK_FIRST_TICK];
        if (shortcut->branch && !shortcut->unchanged) {
            shortcut->route = by_branch ? by_branch[shortcut->branch - 1] : route;
        }
    }
}
