// Agents' memory of lost contacts, and the summary of what they know. For perception.simd.c.
#pragma once

#include "sim/expr/vocabulary.h"
#include "sim/perception/broad_phase.h"

// SkKnownSummaryRows in registers, while it is computed.
typedef struct {
    SkFloats distance2, x, y;
    SkInts id, slot, count;
} SkKnownSummary;

static inline SkKnownSummary sk_empty_summary(void) {
    return (SkKnownSummary){.distance2 = sk_splat(INFINITY), .id = sk_splat_int(SK_NOTHING)};
}

// Adds one other agent for the lanes in `knowing`. Of equally near ones, the first stays nearest.
SK_INLINE void sk_add_to_summary(SkKnownSummary *summary, SkInts knowing, SkFloats distance2,
                                 const SkSlotGroup *slot_group, size_t bit) {
    distance2 = sk_choose(knowing, distance2, sk_splat(INFINITY));
    const SkInts nearer = sk_below(distance2, summary->distance2);
    summary->distance2 = sk_mins(distance2, summary->distance2);
    summary->x = sk_choose(nearer, sk_splat(slot_group->x[bit]), summary->x);
    summary->y = sk_choose(nearer, sk_splat(slot_group->y[bit]), summary->y);
    summary->id = sk_choose_ints(nearer, sk_splat_int(slot_group->agent[bit]), summary->id);
    summary->slot = sk_choose_ints(nearer, sk_splat_int(slot_group->slot[bit]), summary->slot);
    summary->count -= knowing;
}

// The entries of a row of a memory that equal `value`.
static inline uint32_t sk_entries_with(const int32_t *row, int32_t value) {
    return sk_bits(sk_ints_equal(sk_load_ints(row), sk_splat_int(value))) |
           sk_bits(sk_ints_equal(sk_load_ints(row + SK_LANES), sk_splat_int(value))) << SK_LANES;
}

// A crowd's memories don't fit the processor's cache, and lie in an order that it can't predict.
SK_INLINE void sk_prefetch_memories(const SkWorld *world, int index, SkRelation relation) {
    for (uint32_t lanes = world->lanes[index].alive; lanes; lanes &= lanes - 1) {
        sk_prefetch(
            sk_memory(world, world->blocks[index].derived.agent[__builtin_ctz(lanes)], relation),
            sizeof(SkMemory));
    }
}

// For each of a block's agents, the slots that it has found, or lost, in this tick.
typedef struct {
    SkSlotMask *words; // the lanes' lists, interleaved; no word is empty
    SkIntRow word_counts, slot_counts;
} SkChanges;

SK_INLINE void sk_add_changes(SkChanges *changes, int word, SkInts bits) {
    const SkInts counts = sk_load_ints(changes->word_counts);
#pragma GCC unroll 8
    for (int lane = 0; lane < SK_BLOCK; lane++) {
        changes->words[counts[lane] * SK_BLOCK + lane] = (SkSlotMask){word, (uint32_t)bits[lane]};
    }
    sk_store_ints(changes->word_counts, counts - ~sk_ints_equal(bits, sk_splat_int(0)));
    sk_store_ints(changes->slot_counts, sk_load_ints(changes->slot_counts) + sk_popcounts(bits));
}

// Takes the first slot off a lane's list, without a branch.
SK_INLINE int sk_take_change(SkSlotMask **list, uint32_t *taken) {
    const uint32_t left = (*list)->bits & ~*taken, more = left & (left - 1);
    const int slot = (*list)->word * SK_SLOTS_PER_WORD + __builtin_ctz(left);
    *taken = ~more & -(uint32_t)(more != 0);
    *list += (ptrdiff_t)(more == 0) * SK_BLOCK;
    return slot;
}

// Removes from memory the agents that are perceived again.
static __attribute__((noinline)) void sk_note_found(const SkWorld *world, SkBlock *block,
                                                    SkRelation relation, const SkChanges *found) {
    const SkSlotGroup *slot_groups = world->scratch->slot_groups;
    int32_t *used = block->knows[relation].remembered;
    for (uint32_t lanes =
             sk_nonzero(sk_load_ints(found->slot_counts)) & sk_nonzero(sk_load_ints(used));
         lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const SkMemory *memory = sk_memory(world, block->derived.agent[lane], relation);
        SkSlotMask *list = found->words + lane;
        uint32_t taken = 0, entries = 0;
        for (int left = found->slot_counts[lane]; left > 0; left--) {
            const unsigned slot = (unsigned)sk_take_change(&list, &taken);
            entries |= sk_entries_with(
                memory->agent,
                slot_groups[slot / SK_SLOTS_PER_WORD].agent[slot % SK_SLOTS_PER_WORD]);
        }
        used[lane] &= ~(int32_t)entries;
    }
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

// The entries in the order that they are given up: the free ones, then the oldest, and of equals
// the first.
SK_INLINE void sk_order_entries(const SkMemory *memory, uint32_t used, int32_t *order) {
    const SkInts lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    const SkInts low = ((sk_load_ints(memory->tick) + 1) & sk_mask(used)) * SK_REMEMBERED + lanes;
    const SkInts high =
        ((sk_load_ints(memory->tick + SK_LANES) + 1) & sk_mask(used >> SK_LANES)) * SK_REMEMBERED +
        lanes + SK_LANES;
    int32_t keys[SK_REMEMBERED];
    sk_store_ints(keys, low);
    sk_store_ints(keys + SK_LANES, high);
#pragma GCC unroll 16
    for (int entry = 0; entry < SK_REMEMBERED; entry++) {
        const SkInts key = sk_splat_int(keys[entry]);
        order[__builtin_popcount(sk_bits(sk_ints_below(low, key))) +
              __builtin_popcount(sk_bits(sk_ints_below(high, key)))] = entry;
    }
}

// Call this after the agents that were found again have freed their entries. Of more than a memory
// holds, each further one replaces the first entry, so only the last of them need be stored.
static __attribute__((noinline)) void sk_note_lost(const SkWorld *world, SkBlock *block,
                                                   SkRelation relation, const SkChanges *lost) {
    int32_t *used = block->knows[relation].remembered;
    const int32_t tick = world->progress->tick - 1;
    for (uint32_t lanes = sk_nonzero(sk_load_ints(lost->slot_counts)) &
                          sk_nonzero(sk_load_ints(block->derived.memory_ticks));
         lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes), count = lost->slot_counts[lane];
        SkMemory *memory = sk_memory(world, block->derived.agent[lane], relation);
        SkSlotMask *list = lost->words + lane;
        uint32_t taken = 0, entries = (uint32_t)used[lane];
        int32_t order[SK_REMEMBERED];
        sk_order_entries(memory, entries, order);
        for (int index = 0; index < count && index < SK_REMEMBERED; index++) {
            sk_remember(memory, order[index],
                        sk_slot_body(world->blocks, sk_take_change(&list, &taken)), tick);
            entries |= 1u << order[index];
        }
        used[lane] = (int32_t)entries;
        if (count > SK_REMEMBERED) {
            const SkSlotMask last = lost->words[(lost->word_counts[lane] - 1) * SK_BLOCK + lane];
            const int slot = (last.word + 1) * SK_SLOTS_PER_WORD - 1 - __builtin_clz(last.bits);
            sk_remember(memory, 0, sk_slot_body(world->blocks, slot), tick);
        }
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

// Forgets the dead, and entries that are too old.
static inline void sk_forget(const SkWorld *world, int index, SkRelation relation) {
    SkBlock *block = &world->blocks[index];
    SkKnownSummaryRows *rows = &block->knows[relation];
    const int32_t tick = world->progress->tick;
    const SkInts first = tick - sk_load_ints(block->derived.memory_ticks);
    const uint32_t some = sk_nonzero(sk_load_ints(rows->remembered)) & world->lanes[index].alive;
    for (uint32_t lanes = some & sk_bits(sk_ints_below(sk_load_ints(rows->oldest), first)); lanes;
         lanes &= lanes - 1) {
        const size_t lane = sk_lowest_bit(lanes);
        // Agents lost in this tick will be stamped with the previous one.
        rows->oldest[lane] = sk_keep_since(sk_memory(world, block->derived.agent[lane], relation),
                                           &rows->remembered[lane],
                                           tick - block->derived.memory_ticks[lane], tick - 1);
    }
    for (uint32_t lanes = world->newly_dead_count ? some : 0; lanes; lanes &= lanes - 1) {
        const size_t lane = sk_lowest_bit(lanes);
        const SkMemory *memory = sk_memory(world, block->derived.agent[lane], relation);
        uint32_t dead = 0;
        for (uint32_t used = (uint32_t)rows->remembered[lane]; used; used &= used - 1) {
            const size_t entry = sk_lowest_bit(used);
            dead |= (uint32_t)world->scratch->just_died[memory->agent[entry]] << entry;
        }
        rows->remembered[lane] &= ~(int32_t)dead;
    }
}

static inline void sk_add_memory(const SkWorld *world, SkBody body, SkRelation relation,
                                 float nearest2) {
    const SkMemory *memory = sk_memory(world, sk_agent_of(body), relation);
    SkKnownSummaryRows *rows = &body->knows[relation];
    const uint32_t used = (uint32_t)rows->remembered[0];
    rows->count[0] += (float)__builtin_popcount(used);
    for (int first = 0; first < SK_REMEMBERED && used >> first; first += SK_LANES) {
        const SkFloats x = sk_load(memory->x + first) - SK_NOW(body, x);
        const SkFloats y = sk_load(memory->y + first) - SK_NOW(body, y);
        const SkFloats distance2 =
            sk_choose(sk_mask(used >> first), x * x + y * y, sk_splat(INFINITY));
        const SkFloats least = sk_min_lane(distance2);
        if (least[0] < nearest2) {
            const int entry = first + __builtin_ctz(sk_bits(sk_at_most(distance2, least)));
            nearest2 = least[0];
            rows->nearest.x[0] = memory->x[entry];
            rows->nearest.y[0] = memory->y[entry];
            rows->nearest.id[0] = memory->agent[entry];
            rows->nearest.detail[0] = sk_memory_detail(relation, entry);
        }
    }
}

static inline void sk_finish_summary(const SkWorld *world, int index, SkRelation relation,
                                     const SkKnownSummary *summary) {
    SkBlock *block = &world->blocks[index];
    SkKnownSummaryRows *rows = &block->knows[relation];
    sk_store(rows->count, __builtin_convertvector(summary->count, SkFloats));
    sk_store(rows->nearest.x, summary->x);
    sk_store(rows->nearest.y, summary->y);
    sk_store_ints(rows->nearest.id, summary->id);
    sk_store_ints(rows->nearest.detail, summary->slot);
    SkRow nearest2;
    sk_store(nearest2, summary->distance2);
    uint32_t lanes = sk_nonzero(sk_load_ints(rows->remembered)) & world->lanes[index].alive;
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        sk_add_memory(world, sk_lane_body(block, lane), relation, nearest2[lane]);
    }
}
