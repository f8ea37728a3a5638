// The SIMD interpreter of query programs, for a host's *.simd.c file; see batching.h. It takes
// eight candidates at once, and each lane's result is bit-identical to that of operators.c.
#pragma once

#include "sim/base/math/simd.h"
#include "sim/expr/eval/queries.h"

_Static_assert((int)SK_BATCH_SIZE == (int)SK_LANES, "a batch fills one vector");

// The analyser can't see that a program loads each register before it reads it.
// NOLINTBEGIN(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage)

typedef struct {
    const void *rows; // NULL for places
    SkCandidates of;
    float highest;       // for places: the best key so far, or NaN
    SkFloats distances2; // from the agent
} SkBatch;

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
        const SkThing candidate = sk_candidate(&batch->of, __builtin_ctz(lanes));
        if (batch->rows) {
            frame->it = &candidate;
        } else {
            frame->place = candidate.at;
        }
        values[__builtin_ctz(lanes)] = sk_term_number(term, frame);
    }
    frame->it = outer;
    return sk_load(values);
}

SK_HOT SkFloats sk_squared_distances(const float *x, const float *y, SkVec2 from) {
    const SkFloats dx = from.x - sk_load(x), dy = from.y - sk_load(y);
    return dx * dx + dy * dy;
}

SK_HOT SkFloats sk_distances_to(const SkBatch *batch, SkThing thing) {
    return thing.id == SK_NOTHING
               ? sk_splat(INFINITY)
               : sk_square_roots(sk_squared_distances(batch->of.x, batch->of.y, thing.at));
}

SK_HOT void sk_read_sense(const SkQueryStep *step, SkFrame *frame, SkCandidates candidates,
                          float out[SK_LANES]) {
    const SkTerm *term = step->term;
    SkValue arguments[SK_MAX_BATCHED_ARGUMENTS] = {0};
    if (term->count > 1) {
        arguments[!step->position].thing = sk_term_thing(term->operands[!step->position], frame);
    }
    sk_store(out, sk_splat(0));
    step->form->read_batch(frame->subject.host, arguments, term->data, &candidates, step->position,
                           out);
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
    for (const SkQueryStep *step = query->steps; batch->of.lanes; step++) {
        switch (step->operation) {
        case SK_QUERY_END:
            *keys = FETCH(step->a);
            return true;
        case SK_KEEP_WITHIN:
            batch->of.lanes &= sk_bits(sk_within(FETCH(step->a), step->accepted));
            break;
        case SK_KEEP_BELOW:
            batch->of.lanes &= sk_bits(sk_below(FETCH(step->a), FETCH(step->b)));
            break;
        case SK_KEEP_AT_MOST:
            batch->of.lanes &= sk_bits(sk_at_most(FETCH(step->a), FETCH(step->b)));
            break;
        case SK_KEEP_TRUE:
            batch->of.lanes &= sk_true_lanes(FETCH(step->a));
            break;
        case SK_KEEP_FALSE:
            batch->of.lanes &= ~sk_true_lanes(FETCH(step->a));
            break;
        case SK_KEEP_CONTENDERS:
            batch->of.lanes &= ~sk_bits(sk_at_most(FETCH(step->a), sk_splat(batch->highest)));
            break;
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
        case SK_LANES_ABS:
            sk_store(registers[step->target], sk_magnitudes(FETCH(step->a)));
            break;
        case SK_LOAD_DISTANCE_TO:
            if (!may_call) {
                return false;
            }
            sk_store(registers[step->target],
                     sk_distances_to(batch, sk_term_thing(step->term, frame)));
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

// Of the batch's places that pass the filter, the first with the highest key; or -1. It asks the
// filter about as few as it can.
SK_HOT int sk_best_lane(const SkQuery *query, SkFrame *frame, const SkBatch *batch, SkFloats keys) {
    for (uint32_t left = batch->of.lanes; left;) {
        SkInts mask = sk_mask(left);
        sk_keep_least(-keys, &mask);
        const int lane = __builtin_ctz(sk_bits(mask));
        frame->place = sk_candidate(&batch->of, lane).at;
        if (!query->filters_last || sk_tests_hold(query->filter, frame)) {
            return lane;
        }
        left &= ~(1u << lane);
    }
    return -1;
}

typedef struct {
    SkThing thing;
    float key; // NaN while there is none
} SkBestPlace;

// Offers the batch of places from index `start` on. True once no later place could be better.
SK_HOT bool sk_offer_places(SkBestPlace *best, const SkTerm *term, SkFrame *frame,
                            const SkPlaces *places, int start, uint32_t lanes) {
    static const int32_t POINTS[SK_LANES] = {SK_POINT, SK_POINT, SK_POINT, SK_POINT,
                                             SK_POINT, SK_POINT, SK_POINT, SK_POINT};
    float x[SK_LANES], y[SK_LANES];
    sk_store(x, places->centre.x + sk_load(places->x + start));
    sk_store(y, places->centre.y + sk_load(places->y + start));
    SkBatch batch = {NULL,
                     {x, y, POINTS, 0, lanes},
                     best->key,
                     sk_squared_distances(x, y, sk_own_position(term->vocabulary, frame))};
    SkFloats keys = sk_splat(NAN);
    sk_run_query(term->query, frame, &batch, &keys, true);
    batch.of.lanes &= sk_bits(sk_known(keys) & ~sk_at_most(keys, sk_splat(best->key)));
    const int lane = sk_best_lane(term->query, frame, &batch, keys);
    if (lane >= 0) {
        *best = (SkBestPlace){sk_point(sk_place_at(places, start + lane)), keys[lane]};
    }
    return lane >= 0 && term->query->key->form == SK_CONSTANT;
}

// As the evaluator in place_query.c. The first place goes alone: it is likely to be the last tick's
// answer, and its score then rules out most others.
static inline SkValue sk_best_place(const SkTerm *term, SkFrame *frame) {
    SkBestPlace best = {sk_nothing(), NAN};
    SkVec2 centre;
    float radius;
    SkPlaces places;
    if (!sk_place_circle(term, frame, &centre, &radius) ||
        !term->vocabulary->batching->places(frame->subject.host, centre, radius, &places)) {
        return (SkValue){.thing = best.thing};
    }
    const SkVec2 outer = frame->place;
    bool done = sk_offer_places(&best, term, frame, &places, places.first & -SK_LANES,
                                1u << places.first % SK_LANES);
    for (int word = 0; word < SK_PLACE_WORDS; word++) {
        int start = 64 * word;
        for (uint64_t left = places.bits[word]; left && !done;
             left >>= SK_LANES, start += SK_LANES) {
            done = sk_offer_places(&best, term, frame, &places, start, (uint8_t)left);
        }
    }
    frame->place = outer;
    return (SkValue){.thing = best.thing};
}

// NOLINTEND(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage)
