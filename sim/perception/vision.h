// Whom a block's agents see. For perception.simd.c.
#pragma once

#include "sim/perception/broad_phase.h"

// A block's agents, as they look into the windows of others. Sight is symmetric, so one window,
// the other's, serves them all.
typedef struct {
    const SkBlock *block;
    SkSight *sight;
    ptrdiff_t bytes[SK_BLOCK];
    SkInts shifts;
} SkLookers;

SK_INLINE SkLookers sk_lookers(const SkWorld *world, int index) {
    const SkBlock *block = &world->blocks[index];
    SkLookers lookers;
    lookers.block = block;
    lookers.sight = &world->terrain->sight;
    SkIntRow shifts;
    SK_EACH(lane, SK_BLOCK) {
        lookers.bytes[lane] = sk_sight_byte(block->cell_x[lane], block->cell_y[lane]);
        shifts[lane] = 31 - SK_ORIGIN_BIT - sk_sight_skew(block->cell_x[lane]);
    }
    lookers.shifts = sk_load_ints(shifts);
    return lookers;
}

// The lanes with a wall between them and the other. Those beyond its window get any answer.
SK_INLINE SkInts sk_hidden_from(const SkLookers *lookers, const SkSlotGroup *slot_group,
                                size_t bit) {
    SkSight *sight = lookers->sight;
    if (__builtin_expect(sight->owners[slot_group->place[bit]] != slot_group->owner[bit], 0)) {
        sight->fill(sight, slot_group->owner[bit], slot_group->place[bit]);
    }
    const SkWords words =
        sk_words_at((const char *)sight->windows + slot_group->origin[bit], lookers->bytes);
    return (SkInts)(words << (SkWords)(lookers->shifts + slot_group->skew[bit])) >> 31;
}

// The cone is that of sk_sees().
SK_INLINE SkInts sk_in_cone(const SkBlock *block, SkOffsets offsets) {
    const SkFloats ahead =
        offsets.x * sk_load(block->now.facing_x) + offsets.y * sk_load(block->now.facing_y);
    return sk_at_most(offsets.distance2, sk_load(block->derived.view2)) &
           sk_at_most(offsets.distance2 * sk_load(block->derived.cone),
                      ahead * sk_magnitudes(ahead)) &
           sk_load_ints(block->alive);
}

// Puts right what windows can't tell.
static SkInts sk_see_far(const SkWorld *world, const SkBlock *block, SkSome some, SkInts seen) {
    const SkSlotGroup *slot_group = &world->scratch->slot_groups[some.word];
    for (; some.bits; some.bits &= some.bits - 1) {
        const size_t bit = sk_lowest_bit(some.bits);
        const SkOffsets offsets = sk_offsets_to(block, slot_group, bit);
        uint32_t far =
            sk_bits(sk_in_cone(block, offsets) &
                    sk_below(sk_splat(SK_WINDOW_RANGE * SK_WINDOW_RANGE), offsets.distance2));
        for (; far; far &= far - 1) {
            const int lane = __builtin_ctz(far);
            const SkInts only = sk_mask(1u << lane) & SK_ONE_BIT[bit];
            const bool open =
                sk_in_sight(&world->terrain->sight,
                            sk_body_cell(sk_slot_body(world->blocks, slot_group->slot[bit])),
                            sk_cell(block->cell_x[lane], block->cell_y[lane]));
            seen = open ? seen | only : seen & ~only;
        }
    }
    return seen;
}

// In each lane, a bit for each of the candidates that it sees.
SK_INLINE SkInts sk_see(const SkWorld *world, const SkLookers *lookers, SkSome some,
                        bool far_sighted) {
    const SkBlock *block = lookers->block;
    const SkSlotGroup *slot_group = &world->scratch->slot_groups[some.word];
    SkInts seen = {0};
    for (uint32_t bits = some.bits; bits; bits &= bits - 1) {
        const size_t bit = sk_lowest_bit(bits);
        const SkInts in_cone = sk_in_cone(block, sk_offsets_to(block, slot_group, bit));
        if (sk_bits(in_cone)) {
            seen |= in_cone & ~sk_hidden_from(lookers, slot_group, bit) & SK_ONE_BIT[bit];
        }
    }
    return far_sighted ? sk_see_far(world, block, some, seen) : seen;
}
