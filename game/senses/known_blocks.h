// Gathers the agents that one agent knows of into SIMD batches, one for each block. For
// batched_queries.simd.c alone.
#pragma once

#include "sim/expr/eval/query_simd.h"
#include "sim/perception/percept.h"

enum {
    SK_MOST_BATCHES = 256,
    SK_MOST_GUESSES = 24,
    SK_MANY_KNOWN = 16 * SK_CONSIDERED // of more, only the nearer are gathered
};

// The known enemies, or the known allies.
typedef struct {
    int count; // of agents
    int batch_count, remembered_count;
    struct {
        int32_t first_slot;
        uint32_t lanes;
    } batches[SK_MOST_BATCHES];
    SkThing remembered[SK_REMEMBERED];
    // A row for each batch, and then for the remembered; NaN where there is nobody.
    SkFloats distances2[SK_MOST_BATCHES + SK_REMEMBERED / SK_LANES];
} SkKnownBatches;

SK_HOT const SkBlock *sk_block_at(const SkPercept *percept, int slot) {
    return &percept->private_world->blocks[(unsigned)slot / SK_BLOCK];
}

SK_HOT SkFloats sk_distances2_to(const SkPercept *percept, const SkBlock *block) {
    return sk_squared_distances(sk_load(block->now.x), sk_load(block->now.y),
                                sk_position(percept->self));
}

SK_HOT SkBatch sk_batch_of(const SkBlock *block, int slot, uint32_t lanes, SkFloats distances2) {
    return (SkBatch){
        block, {block->now.x, block->now.y, block->derived.agent, slot, lanes}, distances2};
}

SK_HOT SkBatch sk_gathered_batch(const SkPercept *percept, const SkKnownBatches *all, int index) {
    const int slot = all->batches[index].first_slot;
    return sk_batch_of(sk_block_at(percept, slot), slot, all->batches[index].lanes,
                       all->distances2[index]);
}

SK_HOT uint32_t sk_lanes_with(const SkBlock *block, uint32_t tags) {
    const SkInts lacking = sk_splat_int((int32_t)tags) & ~sk_load_ints(block->derived.tags);
    return sk_bits(sk_ints_equal(lacking, sk_splat_int(0)));
}

static inline void sk_gather_remembered(const SkPercept *percept, SkRelation relation,
                                        uint32_t tags, SkKnownBatches *all) {
    const SkMemory *memory = sk_memory(percept->private_world, percept->agent, relation);
    SkFloats *distances2 = all->distances2 + all->batch_count;
    distances2[0] = distances2[1] = sk_splat(NAN);
    unsigned count = 0;
    for (uint32_t used = (uint32_t)SK_FIELD(percept->self, knows[relation].remembered); used;
         used &= used - 1) {
        const SkThing thing = sk_remembered_thing(memory, relation, __builtin_ctz(used));
        if (!tags || !(tags & ~(uint32_t)SK_FIELD(sk_body(percept->private_world, thing.id),
                                                  derived.tags))) {
            ((float *)distances2)[count] = sk_distance2(thing.at, sk_position(percept->self));
            all->remembered[count++] = thing;
        }
    }
    all->remembered_count = (int)count;
    all->count += (int)count;
}

// Gathers the perceived that have the tags, from the words that come within a squared distance.
// False if there is no room.
SK_HOT bool sk_gather_perceived(const SkPercept *percept, SkRelation relation, uint32_t tags,
                                float within2, SkKnownBatches *all) {
    const SkSetWord *word, *end;
    sk_known_words(percept, relation, &word, &end);
    int batches = 0, count = 0;
    for (; word < end; word++) {
        if (batches > SK_MOST_BATCHES - SK_BLOCKS_PER_WORD) {
            return false;
        }
        uint32_t bits = (uint32_t)word->bits[(unsigned)percept->slot % SK_BLOCK];
        if (within2 < INFINITY && sk_least_distance2(percept, word) > within2) {
            continue;
        }
        const SkBlock *block = sk_block_at(percept, word->first_slot);
        for (int slot = word->first_slot; bits; bits >>= SK_BLOCK, slot += SK_BLOCK, block++) {
            const uint32_t lanes = bits & sk_lanes_with(block, tags);
            if (lanes) {
                all->distances2[batches] =
                    sk_choose(sk_mask(lanes), sk_distances2_to(percept, block), sk_splat(NAN));
                all->batches[batches].first_slot = slot;
                all->batches[batches++].lanes = lanes;
                count += __builtin_popcount(lanes);
            }
        }
    }
    all->batch_count = batches;
    all->count = count;
    all->remembered_count = 0;
    return true;
}

SK_HOT int sk_gathered_rows(const SkKnownBatches *all) {
    return all->batch_count + (all->remembered_count + SK_LANES - 1) / SK_LANES;
}

SK_HOT int sk_count_within(const SkKnownBatches *all, float distance2) {
    int count = 0;
    for (int row = 0; row < sk_gathered_rows(all); row++) {
        count += __builtin_popcount(sk_bits(sk_at_most(all->distances2[row], sk_splat(distance2))));
    }
    return count;
}

// Widens a circle until it holds SK_CONSIDERED, and drops the batches beyond it.
static __attribute__((noinline)) bool sk_gather_nearer(const SkPercept *percept,
                                                       SkRelation relation, uint32_t tags,
                                                       SkKnownBatches *all) {
    const SkGrid *map = &sk_terrain(percept)->floor;
    const float nearest =
        sk_distance(sk_nearest_of(percept, relation).at, sk_position(percept->self));
    for (int margin = 4; margin < map->width + map->height; margin *= 3) {
        const float within2 = (nearest + (float)margin) * (nearest + (float)margin);
        if (!sk_gather_perceived(percept, relation, tags, within2, all)) {
            return false;
        }
        int kept = 0, count = 0, within = 0;
        for (int i = 0; i < all->batch_count; i++) {
            const uint32_t lanes = sk_bits(sk_at_most(all->distances2[i], sk_splat(within2)));
            all->batches[kept] = all->batches[i];
            all->distances2[kept] = all->distances2[i];
            count += lanes ? __builtin_popcount(all->batches[i].lanes) : 0;
            within += __builtin_popcount(lanes);
            kept += lanes != 0;
        }
        if (within >= SK_CONSIDERED) {
            all->batch_count = kept;
            all->count = count;
            return true;
        }
    }
    return sk_gather_perceived(percept, relation, tags, INFINITY, all);
}

// Gathers those that have the tags: all, or enough to hold the nearest SK_CONSIDERED. False if
// there is no room. The remembered are left out unless they are wanted, or count toward that limit.
SK_HOT bool sk_gather(const SkPercept *percept, SkRelation relation, uint32_t tags,
                      bool wants_remembered, SkKnownBatches *all) {
    if (!(SK_FIELD(percept->self, knows[relation].count) > SK_MANY_KNOWN
              ? sk_gather_nearer(percept, relation, tags, all)
              : sk_gather_perceived(percept, relation, tags, INFINITY, all))) {
        return false;
    }
    if (SK_FIELD(percept->self, knows[relation].remembered) &&
        (wants_remembered || SK_FIELD(percept->self, knows[relation].count) > SK_CONSIDERED)) {
        sk_gather_remembered(percept, relation, tags, all);
    }
    return true;
}

// A squared distance within which exactly SK_CONSIDERED lie, or NaN if none was found. Where bodies
// stand evenly, their number grows as the squared distance does.
static inline float sk_cutoff_distance2(const SkKnownBatches *all) {
    SkFloats farthest = sk_splat(0);
    for (int row = 0; row < sk_gathered_rows(all); row++) {
        farthest = sk_maxes(all->distances2[row], farthest);
    }
    float low = 0, high = -sk_min_lane(-farthest)[0];
    int within_low = 0, within_high = all->count;
    for (int guesses = 0; guesses < SK_MOST_GUESSES; guesses++) {
        const float share = (SK_CONSIDERED - (float)within_low) / (float)(within_high - within_low);
        const float limit = low + (high - low) * share;
        const int within = sk_count_within(all, limit);
        if (within == SK_CONSIDERED) {
            return limit;
        }
        const bool too_few = within < SK_CONSIDERED;
        low = too_few ? limit : low;
        within_low = too_few ? within : within_low;
        high = too_few ? high : limit;
        within_high = too_few ? within_high : within;
    }
    return NAN;
}

// Keeps the nearest SK_CONSIDERED; nothing can be counted afterwards. False if it can't separate
// them from the rest, as when the last place is tied.
static inline bool sk_keep_considered(SkKnownBatches *all) {
    const float limit = sk_cutoff_distance2(all);
    for (int i = 0; i < all->batch_count; i++) {
        all->batches[i].lanes = sk_bits(sk_at_most(all->distances2[i], sk_splat(limit)));
    }
    const float *of_remembered = (const float *)(all->distances2 + all->batch_count);
    int kept = 0;
    for (int i = 0; i < all->remembered_count; i++) {
        all->remembered[kept] = all->remembered[i];
        kept += of_remembered[i] <= limit;
    }
    all->remembered_count = kept;
    return !isnan(limit);
}
