// What the steps of a query program do to eight candidates, for query_simd.h and place_simd.h. Each
// lane's result is bit-identical to that of operators.c.
#pragma once

#include "sim/base/math/simd.h"
#include "sim/expr/eval/queries.h"

_Static_assert((int)SK_BATCH_SIZE == (int)SK_LANES, "a batch fills one vector");

// These make a `case` of each such step, so that its operation is a constant.
#define SK_COMPARING_STEPS(X)                                                                      \
    X(SK_KEEP_WITHIN) X(SK_KEEP_BELOW) X(SK_KEEP_AT_MOST) X(SK_KEEP_TRUE) X(SK_KEEP_FALSE)
#define SK_ARITHMETIC_STEPS(X)                                                                     \
    X(SK_LANES_ADD) X(SK_LANES_SUBTRACT) X(SK_LANES_MULTIPLY) X(SK_LANES_DIVIDE) X(SK_LANES_ABS)

SK_HOT SkInts sk_known(SkFloats a) {
    return sk_at_most(a, a);
}

SK_HOT uint32_t sk_true_lanes(SkFloats a) {
    return sk_bits(sk_below(sk_splat(0), sk_magnitudes(a)));
}

// The lanes that a comparing step keeps.
SK_HOT uint32_t sk_compare_lanes(SkQueryOperation operation, const SkQueryStep *step, SkFloats a,
                                 SkFloats b) {
    switch (operation) {
    case SK_KEEP_WITHIN:
        return sk_bits(sk_at_most(sk_splat(step->accepted.low), a) &
                       sk_at_most(a, sk_splat(step->accepted.high)));
    case SK_KEEP_BELOW:
        return sk_bits(sk_below(a, b));
    case SK_KEEP_AT_MOST:
        return sk_bits(sk_at_most(a, b));
    case SK_KEEP_TRUE:
        return sk_true_lanes(a);
    default:
        return ~sk_true_lanes(a);
    }
}

SK_HOT SkFloats sk_calculate_lanes(SkQueryOperation operation, SkFloats a, SkFloats b) {
    const SkFloats zero = sk_splat(0);
    switch (operation) {
    case SK_LANES_ADD:
        return a + b;
    case SK_LANES_SUBTRACT:
        return a - b;
    case SK_LANES_MULTIPLY:
        return sk_choose(sk_known(a) & sk_known(b) & ~sk_known(a * b), zero, a * b);
    case SK_LANES_DIVIDE:
        return sk_choose(sk_known(a) & sk_at_most(sk_magnitudes(b), zero), zero, a / b);
    default:
        return sk_magnitudes(a);
    }
}

SK_HOT SkFloats sk_squared_distances(SkFloats x, SkFloats y, SkVec2 from) {
    const SkFloats dx = from.x - x, dy = from.y - y;
    return dx * dx + dy * dy;
}

SK_HOT SkFloats sk_distances_to(SkFloats x, SkFloats y, SkThing thing) {
    return thing.id == SK_NOTHING ? sk_splat(INFINITY)
                                  : sk_square_roots(sk_squared_distances(x, y, thing.at));
}

// Evaluates the argument of a step's sense that isn't the candidate, if it has one.
SK_HOT void sk_read_other_argument(const SkQueryStep *step, SkFrame *frame,
                                   SkValue arguments[SK_MAX_BATCHED_ARGUMENTS]) {
    if (step->term->count > 1) {
        arguments[!step->position].thing =
            sk_term_thing(step->term->operands[!step->position], frame);
    }
}
