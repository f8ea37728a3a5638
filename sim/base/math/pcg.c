// Derives independent random streams from a game's seed.
#include "sim/base/math/pcg.h"

#include <xxhash.h>

SkPcg sk_pcg_stream(uint64_t seed, uint64_t game, uint32_t owner, uint32_t purpose) {
    const uint64_t key[] = {seed, game, (uint64_t)owner << 32 | purpose};
    const XXH128_hash_t hash = XXH3_128bits(key, sizeof key);
    return sk_pcg_seed(hash.low64, hash.high64);
}
