// Build-time helpers for choosing among children: reading weights, and finding unreachable ones.
#include "ai/brain/methods/choice.h"

#include "ai/brain/compile/builder.h"

const SkKey SK_WEIGHT_KEYS[] = {{"weight", SK_KEY_EXPRESSION,
                                 "its share of the draw; 1 by default, and never drawn at 0", NULL},
                                {0}};

const SkExpr *sk_add_weighted_children(SkBuilder *builder, const SkJson *source, const char *key,
                                       int *count) {
    const SkJson list = sk_read_list(builder, source, key, SK_MAX_CHOICES, count);
    SkExpr *weights = SK_KEEP(builder, SkExpr, *count);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        const SkNode *child = sk_add_child(builder, &item, SK_WEIGHT_KEYS);
        SkExpr *weight = &weights[item.index];
        *weight = sk_read_score(builder, &item, "weight", 1);
        weight->owner = child->id;
        sk_describe_edge(builder, child->outline_id, "weight %s", weight->text);
        if (sk_is_never_above(weight, 0)) {
            sk_build_warning(builder, &item, "can never run: its weight is never above 0");
        }
    }
    return weights;
}

void sk_check_fallback(SkBuilder *builder, SkFallbackCheck *earlier, const SkJson *at,
                       const SkExpr *condition, bool cannot_fail) {
    if (earlier->closed) {
        sk_build_warning(builder, at, "can never run: an earlier one is always taken");
    }
    for (int i = 0; i < earlier->taken_count && condition->term; i++) {
        if (sk_implies(condition->term, earlier->taken[i])) {
            sk_build_warning(builder, at,
                             "can never run: whenever its \"if\" holds, an earlier one is taken");
        }
    }
    if (cannot_fail && sk_is_always(condition, true)) {
        earlier->closed = true;
    } else if (cannot_fail && earlier->taken_count < (int)SK_COUNT(earlier->taken)) {
        earlier->taken[earlier->taken_count++] = condition->term;
    }
}
