// Vectors as wide as the processor's own, for *.simd.c files: sixteen lanes with AVX-512, eight
// with AVX2, else four. They suit loops over packed arrays. Masks combine with &, | and ~.
#pragma once

#include "sim/base/math/simd.h"

enum {
    SK_BITMAP_WORDS = 128
};

#if defined(__AVX512F__)
#define SK_WIDE_LANE_BITS 4
#elif defined(__AVX2__)
#define SK_WIDE_LANE_BITS 3
#else
#define SK_WIDE_LANE_BITS 2
#endif

enum {
    SK_WIDE_LANES = 1 << SK_WIDE_LANE_BITS,
    SK_WIDE_BITS = (1 << SK_WIDE_LANES) - 1 // one for each lane
};

typedef float SkWideFloats __attribute__((vector_size(4 * SK_WIDE_LANES)));
typedef uint32_t SkWideWords __attribute__((vector_size(4 * SK_WIDE_LANES)));

static inline SkWideFloats sk_load_wide(const float *from) {
    SkWideFloats lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

static inline SkWideWords sk_load_wide_words(const uint32_t *from) {
    SkWideWords lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

static inline void sk_store_wide_words(uint32_t *to, SkWideWords lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

static inline void sk_store_wide(float *to, SkWideFloats lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

static inline SkWideFloats sk_splat_wide(float v) {
    return v - (SkWideFloats){0};
}

// Each lane's own number.
static inline SkWideWords sk_wide_indices(void) {
    static const uint32_t INDICES[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return sk_load_wide_words(INDICES);
}

static inline SkWideFloats sk_wide_magnitudes(SkWideFloats a) {
    return (SkWideFloats)((SkWideWords)a & INT32_MAX);
}

// How many bits each lane has set.
static inline SkWideWords sk_wide_popcounts(SkWideWords a) {
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    return ((a + (a >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

#ifdef __AVX512F__

typedef __mmask16 SkWideMask;

static inline SkWideMask sk_wide_at_most(SkWideFloats a, SkWideFloats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

static inline SkWideMask sk_wide_below(SkWideFloats a, SkWideFloats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

// The mask of the lowest bits.
static inline SkWideMask sk_wide_mask(uint32_t bits) {
    return (SkWideMask)bits;
}

static inline uint32_t sk_wide_bits(SkWideMask mask) {
    return mask;
}

// The mask of the lanes that have this one bit.
static inline SkWideMask sk_wide_has(SkWideWords a, uint32_t bit) {
    return _mm512_test_epi32_mask((__m512i)a, _mm512_set1_epi32((int)bit));
}

// One bit for each lane that isn't zero.
static inline uint32_t sk_wide_nonzero(SkWideWords a) {
    return _mm512_test_epi32_mask((__m512i)a, (__m512i)a);
}

static inline SkWideWords sk_wide_choose_words(SkWideMask mask, SkWideWords yes, SkWideWords no) {
    return (SkWideWords)_mm512_mask_mov_epi32((__m512i)no, mask, (__m512i)yes);
}

static inline SkWideFloats sk_wide_mins(SkWideFloats a, SkWideFloats b) {
    return _mm512_min_ps(a, b);
}

static inline SkWideFloats sk_wide_maxes(SkWideFloats a, SkWideFloats b) {
    return _mm512_max_ps(a, b);
}

static inline float sk_wide_least(SkWideFloats a) {
    return _mm512_reduce_min_ps(a);
}

// The bits that are set in any lane.
static inline uint32_t sk_wide_union(SkWideWords a) {
    return (uint32_t)_mm512_reduce_or_epi32((__m512i)a);
}

// For each lane, the entry of a vector-sized table that its lowest SK_WIDE_LANE_BITS name.
static inline SkWideWords sk_wide_look_up(const uint32_t *table, SkWideWords indices) {
    return (SkWideWords)_mm512_permutexvar_epi32((__m512i)indices, _mm512_loadu_si512(table));
}

// Lists `first` plus the index of each bit, and returns the list's end. It needs room for 32.
static inline uint32_t *sk_list_bits(uint32_t *list, uint32_t first, uint32_t bits) {
#pragma GCC unroll 2
    for (uint32_t half = 0; half < 32; half += SK_WIDE_LANES) {
        const __mmask16 mask = (__mmask16)(bits >> half);
        const __m512i indices = (__m512i)(sk_wide_indices() + (first + half));
        _mm512_storeu_si512(list, _mm512_mask_compress_epi32(indices, mask, indices));
        list += __builtin_popcount(mask);
    }
    return list;
}

// Of the `wanted` among 32 indices, those at which, after adding `offset`, the bitmap has a 1. Sums
// wrap round. The whole bitmap fits in registers, where permutes read it faster than a gather
// would.
static inline uint32_t sk_test_bitmap(const uint32_t bitmap[SK_BITMAP_WORDS],
                                      const uint16_t indices[32], uint16_t offset,
                                      uint32_t wanted) {
    const __m512i bit =
        _mm512_add_epi16(_mm512_loadu_si512(indices), _mm512_set1_epi16((short)offset));
    __m512i quarters[4];
#pragma GCC unroll 4
    for (size_t quarter = 0; quarter < 4; quarter++) {
        const uint32_t *words = bitmap + 32 * quarter;
        quarters[quarter] = _mm512_permutex2var_epi16(
            _mm512_loadu_si512(words), _mm512_srli_epi16(bit, 4), _mm512_loadu_si512(words + 16));
    }
    const __mmask32 odd = _mm512_test_epi16_mask(bit, _mm512_set1_epi16(1 << 10));
    const __m512i half_word =
        _mm512_mask_blend_epi16(_mm512_test_epi16_mask(bit, _mm512_set1_epi16(1 << 11)),
                                _mm512_mask_blend_epi16(odd, quarters[0], quarters[1]),
                                _mm512_mask_blend_epi16(odd, quarters[2], quarters[3]));
    const __m512i place = _mm512_and_si512(bit, _mm512_set1_epi16(15));
    return _mm512_test_epi16_mask(half_word, _mm512_sllv_epi16(_mm512_set1_epi16(1), place)) &
           wanted;
}

#else

typedef int32_t SkWideMask __attribute__((vector_size(4 * SK_WIDE_LANES)));

static inline SkWideMask sk_wide_at_most(SkWideFloats a, SkWideFloats b) {
    return a <= b;
}

static inline SkWideMask sk_wide_below(SkWideFloats a, SkWideFloats b) {
    return a < b;
}

static inline SkWideMask sk_wide_mask(uint32_t bits) {
    const SkWideWords lane_bits = sk_load_wide_words((const uint32_t *)SK_ONE_BIT);
    return (lane_bits & bits) == lane_bits;
}

static inline SkWideMask sk_wide_has(SkWideWords a, uint32_t bit) {
    return (a & bit) == bit;
}

static inline SkWideWords sk_wide_choose_words(SkWideMask mask, SkWideWords yes, SkWideWords no) {
    return no ^ ((SkWideWords)mask & (yes ^ no));
}

#ifdef __AVX2__

#define sk_wide_bits sk_bits
#define sk_wide_mins sk_mins
#define sk_wide_maxes sk_maxes

static inline float sk_wide_least(SkWideFloats a) {
    return sk_min_lane(a)[0];
}

static inline uint32_t sk_wide_union(SkWideWords a) {
    return sk_union((SkInts)a);
}

static inline SkWideWords sk_wide_look_up(const uint32_t *table, SkWideWords indices) {
    return (SkWideWords)_mm256_permutevar8x32_epi32((__m256i)sk_load_wide_words(table),
                                                    (__m256i)indices);
}

#else

static inline uint32_t sk_wide_union(SkWideWords a) {
    a |= __builtin_shufflevector(a, a, 2, 3, 0, 1);
    return a[0] | a[1];
}

static inline uint32_t sk_wide_bits(SkWideMask mask) {
#ifdef __SSE__
    return (uint32_t)__builtin_ia32_movmskps((SkWideFloats)mask);
#else
    return sk_wide_union((SkWideWords)mask & (SkWideWords){1, 2, 4, 8});
#endif
}

static inline SkWideFloats sk_wide_mins(SkWideFloats a, SkWideFloats b) {
    return (SkWideFloats)sk_wide_choose_words(a < b, (SkWideWords)a, (SkWideWords)b);
}

static inline SkWideFloats sk_wide_maxes(SkWideFloats a, SkWideFloats b) {
    return (SkWideFloats)sk_wide_choose_words(a > b, (SkWideWords)a, (SkWideWords)b);
}

static inline float sk_wide_least(SkWideFloats a) {
    a = sk_wide_mins(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return a[0] < a[1] ? a[0] : a[1];
}

static inline SkWideWords sk_wide_look_up(const uint32_t *table, SkWideWords indices) {
    const SkWideWords zero = {0};
    const SkWideMask odd = (indices & 1) == 1;
    return sk_wide_choose_words((indices & 2) == 2,
                                sk_wide_choose_words(odd, zero + table[3], zero + table[2]),
                                sk_wide_choose_words(odd, zero + table[1], zero + table[0]));
}

#endif

static inline uint32_t sk_wide_nonzero(SkWideWords a) {
    return sk_wide_bits(a == 0) ^ SK_WIDE_BITS;
}

static inline uint32_t *sk_list_bits(uint32_t *list, uint32_t first, uint32_t bits) {
    for (; bits; bits &= bits - 1) {
        *list++ = first + (uint32_t)__builtin_ctz(bits);
    }
    return list;
}

static inline uint32_t sk_test_bitmap(const uint32_t bitmap[SK_BITMAP_WORDS],
                                      const uint16_t indices[32], uint16_t offset,
                                      uint32_t wanted) {
    uint32_t set = 0;
    for (; wanted; wanted &= wanted - 1) {
        const size_t index = sk_lowest_bit(wanted);
        const unsigned bit = (unsigned)(indices[index] + offset) % (32 * SK_BITMAP_WORDS);
        set |= (bitmap[bit / 32] >> bit % 32 & 1) << index;
    }
    return set;
}

#endif

static inline SkWideFloats sk_wide_choose(SkWideMask mask, SkWideFloats yes, SkWideFloats no) {
    return (SkWideFloats)sk_wide_choose_words(mask, (SkWideWords)yes, (SkWideWords)no);
}

// Adds `bits` to the lanes of a mask.
static inline SkWideWords sk_wide_add_bits(SkWideWords to, SkWideMask mask, uint32_t bits) {
#ifdef __AVX512F__
    return sk_wide_choose_words(mask, to | bits, to);
#else
    return to | ((SkWideWords)mask & bits);
#endif
}

// Loops over the vectors that `count` lanes fill; `first` is each one's first lane.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define SK_EACH_WIDE(first, count)                                                                 \
    _Pragma("GCC unroll 8") for (unsigned first = 0; (first) < (count); (first) += SK_WIDE_LANES)
// NOLINTEND(bugprone-macro-parentheses)
