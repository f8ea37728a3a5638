// Vision in a small game: view cones and line of sight for a block of agents at once. For
// perception.simd.c.
#pragma once

#include "sim/perception/contacts.h"

// A block's agents, prepared for lookups in sight windows. Sight is symmetric, so the target's
// window serves them all.
typedef struct {
    const SkBlock *block;
    SkSightCache *sight;
    ptrdiff_t bytes[SK_BLOCK];
    SkInts shifts;
} SkObservers;

SK_INLINE SkObservers sk_observers(const SkWorld *world, int index) {
    const SkBlock *block = &world->blocks[index];
    SkObservers observers;
    observers.block = block;
    observers.sight = &world->terrain->sight;
    SkIntRow shifts;
    SK_EACH(lane, SK_BLOCK) {
        observers.bytes[lane] = sk_sight_byte(block->cell_x[lane], block->cell_y[lane]);
        shifts[lane] = 31 - SK_ORIGIN_BIT - sk_sight_skew(block->cell_x[lane]);
    }
    observers.shifts = sk_load_ints(shifts);
    return observers;
}

// The lanes with a wall between them and the target. Undefined for lanes outside its window.
SK_INLINE SkInts sk_hidden_from(const SkObservers *observers, const SkPackedSlots *packed,
                                size_t bit) {
    SkSightCache *sight = observers->sight;
    if (__builtin_expect(sight->owners[packed->place[bit]] != packed->owner[bit], 0)) {
        sight->fill(sight, packed->owner[bit], packed->place[bit]);
    }
    const SkWords words =
        sk_words_at((const char *)sight->windows + packed->origin[bit], observers->bytes);
    return (SkInts)(words << (SkWords)(observers->shifts + packed->skew[bit])) >> 31;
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

// Corrects the result for targets beyond a window's range, by casting rays.
static SkInts sk_see_far(const SkWorld *world, const SkBlock *block, uint32_t slots, SkInts seen) {
    const SkPackedSlots *packed = &world->scratch->packed;
    for (; slots; slots &= slots - 1) {
        const size_t bit = sk_lowest_bit(slots);
        const SkOffsets offsets = sk_offsets_to(block, packed->x[bit], packed->y[bit]);
        uint32_t far =
            sk_bits(sk_in_cone(block, offsets) &
                    sk_below(sk_splat(SK_WINDOW_RANGE * SK_WINDOW_RANGE), offsets.distance2));
        for (; far; far &= far - 1) {
            const int lane = __builtin_ctz(far);
            const SkInts only = sk_mask(1u << lane) & SK_ONE_BIT[bit];
            const bool open = sk_in_sight(&world->terrain->sight,
                                          sk_body_cell(sk_slot_body(world->blocks, (int)bit)),
                                          sk_cell(block->cell_x[lane], block->cell_y[lane]));
            seen = open ? seen | only : seen & ~only;
        }
    }
    return seen;
}

// In each lane, a bit for each of the candidates that it sees.
SK_INLINE SkInts sk_see(const SkWorld *world, const SkObservers *observers, uint32_t slots,
                        bool far_sighted) {
    const SkBlock *block = observers->block;
    const SkPackedSlots *packed = &world->scratch->packed;
    SkInts seen = {0};
    for (uint32_t bits = slots; bits; bits &= bits - 1) {
        const size_t bit = sk_lowest_bit(bits);
        const SkInts in_cone =
            sk_in_cone(block, sk_offsets_to(block, packed->x[bit], packed->y[bit]));
        if (sk_bits(in_cone)) {
            seen |= in_cone & ~sk_hidden_from(observers, packed, bit) & SK_ONE_BIT[bit];
        }
    }
    return far_sighted ? sk_see_far(world, block, slots, seen) : seen;
}
