// Behaviour-tree composites: sequences, selectors, parallel and if-then-else.
#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/bt.h"
#include "ai/brain/methods/choice.h"

void sk_build_ordered(SkBuilder *builder, SkNode *node, const SkJson *source) {
    const bool selects = sk_continues_on(node) == SK_FAILURE;
    int count;
    const SkJson list = sk_read_list(builder, source, node->method->name, SK_MAX_CHILDREN, &count);
    SkFallbackCheck earlier = {0};
    bool can_reach_end = true, can_stop = false;
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        const SkNode *child = sk_add_child(builder, &item, NULL);
        if (selects) {
            sk_check_fallback(builder, &earlier, &item, &child->guard, !child->can_fail_inside);
            // A non-reactive selector may reach the next child on a later tick, when the conditions
            // have changed.
            earlier.taken_count *= !(node->method->traits & SK_EXCLUSIVE) || !child->acts_inside;
        } else if (!can_reach_end) {
            sk_build_warning(builder, &item, "can never run: an earlier step never succeeds");
        }
        can_stop |= can_reach_end && (selects ? child->can_succeed : child->can_fail);
        can_reach_end &= selects ? child->can_fail : child->can_succeed;
    }
    node->can_succeed = selects ? can_stop : can_reach_end;
    node->can_fail = selects ? can_reach_end : can_stop;
}

SK_HOT SkStatus tick_from(const SkNode *node, SkRun *run, int first, SkStatus continue_on) {
    const SkNode *const *child = node->children + first;
    for (int left = node->child_count - first; left > 0; left--) {
        const SkStatus status = sk_try(*child++, run);
        if (status != continue_on) {
            return status;
        }
    }
    return continue_on;
}

SK_HOT int resumed_child(const SkNode *node, const SkRun *run) {
    const int running = sk_running_child(node, run);
    return running < 0 ? 0 : running;
}

SkStatus sk_tick_sequence(const SkNode *node, SkRun *run) {
    return tick_from(node, run, resumed_child(node, run), SK_SUCCESS);
}

SkStatus sk_tick_selector(const SkNode *node, SkRun *run) {
    return tick_from(node, run, resumed_child(node, run), SK_FAILURE);
}

SkStatus sk_tick_reactive_sequence(const SkNode *node, SkRun *run) {
    return tick_from(node, run, 0, SK_SUCCESS);
}

SkStatus sk_tick_reactive_selector(const SkNode *node, SkRun *run) {
    return tick_from(node, run, 0, SK_FAILURE);
}

SkTerm *sk_earlier_conditions_hold(SkBuilder *builder, const SkNode *node, int child) {
    SkTerm *all = sk_constant_condition(builder, true);
    for (int i = 0; i < child && all; i++) {
        const SkNode *step = node->children[i];
        all = step->method == &SK_CONDITION
                  ? sk_and_terms(builder, all, sk_condition_is(builder, &step->guard, true))
                  : NULL;
    }
    return all;
}

// The term "the sequence would fail": at one of its leading conditions, or at the step after them.
SkTerm *sk_sequence_fails(SkBuilder *builder, const SkNode *node) {
    SkTerm *any = NULL;
    for (int i = 0; i < node->child_count; i++) {
        SkTerm *fails = sk_would_fail(builder, node->children[i]);
        any = sk_any(builder, any, fails);
        if (!fails || node->children[i]->method != &SK_CONDITION) {
            break;
        }
    }
    return any;
}

void sk_build_with_memory(SkBuilder *builder, SkNode *node, const SkJson *source) {
    uint32_t *index_at = SK_KEEP(builder, uint32_t, 1);
    *index_at = sk_reserve_persistent_state(builder, sizeof(int32_t));
    node->settings = index_at;
    sk_add_children(builder, source, node->method->name, NULL);
}

SkStatus sk_tick_with_memory(const SkNode *node, SkRun *run) {
    int32_t *index = sk_persistent_state(run, *(const uint32_t *)node->settings);
    const SkStatus continue_on = sk_continues_on(node);
    for (; *index < node->child_count; ++*index) {
        const SkStatus status = sk_try(node->children[*index], run);
        if (status != continue_on) {
            return status;
        }
    }
    *index = 0;
    return continue_on;
}

// The node's state has a bit for each child that has been tried.
void sk_build_shuffled(SkBuilder *builder, SkNode *node, const SkJson *source) {
    int count;
    node->settings = sk_add_weighted_children(builder, source, node->method->name, &count);
    node->state_size = (uint32_t)(count + 7) / 8;
}

static int draw_unvisited(const SkNode *node, SkRun *run) {
    const SkExpr *weights = node->settings;
    uint8_t *visited = sk_state(node, run);
    float left[SK_MAX_CHOICES];
    for (int i = 0; i < node->child_count; i++) {
        left[i] = visited[i / 8] >> i % 8 & 1 ? 0 : sk_number(&weights[i], run);
    }
    const int drawn = sk_pick_by_weight(left, node->child_count, run);
    if (drawn >= 0) {
        visited[drawn / 8] |= (uint8_t)(1 << drawn % 8);
    }
    return drawn;
}

SkStatus sk_tick_shuffled(const SkNode *node, SkRun *run) {
    const SkStatus continue_on = sk_continues_on(node);
    const int running = sk_running_child(node, run);
    for (int i = running < 0 ? draw_unvisited(node, run) : running; i >= 0;
         i = draw_unvisited(node, run)) {
        const SkStatus status = sk_try(node->children[i], run);
        if (status != continue_on) {
            return status;
        }
    }
    return continue_on;
}

typedef struct {
    uint16_t successes, failures;
} ResultCounts;

void sk_build_parallel(SkBuilder *builder, SkNode *node, const SkJson *source) {
    int count;
    const SkJson list = sk_read_list(builder, source, "parallel", SK_MAX_CHILDREN, &count);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        sk_add_child(builder, &item, NULL)->concurrent = true;
    }
    ResultCounts *needed = SK_KEEP(builder, ResultCounts, 1);
    needed->successes = (uint16_t)sk_read_count(builder, source, "successes", 1, count, count);
    needed->failures = (uint16_t)sk_read_count(builder, source, "failures", 1, count, 1);
    node->settings = needed;
    node->state_size = sizeof(ResultCounts);
    sk_describe(builder, "%d to succeed, %d to fail", needed->successes, needed->failures);
}

SkStatus sk_tick_parallel(const SkNode *node, SkRun *run) {
    const ResultCounts *needed = node->settings;
    ResultCounts *counts = sk_state(node, run);
    // Until a child has ended, all are ticked; after that, only those that still run.
    const bool ticks_all = counts->successes + counts->failures == 0;
    for (int i = 0; i < node->child_count; i++) {
        if (!ticks_all && !sk_is_running(node->children[i], run)) {
            continue;
        }
        const SkStatus status = sk_try(node->children[i], run);
        counts->successes = (uint16_t)(counts->successes + (status == SK_SUCCESS));
        counts->failures = (uint16_t)(counts->failures + (status == SK_FAILURE));
        if (counts->successes >= needed->successes) {
            return SK_SUCCESS;
        }
        if (counts->failures >= needed->failures ||
            node->child_count - counts->failures < needed->successes) {
            return SK_FAILURE;
        }
    }
    return SK_RUNNING;
}

void sk_build_branches(SkBuilder *builder, SkNode *node, const SkJson *source) {
    static const char *const edges[] = {"condition", "then", "else"};
    int count;
    const SkJson list = sk_read_list(builder, source, node->method->name, 3, &count);
    if (count == 1) {
        sk_build_error(builder, &list, "expected [condition, then] or [condition, then, else]");
    }
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        const SkNode *child = sk_add_child(builder, &item, NULL);
        sk_describe_edge(builder, child->outline_id, "%s", edges[item.index]);
    }
}

SkStatus sk_tick_while_do_else(const SkNode *node, SkRun *run) {
    const SkStatus condition = sk_try(node->children[0], run);
    if (condition == SK_RUNNING) {
        return SK_RUNNING;
    }
    const int branch = condition == SK_SUCCESS ? 1 : 2;
    if (branch == node->child_count) {
        return SK_FAILURE;
    }
    if (!sk_is_running(node->children[branch], run)) {
        sk_halt_active_child(node->children[branch], run);
    }
    return sk_try(node->children[branch], run);
}

SkStatus sk_tick_if_then_else(const SkNode *node, SkRun *run) {
    const int running = sk_running_child(node, run);
    return running > 0 ? sk_try(node->children[running], run) : sk_tick_while_do_else(node, run);
}
