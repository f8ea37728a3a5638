// SIMD vectors of eight lanes, for *.simd.c files. Arithmetic is the compiler's; the few operations
// that it lacks, or would do lane by lane, are defined here. A mask lane is all ones or all zeros.
#pragma once

#include "sim/base/math/isa.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum {
    SK_LANES = 8
};

typedef float SkFloats __attribute__((vector_size(32)));
typedef int32_t SkInts __attribute__((vector_size(32)));
typedef uint32_t SkWords __attribute__((vector_size(32)));

static inline SkFloats sk_load(const float *from) {
    SkFloats lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

static inline SkInts sk_load_ints(const int32_t *from) {
    SkInts lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

// Unlike memcpy(), these stores are known to change no pointer, so none is read again after them.
typedef SkFloats SkStoredFloats __attribute__((aligned(4)));
typedef SkInts SkStoredInts __attribute__((aligned(4)));

static inline void sk_store(float *to, SkFloats lanes) {
    *(SkStoredFloats *)to = lanes;
}

static inline void sk_store_ints(int32_t *to, SkInts lanes) {
    *(SkStoredInts *)to = lanes;
}

static inline SkFloats sk_splat(float v) {
    return (SkFloats){v, v, v, v, v, v, v, v};
}

static inline SkInts sk_splat_int(int32_t v) {
    return (SkInts){v, v, v, v, v, v, v, v};
}

#ifdef __AVX2__

static inline SkInts sk_below(SkFloats a, SkFloats b) {
    return (SkInts)_mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

static inline SkInts sk_at_most(SkFloats a, SkFloats b) {
    return (SkInts)_mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

static inline SkInts sk_ints_below(SkInts a, SkInts b) {
    return a < b;
}

static inline SkInts sk_ints_equal(SkInts a, SkInts b) {
    return a == b;
}

static inline SkFloats sk_square_roots(SkFloats a) {
    return _mm256_sqrt_ps(a);
}

// One bit for each lane of a mask.
static inline uint32_t sk_bits(SkInts mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

static inline SkFloats sk_choose(SkInts mask, SkFloats yes, SkFloats no) {
    return _mm256_blendv_ps(no, yes, (__m256)mask);
}

static inline SkFloats sk_mins(SkFloats a, SkFloats b) {
    return _mm256_min_ps(a, b);
}

static inline SkFloats sk_maxes(SkFloats a, SkFloats b) {
    return _mm256_max_ps(a, b);
}

#else

typedef float SkHalfFloats __attribute__((vector_size(16)));
typedef int32_t SkHalfInts __attribute__((vector_size(16)));
typedef union {
    SkFloats floats;
    SkInts ints;
    SkHalfFloats half_floats[2];
    SkHalfInts half_ints[2];
} SkHalves;

static inline SkInts sk_below(SkFloats a, SkFloats b) {
    const SkHalves p = {.floats = a}, q = {.floats = b};
    return (SkHalves){
        .half_ints = {p.half_floats[0] < q.half_floats[0], p.half_floats[1] < q.half_floats[1]}}
        .ints;
}

static inline SkInts sk_at_most(SkFloats a, SkFloats b) {
    const SkHalves p = {.floats = a}, q = {.floats = b};
    return (SkHalves){
        .half_ints = {p.half_floats[0] <= q.half_floats[0], p.half_floats[1] <= q.half_floats[1]}}
        .ints;
}

static inline SkInts sk_ints_below(SkInts a, SkInts b) {
    const SkHalves p = {.ints = a}, q = {.ints = b};
    return (SkHalves){
        .half_ints = {p.half_ints[0] < q.half_ints[0], p.half_ints[1] < q.half_ints[1]}}
        .ints;
}

static inline SkInts sk_ints_equal(SkInts a, SkInts b) {
    const SkHalves p = {.ints = a}, q = {.ints = b};
    return (SkHalves){
        .half_ints = {p.half_ints[0] == q.half_ints[0], p.half_ints[1] == q.half_ints[1]}}
        .ints;
}

static inline SkFloats sk_square_roots(SkFloats a) {
    for (int lane = 0; lane < SK_LANES; lane++) {
        a[lane] = sqrtf(a[lane]);
    }
    return a;
}

static inline uint32_t sk_bits(SkInts mask) {
    const SkHalves weighted = {.ints = mask & (SkInts){1, 2, 4, 8, 16, 32, 64, 128}};
    const SkHalfInts both = weighted.half_ints[0] | weighted.half_ints[1];
    return (uint32_t)(both[0] | both[1] | both[2] | both[3]);
}

static inline SkFloats sk_choose(SkInts mask, SkFloats yes, SkFloats no) {
    return (SkFloats)((mask & (SkInts)yes) | (~mask & (SkInts)no));
}

static inline SkFloats sk_mins(SkFloats a, SkFloats b) {
    return sk_choose(sk_below(a, b), a, b);
}

static inline SkFloats sk_maxes(SkFloats a, SkFloats b) {
    return sk_choose(sk_below(b, a), a, b);
}

#endif

static inline SkInts sk_choose_ints(SkInts mask, SkInts yes, SkInts no) {
    return (SkInts)sk_choose(mask, (SkFloats)yes, (SkFloats)no);
}

// The mask of the lowest eight bits.
static inline SkInts sk_mask(uint32_t bits) {
    const SkInts lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return sk_ints_below(sk_splat_int(0), sk_splat_int((int32_t)bits) & lane_bits);
}

static inline SkFloats sk_magnitudes(SkFloats a) {
    return (SkFloats)((SkInts)a & INT32_MAX);
}

// The least lane, in every lane.
static inline SkFloats sk_min_lane(SkFloats a) {
    a = sk_mins(a, __builtin_shufflevector(a, a, 4, 5, 6, 7, 0, 1, 2, 3));
    a = sk_mins(a, __builtin_shufflevector(a, a, 2, 3, 0, 1, 6, 7, 4, 5));
    return sk_mins(a, __builtin_shufflevector(a, a, 1, 0, 3, 2, 5, 4, 7, 6));
}

// One bit for each lane that isn't zero.
static inline uint32_t sk_nonzero(SkInts a) {
    return sk_bits(sk_ints_equal(a, sk_splat_int(0))) ^ 0xff;
}

static inline bool sk_any(SkInts a) {
    return sk_nonzero(a);
}

// The bits that are set in any lane.
static inline uint32_t sk_union(SkInts a) {
    a |= __builtin_shufflevector(a, a, 4, 5, 6, 7, 0, 1, 2, 3);
    a |= __builtin_shufflevector(a, a, 2, 3, 0, 1, 6, 7, 4, 5);
    return (uint32_t)(a[0] | a[1]);
}

// The words with one bit set. A vector takes one from here in fewer steps than it would shift it.
static const int32_t SK_ONE_BIT[32] = {
#define SK_FOUR_BITS(first) 1 << (first), 2 << (first), 4 << (first), (int32_t)(8u << (first))
    SK_FOUR_BITS(0),  SK_FOUR_BITS(4),  SK_FOUR_BITS(8), SK_FOUR_BITS(12), SK_FOUR_BITS(16),
    SK_FOUR_BITS(20), SK_FOUR_BITS(24), SK_FOUR_BITS(28)
#undef SK_FOUR_BITS
};

static inline size_t sk_lowest_bit(uint32_t bits) {
    return (unsigned)__builtin_ctz(bits);
}

// Of eight indices from `first` on, a bit for each from `begin` up to `end`.
static inline uint32_t sk_lanes_between(int first, int begin, int end) {
    const int skipped = begin > first ? begin - first : 0;
    const int kept = end - first < SK_LANES ? end - first : SK_LANES;
    return ((1u << kept) - 1) >> skipped << skipped;
}
