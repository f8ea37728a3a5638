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

static inline void sk_remember(SkMemory *memory, int32_t *used, SkBody lost, int32_t tick) {
    int entry = __builtin_ctz(~(uint32_t)*used);
    if (entry == SK_REMEMBERED) {
        const SkFloats ticks[] = {
            __builtin_convertvector(sk_load_ints(memory->tick), SkFloats),
            __builtin_convertvector(sk_load_ints(memory->tick + SK_LANES), SkFloats)};
        entry = __builtin_ctz(
            sk_entries_with(memory->tick, (int32_t)sk_min_lane(sk_mins(ticks[0], ticks[1]))[0]));
    }
    *used |= 1 << entry;
    memory->tick[entry] = tick;
    memory->agent[entry] = sk_agent_of(lost);
    memory->x[entry] = SK_FIELD(lost, before.x);
    memory->y[entry] = SK_FIELD(lost, before.y);
    memory->looks[entry] = sk_visible_state(&lost->before);
    memory->weapon_ready[entry] = SK_FIELD(lost, weapon_ready_before);
    memory->carrying[entry] = SK_FIELD(lost, carrying_before);
}

// Removes from memory the agents that are perceived again.
static __attribute__((noinline)) void sk_note_found(const SkWorld *world, SkBlock *block,
                                                    SkRelation relation, int first_slot,
                                                    SkInts found) {
    int32_t *used = block->knows[relation].remembered;
    for (uint32_t lanes = sk_nonzero(found) & sk_nonzero(sk_load_ints(used)); lanes;
         lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const SkMemory *memory = sk_memory(world, block->derived.agent[lane], relation);
        for (uint32_t bits = (uint32_t)found[lane]; bits; bits &= bits - 1) {
            const SkBody other = sk_slot_body(world->blocks, first_slot + __builtin_ctz(bits));
            used[lane] &= ~(int32_t)sk_entries_with(memory->agent, sk_agent_of(other));
        }
    }
}

static __attribute__((noinline)) void sk_note_lost(const SkWorld *world, SkBlock *block,
                                                   SkRelation relation, int first_slot,
                                                   SkInts lost) {
    int32_t *used = block->knows[relation].remembered;
    for (uint32_t lanes = sk_nonzero(lost) & sk_nonzero(sk_load_ints(block->derived.memory_ticks));
         lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        SkMemory *memory = sk_memory(world, block->derived.agent[lane], relation);
        for (uint32_t bits = (uint32_t)lost[lane]; bits; bits &= bits - 1) {
            const SkBody other = sk_slot_body(world->blocks, first_slot + __builtin_ctz(bits));
            if (sk_alive(other)) {
                sk_remember(memory, &used[lane], other, world->progress->tick - 1);
            }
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
        for (int newly_dead = 0; newly_dead < world->newly_dead_count; newly_dead++) {
            rows->remembered[lane] &=
                ~(int32_t)sk_entries_with(memory->agent, world->newly_dead[newly_dead]);
        }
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
