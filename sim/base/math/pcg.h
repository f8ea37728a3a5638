// PCG32 (XSH RR), after O'Neill, "PCG: A Family of Simple Fast Space-Efficient Statistically Good
// Algorithms for Random Number Generation", 2014.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state, increment;
} SkPcg;

static inline uint32_t sk_pcg_next(SkPcg *pcg) {
    const uint64_t old = pcg->state;
    pcg->state = old * UINT64_C(6364136223846793005) + pcg->increment;
    const uint32_t folded = (uint32_t)(((old >> 18) ^ old) >> 27), turn = (uint32_t)(old >> 59);
    return folded >> turn | folded << (-turn & 31);
}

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

// The stream that one owner uses for one purpose in one game, unrelated to every other.
SkPcg sk_pcg_stream(uint64_t seed, uint64_t game, uint32_t owner, uint32_t purpose);
