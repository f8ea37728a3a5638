// Gathers the agents that one agent knows of into SIMD batches, one for each block. For
// batched_queries.simd.c alone.
#pragma once

#include "sim/expr/eval/query_simd.h"
#include "sim/perception/percept.h"

// The factor by which the last squared radius of the considered is widened, for a first try.
#define SK_CIRCLE_MARGIN 1.25f

enum {
    SK_MANY_KNOWN = 16 * SK_CONSIDERED,
    SK_MOST_BATCHES = 256,
    SK_MOST_GUESSES = 24,
    SK_FEW_WORDS = 2 // up to here, reading a word costs less than testing its box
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

SK_HOT SkInts sk_with_tags(const SkBlock *block, uint32_t tags) {
    const SkInts lacking = sk_splat_int((int32_t)tags) & ~sk_load_ints(block->derived.tags);
    return sk_ints_equal(lacking, sk_splat_int(0));
}

static inline void sk_gather_remembered(const SkPercept *percept, SkRelation relation,
                                        uint32_t tags, float within2, SkKnownBatches *all) {
    const SkMemory *memory = sk_memory(percept->private_world, percept->agent, relation);
    uint32_t near = 0;
    float distances2[SK_REMEMBERED];
    for (int first = 0; first < SK_REMEMBERED; first += SK_LANES) {
        const SkFloats row = sk_squared_distances(
            sk_load(memory->x + first), sk_load(memory->y + first), sk_position(percept->self));
        sk_store(distances2 + first, row);
        near |= sk_bits(sk_at_most(row, sk_splat(within2))) << first;
    }
    SkFloats *rows = all->distances2 + all->batch_count;
    rows[0] = rows[1] = sk_splat(NAN);
    unsigned count = 0;
    for (near &= (uint32_t)SK_FIELD(percept->self, knows[relation].remembered); near;
         near &= near - 1) {
        const SkThing thing = sk_remembered_thing(memory, relation, __builtin_ctz(near));
        if (!tags || !(tags & ~(uint32_t)SK_FIELD(sk_body(percept->private_world, thing.id),
                                                  derived.tags))) {
            ((float *)rows)[count] = distances2[__builtin_ctz(near)];
            all->remembered[count++] = thing;
        }
    }
    all->remembered_count = (int)count;
    all->count += (int)count;
}

// Which agents a query is about.
typedef struct {
    SkRelation relation;
    uint32_t tags;
    bool wants_remembered;
} SkWanted;

// Gathers those within a squared distance. False if there is no room. The remembered are left out
// unless they are wanted, or count toward the limit of SK_CONSIDERED.
static bool sk_gather(const SkPercept *percept, SkWanted wanted, float within2,
                      SkKnownBatches *all) {
    const SkSetWord *word, *end;
    sk_known_words(percept, wanted.relation, &word, &end);
    const bool tests_boxes = end - word > SK_FEW_WORDS;
    int batches = 0, count = 0;
    for (; word < end; word++) {
        if (tests_boxes && sk_least_distance2(percept, word) > within2) {
            continue;
        }
        if (batches > SK_MOST_BATCHES - SK_BLOCKS_PER_WORD) {
            return false;
        }
        uint32_t bits = (uint32_t)word->bits[(unsigned)percept->slot % SK_BLOCK];
        const SkBlock *block = sk_block_at(percept, word->first_slot);
        for (int slot = word->first_slot; bits; bits >>= SK_BLOCK, slot += SK_BLOCK, block++) {
            const SkFloats distances2 = sk_distances2_to(percept, block);
            const SkInts kept = sk_mask(bits) & sk_with_tags(block, wanted.tags) &
                                sk_at_most(distances2, sk_splat(within2));
            all->distances2[batches] = (SkFloats)((SkInts)distances2 | ~kept);
            all->batches[batches].first_slot = slot;
            all->batches[batches].lanes = sk_bits(kept);
            batches += sk_bits(kept) != 0;
            count += __builtin_popcount(sk_bits(kept));
        }
    }
    all->batch_count = batches;
    all->count = count;
    all->remembered_count = 0;
    const SkKnownSummaryRows *summary = &percept->self->knows[wanted.relation];
    if (summary->remembered[0] && (wanted.wants_remembered || summary->count[0] > SK_CONSIDERED)) {
        sk_gather_remembered(percept, wanted.relation, wanted.tags, within2, all);
    }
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

// A squared distance within which exactly SK_CONSIDERED lie, or NaN if none was found. Where bodies
// stand evenly, their number grows as the squared distance does. `guess` is tried first.
static inline float sk_cutoff_distance2(const SkKnownBatches *all, float guess) {
    if (sk_count_within(all, guess) == SK_CONSIDERED) {
        return guess;
    }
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

// Keeps those within a squared distance; nothing can be counted afterwards.
static inline void sk_keep_within(SkKnownBatches *all, float limit) {
    const float *of_remembered = (const float *)(all->distances2 + all->batch_count);
    int kept = 0;
    for (int i = 0; i < all->remembered_count; i++) {
        all->remembered[kept] = all->remembered[i];
        kept += of_remembered[i] <= limit;
    }
    all->remembered_count = kept;
    kept = 0;
    for (int i = 0; i < all->batch_count; i++) {
        const uint32_t lanes = sk_bits(sk_at_most(all->distances2[i], sk_splat(limit)));
        all->distances2[kept] = all->distances2[i];
        all->batches[kept].first_slot = all->batches[i].first_slot;
        all->batches[kept].lanes = lanes;
        kept += lanes != 0;
    }
    all->batch_count = kept;
}

// The next squared radius to try, when one holds too few. Among very many, it grows by steps.
static inline float sk_wider_circle(const SkPercept *percept, SkRelation relation, float tried2) {
    const SkGrid *map = &sk_terrain(percept)->floor;
    const float nearest =
        sk_distance(sk_nearest_of(percept, relation).at, sk_position(percept->self));
    const float radius = nearest + 3 * sk_max(sqrtf(tried2) - nearest, 1);
    return SK_FIELD(percept->self, knows[relation].count) > SK_MANY_KNOWN &&
                   radius < (float)(map->width + map->height)
               ? radius * radius
               : INFINITY;
}

// Gathers those of the nearest SK_CONSIDERED that lie within a squared distance. False if there is
// no room, or if it can't separate them from the rest, as when the last place is tied.
//
// The circle that held them when the agent last asked is tried first, as it is likely to hold them
// still.
static bool sk_gather_considered(SkController *controller, SkWanted wanted, float within2,
                                 SkKnownBatches *all) {
    const SkPercept *percept = &controller->percept;
    if (SK_FIELD(percept->self, knows[wanted.relation].count) <= SK_CONSIDERED) {
        return sk_gather(percept, wanted, within2, all);
    }
    float *guess = &controller->considered2[wanted.relation][wanted.tags != 0];
    float tried = sk_min(*guess > 0 ? SK_CIRCLE_MARGIN * *guess
                                    : sk_wider_circle(percept, wanted.relation, 0),
                         within2);
    bool has_room;
    while ((has_room = sk_gather(percept, wanted, tried, all)) && all->count < SK_CONSIDERED &&
           tried < within2) {
        tried = sk_min(sk_wider_circle(percept, wanted.relation, tried), within2);
    }
    if (has_room && all->count <= SK_CONSIDERED) {
        *guess = sk_max(*guess, tried / SK_CIRCLE_MARGIN);
        return true;
    }
    const float limit = has_room ? sk_cutoff_distance2(all, *guess) : NAN;
    if (isnan(limit)) {
        *guess = 0;
        return false;
    }
    *guess = limit;
    sk_keep_within(all, limit);
    return true;
}
