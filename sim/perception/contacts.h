// Records the pairs of bodies that are within contact range. For *.simd.c files.
#pragma once

#include "sim/base/math/simd.h"
#include "sim/perception/perception_scratch.h"

// From each of a block's agents to one point.
typedef struct {
    SkFloats x, y, distance2;
} SkOffsets;

SK_INLINE SkOffsets sk_offsets_to(const SkBlock *block, float to_x, float to_y) {
    const SkFloats x = to_x - sk_load(block->now.x), y = to_y - sk_load(block->now.y);
    return (SkOffsets){x, y, x * x + y * y};
}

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

// The caller must mask out dead lanes, and the other body's own lane.
SK_INLINE SkInts sk_within_contact_range(const SkBlock *block, SkOffsets offsets,
                                         float other_range) {
    const SkFloats reach = sk_load(block->derived.contact_range) + other_range;
    return sk_below(offsets.distance2, reach * reach);
}

SK_INLINE void sk_reserve_contacts(SkWorld *world, size_t more) {
    const size_t needed = world->contact_count + more;
    if (needed > world->contact_capacity) {
        world->contacts =
            sk_reserve(world->contacts, &world->contact_capacity, needed, sizeof(SkContact));
    }
}

SK_INLINE void sk_add_contact(SkWorld *world, int index, int slot) {
    const SkBlock *block = &world->blocks[index];
    const SkBody other = sk_slot_body(world->blocks, slot);
    const SkInts slots = (SkInts){0, 1, 2, 3, 4, 5, 6, 7} + index * SK_BLOCK;
    const SkOffsets offsets = sk_offsets_to(block, SK_NOW(other, x), SK_NOW(other, y));
    const SkInts in_contact =
        sk_within_contact_range(block, offsets, SK_FIELD(other, derived.contact_range)) &
        sk_load_ints(block->alive) & ~sk_ints_equal(slots, sk_splat_int(slot));
    const SkFloats distance = sk_square_roots(offsets.distance2);
    const SkFloats inverse = 1 / sk_maxes(distance, sk_splat(SK_TINY));
    const SkFloats span = sk_load(block->stats.radius) + SK_STAT(other, radius);
    SkContact *contact = &world->contacts[world->contact_count++];
    contact->block = index;
    contact->other = other;
    contact->other_slot = (uint32_t)slot;
    sk_store_ints(contact->in_contact, in_contact);
    sk_store(contact->toward_x, offsets.x * inverse);
    sk_store(contact->toward_y, offsets.y * inverse);
    sk_store(contact->gap, distance - span);
    sk_store(contact->span, span);
    const uint32_t same_spot = sk_bits(in_contact & sk_below(offsets.distance2, sk_splat(1e-12f)));
    if (same_spot) {
        sk_break_ties(world, contact, same_spot);
    }
}
