// Plane vectors, grids, random numbers and ticks. Only + - * / and sqrt are used, so results are
// the same on every machine, and nothing branches, so loops over these functions vectorise.
#pragma once

#include <math.h>
#include <skirmish/base.h>

#ifdef __cplusplus
#pragma GCC system_header // the inline functions use C's compound literals
#endif

SK_BEGIN_API

typedef struct {
    float x, y;
} SkVec2;

// Lengths below this count as zero.
#define SK_TINY 1e-12f

// The lesser; `b` if either is NaN.
static inline float sk_min(float a, float b) {
    return a < b ? a : b;
}

// The greater; `b` if either is NaN.
static inline float sk_max(float a, float b) {
    return a > b ? a : b;
}

// The nearest value from `low` to `high`; `low` for NaN.
static inline float sk_clamp(float value, float low, float high) {
    return sk_min(sk_max(value, low), high);
}

// a + b
static inline SkVec2 sk_add(SkVec2 a, SkVec2 b) {
    return (SkVec2){a.x + b.x, a.y + b.y};
}

// a - b
static inline SkVec2 sk_sub(SkVec2 a, SkVec2 b) {
    return (SkVec2){a.x - b.x, a.y - b.y};
}

// v * factor
static inline SkVec2 sk_scale(SkVec2 v, float factor) {
    return (SkVec2){v.x * factor, v.y * factor};
}

// The dot product.
static inline float sk_dot(SkVec2 a, SkVec2 b) {
    return a.x * b.x + a.y * b.y;
}

// Positive when b points to the right of a (y runs down).
static inline float sk_cross(SkVec2 a, SkVec2 b) {
    return a.x * b.y - a.y * b.x;
}

// A quarter turn to the right.
static inline SkVec2 sk_right_of(SkVec2 v) {
    return (SkVec2){-v.y, v.x};
}

// Turns v by the angle of the unit vector `turn`.
static inline SkVec2 sk_rotate(SkVec2 v, SkVec2 turn) {
    return (SkVec2){v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}

// The Euclidean length.
static inline float sk_length(SkVec2 v) {
    return sqrtf(sk_dot(v, v));
}

// The square of the distance.
static inline float sk_distance2(SkVec2 a, SkVec2 b) {
    return sk_dot(sk_sub(a, b), sk_sub(a, b));
}

// The Euclidean distance.
static inline float sk_distance(SkVec2 a, SkVec2 b) {
    return sqrtf(sk_distance2(a, b));
}

// The zero vector stays zero.
static inline SkVec2 sk_with_length(SkVec2 v, float length) {
    return sk_scale(v, length / sk_max(sk_length(v), SK_TINY));
}

// v, shortened to `longest` if it is longer.
static inline SkVec2 sk_truncate(SkVec2 v, float longest) {
    return sk_scale(v, sk_min(1, longest / sk_max(sk_length(v), SK_TINY)));
}

// The unit vector at this angle: 0 is +x, 90 is +y. Exact at multiples of 90.
SkVec2 sk_heading(float degrees);

enum {
    SK_MAX_GRID_SIDE = 4096
};

typedef struct {
    int16_t x, y;
} SkCell;

// A rectangle of open and blocked cells; everything outside it is blocked. Whoever made it owns the
// cells.
typedef struct {
    int width, height;
    uint8_t *open; // row by row, 1 or 0
} SkGrid;

// The cell in column x and row y, from the top left.
static inline SkCell sk_cell(int x, int y) {
    return (SkCell){(int16_t)x, (int16_t)y};
}

// Random numbers: PCG32 (XSH RR), after O'Neill, "PCG: A Family of Simple Fast Space-Efficient
// Statistically Good Algorithms for Random Number Generation", 2014.
typedef struct {
    uint64_t state, increment;
} SkPcg;

// 32 random bits.
static inline uint32_t sk_pcg_next(SkPcg *pcg) {
    const uint64_t old = pcg->state;
    pcg->state = old * UINT64_C(6364136223846793005) + pcg->increment;
    const uint32_t folded = (uint32_t)(((old >> 18) ^ old) >> 27), turn = (uint32_t)(old >> 59);
    return folded >> turn | folded << (-turn & 31);
}

// A generator at the start of one of its 2^63 streams.
static inline SkPcg sk_pcg_seed(uint64_t seed, uint64_t stream) {
    SkPcg pcg = {0, stream << 1 | 1};
    sk_pcg_next(&pcg);
    pcg.state += seed;
    sk_pcg_next(&pcg);
    return pcg;
}

// In [0, 1).
static inline float sk_pcg_unit(SkPcg *pcg) {
    return (float)(sk_pcg_next(pcg) >> 8) * 0x1p-24f;
}

// In [0, bound), uneven by at most bound / 2^32.
static inline uint32_t sk_pcg_below(SkPcg *pcg, uint32_t bound) {
    return (uint32_t)((uint64_t)sk_pcg_next(pcg) * bound >> 32);
}

// Time is counted in ticks.
enum {
    SK_TICKS_PER_SECOND = 10,
    SK_FOREVER = 1 << 30
};
#define SK_TICK_SECONDS 0.1f

// The processor's vector instructions. All give the same bits.
typedef enum {
    SK_ISA_BASELINE,
    SK_ISA_AVX2,
    SK_ISA_AVX512
} SkIsa;

// The widest available, or a narrower one named in SKIRMISH_ISA. Ask once, not in a loop.
SkIsa sk_isa(void);

SK_END_API
