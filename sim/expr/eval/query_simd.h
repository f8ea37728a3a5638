// The SIMD interpreter of queries over entities, for a host's *.simd.c file; see batching.h. It
// takes eight candidates at once.
#pragma once

#include "sim/expr/eval/steps_simd.h"

// The analyser can't see that a program loads each register before it reads it.
// NOLINTBEGIN(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage)

typedef struct {
    const void *rows;
    SkCandidates of;
    SkFloats distances2; // from the agent
} SkBatch;

SK_HOT uint32_t sk_lanes_within(const SkBatch *batch, float distance) {
    return sk_bits(sk_at_most(batch->distances2, sk_splat(distance * distance)));
}

// Evaluates the term for each of `lanes` in turn. The other lanes get 0.
SK_HOT SkFloats sk_evaluate_lanes(const SkTerm *term, SkFrame *frame, const SkBatch *batch,
                                  uint32_t lanes) {
    const SkThing *outer = frame->it;
    float values[SK_LANES] = {0};
    for (; lanes; lanes &= lanes - 1) {
        const SkThing candidate = sk_candidate(&batch->of, __builtin_ctz(lanes));
        frame->it = &candidate;
        values[__builtin_ctz(lanes)] = sk_term_number(term, frame);
    }
    frame->it = outer;
    return sk_load(values);
}

SK_HOT void sk_read_sense(const SkQueryStep *step, SkFrame *frame, SkCandidates candidates,
                          float out[SK_LANES]) {
    SkValue arguments[SK_MAX_BATCHED_ARGUMENTS] = {0};
    sk_read_other_argument(step, frame, arguments);
    sk_store(out, sk_splat(0));
    step->form->read_batch(frame->subject.host, arguments, step->term->data, &candidates,
                           step->position, out);
}

// Narrows the batch to the candidates that pass the filter and, if any do, sets their keys. Without
// `may_call` this is a leaf function, and returns false where it would have to make a call.
SK_HOT bool sk_run_query(const SkQuery *query, SkFrame *frame, SkBatch *batch, SkFloats *keys,
                         bool may_call) {
    float registers[SK_QUERY_REGISTERS][SK_LANES];
    const void *const bases[] = {
        [SK_IN_QUERY] = query, [SK_IN_REGISTERS] = registers, [SK_IN_BATCH] = batch->rows};
#define FETCH(source) sk_load((const float *)((const char *)bases[(source).base] + (source).offset))
    for (const SkQueryStep *step = query->steps; batch->of.lanes; step++) {
        switch (step->operation) {
        case SK_QUERY_END:
            *keys = FETCH(step->a);
            return true;
#define COMPARE(operation)                                                                         \
    case operation:                                                                                \
        batch->of.lanes &= sk_compare_lanes(operation, step, FETCH(step->a), FETCH(step->b));      \
        break;
#define CALCULATE(operation)                                                                       \
    case operation:                                                                                \
        sk_store(registers[step->target],                                                          \
                 sk_calculate_lanes(operation, FETCH(step->a), FETCH(step->b)));                   \
        break;
            SK_COMPARING_STEPS(COMPARE)
            SK_ARITHMETIC_STEPS(CALCULATE)
#undef COMPARE
#undef CALCULATE
        case SK_KEEP_IN_RANGE: {
            const SkRangeSense *reach = &step->term->vocabulary->reach;
            const uint32_t sure = sk_lanes_within(batch, sk_fact(frame, reach->sure_at));
            const uint32_t open =
                batch->of.lanes & ~sure & sk_lanes_within(batch, sk_outer_range(reach, frame));
            batch->of.lanes &= sure;
            if (SK_RARELY(open)) {
                if (!may_call) {
                    return false;
                }
                batch->of.lanes |= sk_true_lanes(sk_evaluate_lanes(step->term, frame, batch, open));
            }
            break;
        }
        case SK_LOAD_DISTANCE_TO:
            if (!may_call) {
                return false;
            }
            sk_store(registers[step->target],
                     sk_distances_to(sk_load(batch->of.x), sk_load(batch->of.y),
                                     sk_term_thing(step->term, frame)));
            break;
        case SK_LOAD_SENSE:
            if (!may_call) {
                return false;
            }
            sk_read_sense(step, frame, batch->of, registers[step->target]);
            break;
        case SK_LOAD_DISTANCE:
            sk_store(registers[step->target], sk_square_roots(batch->distances2));
            break;
        case SK_LOAD_COMMON:
            if (!may_call && step->term->form == SK_COMPUTED) {
                return false;
            }
            sk_store(registers[step->target], sk_splat(sk_term_number(step->term, frame)));
            break;
        case SK_LOAD_EACH:
            if (!may_call) {
                return false;
            }
            sk_store(registers[step->target],
                     sk_evaluate_lanes(step->term, frame, batch, batch->of.lanes));
            break;
        default:
            __builtin_unreachable();
        }
    }
#undef FETCH
    return true;
}

// Narrows the mask to the lanes with the least value, and gives that. None of them may be NaN.
SK_HOT float sk_keep_least(SkFloats values, SkInts *mask) {
    const SkFloats least = sk_min_lane(sk_choose(*mask, values, sk_splat(INFINITY)));
    *mask &= sk_at_most(values, least);
    return least[0];
}

// As sk_takes_lead(), for all the batch. Without `keys`, all are 0.
SK_HOT void sk_offer_batch(SkLeast *least, const SkBatch *batch, const SkFloats *keys) {
    SkInts mask = sk_mask(batch->of.lanes);
    float key = 0;
    if (keys) {
        mask &= sk_at_most(*keys, sk_splat(least->key));
        if (!sk_bits(mask)) {
            return;
        }
        key = sk_keep_least(*keys, &mask);
    }
    uint32_t lanes = keys ? sk_bits(mask) : batch->of.lanes;
    if (lanes & (lanes - 1)) {
        sk_keep_least(batch->distances2, &mask);
        lanes = sk_bits(mask);
    }
    if (lanes && sk_takes_lead(least, key, batch->distances2[__builtin_ctz(lanes)])) {
        least->tied = lanes & (lanes - 1);
        least->thing = sk_candidate(&batch->of, __builtin_ctz(lanes));
    }
}

// NOLINTEND(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage)
