// Records the pairs of bodies that are within contact range. For *.simd.c files.
#pragma once

#include "sim/base/math/simd.h"
#include "sim/perception/perception_scratch.h"

// Gives bodies on the same spot a direction to separate in, which differs from pair to pair.
static void sk_break_ties(const SkWorld *world, SkContact *contact, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const uint32_t own = (uint32_t)(contact->block * SK_BLOCK + lane);
        const bool flipped = (own < contact->other_slot) != world->progress->mirrored;
        const SkVec2 way =
            sk_heading((float)((own + contact->other_slot) * 137 % 360 + 180 * flipped));
        contact->toward_x[lane] = way.x;
        contact->toward_y[lane] = way.y;
    }
}

SK_INLINE void sk_add_contact(SkWorld *world, int index, int slot, SkInts in_contact) {
    const SkBlock *block = &world->blocks[index];
    const SkBody other = sk_slot_body(world->blocks, slot);
    const SkFloats x = SK_NOW(other, x) - sk_load(block->now.x),
                   y = SK_NOW(other, y) - sk_load(block->now.y);
    const SkFloats distance2 = x * x + y * y;
    const SkFloats distance = sk_square_roots(distance2);
    const SkFloats inverse = 1 / sk_maxes(distance, sk_splat(SK_TINY));
    const SkFloats span = sk_load(block->stats.radius) + SK_STAT(other, radius);
    SkContact *contact = &world->contacts[world->contact_count++];
    contact->block = index;
    contact->other = other;
    contact->other_slot = (uint32_t)slot;
    sk_store_ints(contact->in_contact, in_contact);
    sk_store(contact->toward_x, x * inverse);
    sk_store(contact->toward_y, y * inverse);
    sk_store(contact->gap, distance - span);
    sk_store(contact->span, span);
    const uint32_t same_spot = sk_bits(in_contact & sk_below(distance2, sk_splat(1e-12f)));
    if (same_spot) {
        sk_break_ties(world, contact, same_spot);
    }
}

// `touching` has for each of a block's agents a bit for each slot in contact range, from
// `first_slot` on. Adds the contacts with those that have a bit in `slots` too.
SK_INLINE void sk_add_contacts(SkWorld *world, int index, uint32_t first_slot, SkInts touching,
                               uint32_t slots) {
    const size_t needed = world->contact_count + SK_SLOTS_PER_WORD;
    if (needed > world->contact_capacity) {
        world->contacts =
            sk_reserve(world->contacts, &world->contact_capacity, needed, sizeof(SkContact));
    }
    for (; slots; slots &= slots - 1) {
        const size_t bit = sk_lowest_bit(slots);
        sk_add_contact(world, index, (int)(first_slot + bit),
                       sk_ints_equal(touching & SK_ONE_BIT[bit], sk_splat_int(SK_ONE_BIT[bit])));
    }
}
