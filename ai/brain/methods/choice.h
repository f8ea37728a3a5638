// Selection by highest score or by weighted random draw. Only values above 0 count, so NaN never
// does. Each picker returns an index, or -1 if none counts.
#pragma once

#include "ai/brain/method.h"

// The first on a tie.
SK_HOT int sk_pick_highest(const float *scores, int count) {
    int best = -1;
    float highest = 0;
    for (int i = 0; i < count; i++) {
        if (scores[i] > highest) {
            best = i;
            highest = scores[i];
        }
    }
    return best;
}

SK_HOT float sk_as_weight(float score) {
    return score > 0 ? sk_min(score, 1e30f) : 0;
}

static inline int sk_draw_by_weight(const float *weights, int count, SkPcg *rng) {
    float total = 0;
    int last = -1;
    for (int i = 0; i < count; i++) {
        total += sk_as_weight(weights[i]);
        last = weights[i] > 0 ? i : last;
    }
    if (last < 0) {
        return -1;
    }
    const float draw = sk_pcg_unit(rng) * total;
    float cumulative = 0;
    for (int i = 0; i < last; i++) {
        cumulative += sk_as_weight(weights[i]);
        if (draw < cumulative) {
            return i;
        }
    }
    return last;
}

static inline int sk_pick_by_weight(const float *weights, int count, SkRun *run) {
    return sk_draw_by_weight(weights, count, sk_rng(run));
}

// The key of a child that is drawn by weight.
extern const SkKey SK_WEIGHT_KEYS[];

// Adds a child for each item of the list, and gives their weights.
const SkExpr *sk_add_weighted_children(SkBuilder *builder, const SkJson *source, const char *key,
                                       int *count);

// Finds unreachable children in a list that is tried in order until one doesn't fail. Start with it
// zeroed.
typedef struct {
    bool closed;             // by a child that can't fail
    const SkTerm *taken[16]; // conditions under which an earlier child can't fail
    int taken_count;
} SkFallbackCheck;

// `sure` says that the child can't fail once its condition holds.
void sk_check_fallback(SkBuilder *builder, SkFallbackCheck *earlier, const SkJson *at,
                       const SkExpr *condition, bool cannot_fail);
