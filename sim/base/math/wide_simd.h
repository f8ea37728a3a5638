// Vectors as wide as the processor's widest, for *.simd.c files: sixteen lanes with AVX-512, else
// eight. They suit loops over packed arrays; a comparison gives a bit for each lane.
#pragma once

#include "sim/base/math/simd.h"

enum {
    SK_BITMAP_WORDS = 128
};

#ifdef __AVX512F__

enum {
    SK_WIDE_LANES = 16
};

typedef float SkWideFloats __attribute__((vector_size(64)));
typedef uint32_t SkWideWords __attribute__((vector_size(64)));

static inline SkWideFloats sk_load_wide(const float *from) {
    return _mm512_loadu_ps(from);
}

static inline SkWideFloats sk_splat_wide(float v) {
    return _mm512_set1_ps(v);
}

static inline SkWideFloats sk_wide_magnitudes(SkWideFloats a) {
    return _mm512_abs_ps(a);
}

static inline uint32_t sk_wide_at_most(SkWideFloats a, SkWideFloats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

// Of the `wanted` among 32 indices, those at which, after adding `offset`, the bitmap has a 1. The
// whole bitmap fits in registers, where permutes read it faster than a gather would.
static inline uint32_t sk_test_bitmap(const uint32_t bitmap[SK_BITMAP_WORDS],
                                      const int32_t indices[32], int32_t offset, uint32_t wanted) {
    uint32_t set = 0;
#pragma GCC unroll 2
    for (int first = 0; first < 32; first += SK_WIDE_LANES) {
        const __m512i bit =
            _mm512_add_epi32(_mm512_loadu_si512(indices + first), _mm512_set1_epi32(offset));
        __m512i quarters[4];
#pragma GCC unroll 4
        for (size_t quarter = 0; quarter < 4; quarter++) {
            const uint32_t *words = bitmap + 32 * quarter;
            quarters[quarter] =
                _mm512_permutex2var_epi32(_mm512_loadu_si512(words), _mm512_srli_epi32(bit, 5),
                                          _mm512_loadu_si512(words + 16));
        }
        const __mmask16 odd = _mm512_test_epi32_mask(bit, _mm512_set1_epi32(1 << 10));
        const __m512i word =
            _mm512_mask_blend_epi32(_mm512_test_epi32_mask(bit, _mm512_set1_epi32(1 << 11)),
                                    _mm512_mask_blend_epi32(odd, quarters[0], quarters[1]),
                                    _mm512_mask_blend_epi32(odd, quarters[2], quarters[3]));
        set |= (uint32_t)_mm512_test_epi32_mask(_mm512_rorv_epi32(word, bit), _mm512_set1_epi32(1))
               << first;
    }
    return set & wanted;
}

#else

enum {
    SK_WIDE_LANES = SK_LANES
};

typedef SkFloats SkWideFloats;
typedef SkWords SkWideWords;

static inline SkWideFloats sk_load_wide(const float *from) {
    return sk_load(from);
}

static inline SkWideFloats sk_splat_wide(float v) {
    return sk_splat(v);
}

static inline SkWideFloats sk_wide_magnitudes(SkWideFloats a) {
    return sk_magnitudes(a);
}

static inline uint32_t sk_wide_at_most(SkWideFloats a, SkWideFloats b) {
    return sk_bits(sk_at_most(a, b));
}

static inline uint32_t sk_test_bitmap(const uint32_t bitmap[SK_BITMAP_WORDS],
                                      const int32_t indices[32], int32_t offset, uint32_t wanted) {
    uint32_t set = 0;
    for (; wanted; wanted &= wanted - 1) {
        const size_t index = sk_lowest_bit(wanted);
        const uint32_t bit = (uint32_t)(indices[index] + offset);
        set |= (bitmap[bit / 32] >> bit % 32 & 1) << index;
    }
    return set;
}

#endif

static inline SkWideWords sk_load_wide_words(const uint32_t *from) {
    SkWideWords lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}
