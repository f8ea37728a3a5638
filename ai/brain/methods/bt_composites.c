#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/shortcuts.h"
#include "ai/brain/methods/bt.h"
#include "ai/brain/methods/choice.h"

void sk_build_ordered(SkBuilder *builder, SkNode *node, const SkJson *source) {
    const bool selects = sk_goes_on_after(node) == SK_FAILURE;
    int count;
    const SkJson list = sk_read_list(builder, source, node->method->name, SK_MAX_CHILDREN, &count);
    SkFallbacks earlier = {0};
    bool gets_through = true, can_stop = false;
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        const SkNode *child = sk_add_child(builder, &item, NULL);
        if (selects) {
            sk_note_fallback(builder, &earlier, &item, &child->guard, !child->can_fail_inside);
            // A plain selector may come to the next child on a later tick, when things are
            // otherwise.
            earlier.taken_count *= !(node->method->traits & SK_EXCLUSIVE) || !child->acts_inside;
        } else if (!gets_through) {
            sk_build_finding(builder, &item, "can never run: an earlier step never succeeds");
        }
        can_stop |= gets_through && (selects ? child->can_succeed : child->can_fail);
        gets_through &= selects ? child->can_fail : child->can_succeed;
    }
    node->can_succeed = selects ? can_stop : gets_through;
    node->can_fail = selects ? gets_through : can_stop;
}

SK_HOT SkStatus tick_from(const SkNode *node, SkRun *run, int first, SkStatus goes_on) {
    const SkNode *const *child = node->children + first;
    for (int left = node->child_count - first; left > 0; left--) {
        const SkStatus status = sk_try(*child++, run);
        if (status != goes_on) {
            return status;
        }
    }
    return goes_on;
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
    SkTerm *all = sk_surely(builder, true);
    for (int i = 0; i < child && all; i++) {
        const SkNode *step = node->children[i];
        all = step->method == &SK_CONDITION
                  ? sk_both(builder, all, sk_gives(builder, &step->guard, true))
                  : NULL;
    }
    return all;
}

// One of its leading conditions, or the step after them.
SkTerm *sk_a_step_fails(SkBuilder *builder, const SkNode *node) {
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

void sk_build_remembering(SkBuilder *builder, SkNode *node, const SkJson *source) {
    uint32_t *place_at = SK_KEEP(builder, uint32_t, 1);
    *place_at = sk_claim_lasting(builder, sizeof(int32_t));
    node->settings = place_at;
    sk_add_children(builder, source, node->method->name, NULL);
}

SkStatus sk_tick_remembering(const SkNode *node, SkRun *run) {
    int32_t *place = sk_lasting(run, *(const uint32_t *)node->settings);
    const SkStatus goes_on = sk_goes_on_after(node);
    for (; *place < node->child_count; ++*place) {
        const SkStatus status = sk_try(node->children[*place], run);
        if (status != goes_on) {
            return status;
        }
    }
    *place = 0;
    return goes_on;
}

// Its state is a bit for each child that has had its turn.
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
    const SkStatus goes_on = sk_goes_on_after(node);
    const int running = sk_running_child(node, run);
    for (int i = running < 0 ? draw_unvisited(node, run) : running; i >= 0;
         i = draw_unvisited(node, run)) {
        const SkStatus status = sk_try(node->children[i], run);
        if (status != goes_on) {
            return status;
        }
    }
    return goes_on;
}

typedef struct {
    uint16_t successes, failures;
} Tally;

void sk_build_parallel(SkBuilder *builder, SkNode *node, const SkJson *source) {
    int count;
    const SkJson list = sk_read_list(builder, source, "parallel", SK_MAX_CHILDREN, &count);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        sk_add_child(builder, &item, NULL)->apart = true;
    }
    Tally *needed = SK_KEEP(builder, Tally, 1);
    needed->successes = (uint16_t)sk_read_count(builder, source, "successes", 1, count, count);
    needed->failures = (uint16_t)sk_read_count(builder, source, "failures", 1, count, 1);
    node->settings = needed;
    node->state_size = sizeof(Tally);
    sk_describe(builder, "%d to succeed, %d to fail", needed->successes, needed->failures);
}

SkStatus sk_tick_parallel(const SkNode *node, SkRun *run) {
    const Tally *needed = node->settings;
    Tally *tally = sk_state(node, run);
    // Until one has ended, all are due; after that, those that still run.
    const bool all_due = tally->successes + tally->failures == 0;
    for (int i = 0; i < node->child_count; i++) {
        if (!all_due && !sk_is_running(node->children[i], run)) {
            continue;
        }
        const SkStatus status = sk_try(node->children[i], run);
        tally->successes = (uint16_t)(tally->successes + (status == SK_SUCCESS));
        tally->failures = (uint16_t)(tally->failures + (status == SK_FAILURE));
        if (tally->successes >= needed->successes) {
            return SK_SUCCESS;
        }
        if (tally->failures >= needed->failures ||
            node->child_count - tally->failures < needed->successes) {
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
