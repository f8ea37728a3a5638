// The SIMD interpreter of query programs, for a host's *.simd.c file; see batching.h. It takes
// eight candidates at once, and each lane's result is bit-identical to that of operators.c.
#pragma once

#include "sim/base/math/simd.h"
#include "sim/expr/eval/queries.h"

_Static_assert((int)SK_BATCH_SIZE == (int)SK_LANES, "a batch fills one vector");

// The analyser can't see that a program loads each register before it reads it.
// NOLINTBEGIN(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage)

// A batch of candidates. Each row has SK_BATCH_SIZE readable items, of which those in `lanes`
// count.
typedef struct {
    const void *rows;
    const float *x, *y;
    const int32_t *ids;
    int32_t first_detail; // that of lane 0; the others' count up from it
    uint32_t lanes;       // a bit for each
    SkFloats distances2;  // from the agent
} SkBatch;

SK_HOT SkThing sk_thing_in_batch(const SkBatch *batch, int lane) {
    return (SkThing){
        {batch->x[lane], batch->y[lane]}, batch->ids[lane], batch->first_detail + lane};
}

SK_HOT SkInts sk_known(SkFloats a) {
    return sk_at_most(a, a);
}

SK_HOT SkFloats sk_products(SkFloats a, SkFloats b) {
    return sk_choose(sk_known(a) & sk_known(b) & ~sk_known(a * b), sk_splat(0), a * b);
}

SK_HOT SkFloats sk_quotients(SkFloats a, SkFloats b) {
    return sk_choose(sk_known(a) & sk_at_most(sk_magnitudes(b), sk_splat(0)), sk_splat(0), a / b);
}

SK_HOT SkInts sk_within(SkFloats a, SkBounds bounds) {
    return sk_at_most(sk_splat(bounds.low), a) & sk_at_most(a, sk_splat(bounds.high));
}

SK_HOT uint32_t sk_true_lanes(SkFloats a) {
    return sk_bits(sk_below(sk_splat(0), sk_magnitudes(a)));
}

SK_HOT uint32_t sk_lanes_within(const SkBatch *batch, float distance) {
    return sk_bits(sk_at_most(batch->distances2, sk_splat(distance * distance)));
}

// Evaluates the term for each of `lanes` in turn. The other lanes get 0.
SK_HOT SkFloats sk_evaluate_lanes(const SkTerm *term, SkFrame *frame, const SkBatch *batch,
                                  uint32_t lanes) {
    const SkThing *outer = frame->it;
    float values[SK_LANES] = {0};
    for (; lanes; lanes &= lanes - 1) {
        const SkThing it = sk_thing_in_batch(batch, __builtin_ctz(lanes));
        frame->it = &it;
        values[__builtin_ctz(lanes)] = sk_term_number(term, frame);
    }
    frame->it = outer;
    return sk_load(values);
}

// Narrows the batch to the candidates that pass the filter and, if any do, sets their keys. Without
// `may_call` this is a leaf function, and returns false where it would have to make a call.
SK_HOT bool sk_run_query(const SkQuery *query, SkFrame *frame, SkBatch *batch, SkFloats *keys,
                         bool may_call) {
    float registers[SK_QUERY_REGISTERS][SK_LANES];
    const void *const places[] = {
        [SK_IN_QUERY] = query, [SK_IN_REGISTERS] = registers, [SK_IN_BATCH] = batch->rows};
#define FETCH(source)                                                                              \
    sk_load((const float *)((const char *)places[(source).place] + (source).offset))
    for (const SkQueryStep *step = query->steps; batch->lanes; step++) {
        switch (step->operation) {
        case SK_QUERY_END:
            *keys = FETCH(step->a);
            return true;
        case SK_KEEP_WITHIN:
            batch->lanes &= sk_bits(sk_within(FETCH(step->a), step->accepted));
            break;
        case SK_KEEP_BELOW:
            batch->lanes &= sk_bits(sk_below(FETCH(step->a), FETCH(step->b)));
            break;
        case SK_KEEP_AT_MOST:
            batch->lanes &= sk_bits(sk_at_most(FETCH(step->a), FETCH(step->b)));
            break;
        case SK_KEEP_TRUE:
            batch->lanes &= sk_true_lanes(FETCH(step->a));
            break;
        case SK_KEEP_IN_RANGE: {
            const SkRangeSense *reach = &step->term->vocabulary->reach;
            const uint32_t sure = sk_lanes_within(batch, sk_fact(frame, reach->sure_at));
            const uint32_t open =
                batch->lanes & ~sure & sk_lanes_within(batch, sk_outer_range(reach, frame));
            batch->lanes &= sure;
            if (SK_RARELY(open)) {
                if (!may_call) {
                    return false;
                }
                batch->lanes |= sk_true_lanes(sk_evaluate_lanes(step->term, frame, batch, open));
            }
            break;
        }
        case SK_LANES_ADD:
            sk_store(registers[step->target], FETCH(step->a) + FETCH(step->b));
            break;
        case SK_LANES_SUBTRACT:
            sk_store(registers[step->target], FETCH(step->a) - FETCH(step->b));
            break;
        case SK_LANES_MULTIPLY:
            sk_store(registers[step->target], sk_products(FETCH(step->a), FETCH(step->b)));
            break;
        case SK_LANES_DIVIDE:
            sk_store(registers[step->target], sk_quotients(FETCH(step->a), FETCH(step->b)));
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
                     sk_evaluate_lanes(step->term, frame, batch, batch->lanes));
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
    SkInts mask = sk_mask(batch->lanes);
    float key = 0;
    if (keys) {
        mask &= sk_at_most(*keys, sk_splat(least->key));
        if (!sk_bits(mask)) {
            return;
        }
        key = sk_keep_least(*keys, &mask);
    }
    const float distance2 = sk_keep_least(batch->distances2, &mask);
    const uint32_t lanes = sk_bits(mask);
    if (lanes && sk_takes_lead(least, key, distance2)) {
        least->tied = lanes & (lanes - 1);
        least->thing = sk_thing_in_batch(batch, __builtin_ctz(lanes));
    }
}

// NOLINTEND(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage)
