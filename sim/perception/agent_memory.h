// Agents' memory of lost contacts. For *.simd.c files.
#pragma once

#include "sim/base/math/wide_simd.h"
#include "sim/base/prefetch.h"
#include "sim/expr/vocabulary.h"
#include "sim/perception/perception_scratch.h"

// The slots that one agent has lost in this tick, ascending. Of more than a memory holds, each
// further one would replace the first entry, so only the last of those is kept.
typedef struct {
    uint32_t slots[SK_REMEMBERED + SK_SLOTS_PER_WORD];
    uint32_t count, last;
    uint32_t ranks[SK_REMEMBERED]; // by entry of its memory
} SkLosses;

// `bits` must not be 0.
SK_INLINE void sk_add_losses(SkLosses *losses, uint32_t first_slot, uint32_t bits) {
    const uint32_t count = losses->count;
    sk_list_bits(losses->slots + (count < SK_REMEMBERED ? count : SK_REMEMBERED), first_slot, bits);
    losses->count = count + (uint32_t)__builtin_popcount(bits);
    losses->last = first_slot + SK_SLOTS_PER_WORD - 1 - (uint32_t)__builtin_clz(bits);
}

SK_INLINE void sk_remember(SkMemory *memory, int entry, SkBody lost, int32_t tick) {
    memory->tick[entry] = tick;
    memory->agent[entry] = sk_agent_of(lost);
    memory->x[entry] = SK_FIELD(lost, before.x);
    memory->y[entry] = SK_FIELD(lost, before.y);
    memory->looks[entry] = sk_visible_state(&lost->before);
    memory->weapon_ready[entry] = SK_FIELD(lost, weapon_ready_before);
    memory->carrying[entry] = SK_FIELD(lost, carrying_before);
}

// Gives each entry its rank in the order that they are given up: the free ones, then the oldest,
// and of equals the first. Returns the entries whose rank is under `count`.
SK_INLINE uint32_t sk_rank_entries(const SkMemory *memory, uint32_t used, uint32_t count,
                                   uint32_t ranks[SK_REMEMBERED]) {
    uint32_t keys[SK_REMEMBERED], taken = 0;
    SK_EACH_WIDE(first, SK_REMEMBERED) {
        const SkWideWords ticks = sk_load_wide_words((const uint32_t *)memory->tick + first);
        const SkWideWords key =
            sk_wide_choose_words(sk_wide_mask(used >> first), ticks + 1, (SkWideWords){0});
        sk_store_wide_words(keys + first, key * SK_REMEMBERED + sk_wide_indices() + first);
    }
    SK_EACH_WIDE(first, SK_REMEMBERED) {
        SkWideWords rank = {0};
#pragma GCC unroll 16
        for (int entry = 0; entry < SK_REMEMBERED; entry++) {
            rank += (keys[entry] - sk_load_wide_words(keys + first)) >> 31;
        }
        sk_store_wide_words(ranks + first, rank);
        taken |= sk_wide_nonzero((rank - count) >> 31) << first;
    }
    return taken;
}

// Stores the losses of the agents from `first_slot` on that have a bit in `losers`. Call it after
// sk_forget() has freed entries. All entries are chosen first, so that no branch depends on a
// count.
SK_INLINE void sk_remember_lost(const SkWorld *world, uint32_t first_slot, SkRelation relation,
                                uint32_t losers, SkLosses *losses) {
    SkBlock *blocks = world->blocks;
    SkMemory *memories[SK_SLOTS_PER_WORD];
    uint32_t chosen[SK_SLOTS_PER_WORD * (SK_REMEMBERED + 1)], *end = chosen;
    for (; losers; losers &= losers - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(losers);
        const SkBody body = sk_slot_body(blocks, (int)(first_slot + lane));
        SkLosses *own = &losses[lane];
        int32_t *used = body->knows[relation].remembered;
        memories[lane] = sk_memory(world, sk_agent_of(body), relation);
        const uint32_t entries =
            sk_rank_entries(memories[lane], (uint32_t)*used,
                            SK_FIELD(body, derived.memory_ticks) ? own->count : 0, own->ranks);
        *used |= (int32_t)entries;
        end = sk_list_bits(end, lane * SK_REMEMBERED, entries);
        // The last takes the first entry if there are too many, and else a spare place.
        own->slots[own->count > SK_REMEMBERED ? own->ranks[0] : SK_REMEMBERED] = own->last;
        sk_prefetch(memories[lane]->looks, sizeof(SkMemory) - offsetof(SkMemory, looks));
    }
    const int32_t tick = world->progress->tick - 1;
    for (const uint32_t *next = chosen; next < end; next++) {
        const uint32_t lane = *next / SK_REMEMBERED, entry = *next % SK_REMEMBERED;
        const uint32_t slot = losses[lane].slots[losses[lane].ranks[entry]];
        sk_remember(memories[lane], (int)entry, sk_slot_body(blocks, (int)slot), tick);
    }
}

// Keeps the entries from tick `first` on, and returns the earliest tick of those, or `last`.
static inline int32_t sk_keep_since(const SkMemory *memory, int32_t *used, int32_t first,
                                    int32_t last) {
    SkFloats oldest = sk_splat((float)last);
    for (int entry = 0; entry < SK_REMEMBERED; entry += SK_LANES) {
        const SkInts ticks = sk_load_ints(memory->tick + entry);
        *used &= ~(int32_t)(sk_bits(sk_ints_below(ticks, sk_splat_int(first))) << entry);
        oldest = sk_mins(oldest, sk_choose(sk_mask((uint32_t)*used >> entry),
                                           __builtin_convertvector(ticks, SkFloats), oldest));
    }
    return (int32_t)sk_min_lane(oldest)[0];
}

// The living lanes whose memories may hold an entry that is too old.
SK_INLINE uint32_t sk_lanes_with_expired(const SkWorld *world, int index, SkRelation relation) {
    const SkBlock *block = &world->blocks[index];
    const SkKnownSummaryRows *rows = &block->knows[relation];
    const SkInts first = world->progress->tick - sk_load_ints(block->derived.memory_ticks);
    return sk_nonzero(sk_load_ints(rows->remembered) & sk_load_ints(block->alive) &
                      sk_ints_below(sk_load_ints(rows->oldest), first));
}

// The entries whose agents have just died, or have a bit in `found`, a column of a matrix.
SK_INLINE uint32_t sk_entries_gone(const SkMemory *memory, uint32_t used, const SkAgentBit *bits,
                                   const uint32_t *found) {
    uint32_t agents[SK_REMEMBERED], gone = 0;
    SK_EACH_WIDE(first, SK_REMEMBERED) {
        const SkWideWords all = sk_load_wide_words((const uint32_t *)memory->agent + first);
        sk_store_wide_words(agents + first, sk_wide_choose_words(sk_wide_mask(used >> first), all,
                                                                 (SkWideWords){0}));
    }

#pragma GCC unroll 16
    for (int entry = SK_REMEMBERED - 1; entry >= 0; entry--) {
        const SkAgentBit *bit = &bits[agents[entry]];
        gone += gone + ((~found[bit->row] & bit->mask) < 1);
    }
    return gone;
}

// Forgets entries that are too old, the dead, and the agents that are perceived again. `found`
// is the matrix of those, from the block's first lane on, and `finders` the lanes that have any.
SK_INLINE void sk_forget(const SkWorld *world, int index, SkRelation relation,
                         const uint32_t *found, uint32_t finders) {
    SkBlock *block = &world->blocks[index];
    SkKnownSummaryRows *rows = &block->knows[relation];
    const int32_t tick = world->progress->tick;
    const uint32_t some = sk_nonzero(sk_load_ints(rows->remembered)) & world->lanes[index].alive;
    for (uint32_t lanes = sk_lanes_with_expired(world, index, relation); lanes;
         lanes &= lanes - 1) {
        const size_t lane = sk_lowest_bit(lanes);
        // Agents lost in this tick will be stamped with the previous one.
        rows->oldest[lane] = sk_keep_since(sk_memory(world, block->derived.agent[lane], relation),
                                           &rows->remembered[lane],
                                           tick - block->derived.memory_ticks[lane], tick - 1);
    }
    for (uint32_t lanes = world->newly_dead_count ? some : some & finders; lanes;
         lanes &= lanes - 1) {
        const size_t lane = sk_lowest_bit(lanes);
        const SkMemory *memory = sk_memory(world, block->derived.agent[lane], relation);
        rows->remembered[lane] &= ~(int32_t)sk_entries_gone(
            memory, (uint32_t)rows->remembered[lane], world->scratch->agent_bits, found + lane);
    }
}

static inline void sk_add_memory(const SkWorld *world, SkBody body, SkRelation relation,
                                 float nearest2) {
    const SkMemory *memory = sk_memory(world, sk_agent_of(body), relation);
    SkKnownSummaryRows *rows = &body->knows[relation];
    const uint32_t used = (uint32_t)rows->remembered[0];
    rows->count[0] += (float)__builtin_popcount(used);
    SK_EACH_WIDE(first, SK_REMEMBERED) {
        const SkWideFloats x = sk_load_wide(memory->x + first) - SK_NOW(body, x);
        const SkWideFloats y = sk_load_wide(memory->y + first) - SK_NOW(body, y);
        const SkWideFloats distance2 =
            sk_wide_choose(sk_wide_mask(used >> first), x * x + y * y, sk_splat_wide(INFINITY));
        if (sk_wide_bits(sk_wide_below(distance2, sk_splat_wide(nearest2)))) {
            nearest2 = sk_wide_least(distance2);
            const int entry =
                (int)first +
                __builtin_ctz(sk_wide_bits(sk_wide_at_most(distance2, sk_splat_wide(nearest2))));
            rows->nearest.x[0] = memory->x[entry];
            rows->nearest.y[0] = memory->y[entry];
            rows->nearest.id[0] = memory->agent[entry];
            rows->nearest.detail[0] = sk_memory_detail(relation, entry);
        }
    }
}

// Adds the remembered to a block's summary of those perceived, whose nearest lie at `nearest2`.
static inline void sk_add_memories(const SkWorld *world, int index, SkRelation relation,
                                   const SkRow nearest2) {
    SkBlock *block = &world->blocks[index];
    uint32_t lanes =
        sk_nonzero(sk_load_ints(block->knows[relation].remembered)) & world->lanes[index].alive;
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        sk_add_memory(world, sk_lane_body(block, lane), relation, nearest2[lane]);
    }
}
