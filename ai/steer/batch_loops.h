// What the batch loops share. Only for the *.simd.c files of this folder.
#pragma once

#include "ai/steer/batch.h"

// Work that takes several passes goes block by block, so that its working values stay in the cache.
enum {
    SK_BLOCK = 256
};

static inline int sk_block_size(const SkCrowd *crowd, int first) {
    return crowd->count - first < SK_BLOCK ? crowd->count - first : SK_BLOCK;
}

SK_ISA_DECLARE(void, sk_batch_avoid_obstacles,
               (const SkCrowd *, const SkObstacles *, float, float, SkVec2s))
SK_ISA_DECLARE(void, sk_batch_flock,
               (const SkCrowd *, const SkNeighbourhood *, SkFlocking, SkVec2s))
SK_ISA_DECLARE(void, sk_batch_avoid_agents,
               (const SkCrowd *, const SkNeighbourhood *, SkAvoiding, SkVec2s))
