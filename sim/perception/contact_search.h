// The narrow phase: finds the pairs of bodies within contact range. For perception.simd.c.
#pragma once

#include "sim/perception/broad_phase.h"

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
SK_INLINE SkInts sk_within_contact_range(const SkBlock *block, const SkSlotGroup *slot_group,
                                         size_t bit) {
    const SkFloats reach = sk_load(block->derived.contact_range) + slot_group->contact_range[bit];
    return sk_below(sk_offsets_to(block, slot_group, bit).distance2, reach * reach);
}

SK_INLINE void sk_add_contact(SkWorld *world, int index, const SkSlotGroup *slot_group,
                              size_t bit) {
    const SkBlock *block = &world->blocks[index];
    const int slot = slot_group->slot[bit];
    const SkBody other = sk_slot_body(world->blocks, slot);
    const SkInts slots = (SkInts){0, 1, 2, 3, 4, 5, 6, 7} + index * SK_BLOCK;
    const SkInts in_contact = sk_within_contact_range(block, slot_group, bit) &
                              sk_load_ints(block->alive) &
                              ~sk_ints_equal(slots, sk_splat_int(slot));
    const SkOffsets offsets = sk_offsets_to(block, slot_group, bit);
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

// The candidates that are within contact range of one of the block's agents.
SK_INLINE uint32_t sk_contacts_among(const SkWorld *world, bool large, int index,
                                     SkSlotMask slots) {
    const SkBlock *block = &world->blocks[index];
    const SkSlotGroup *slot_group = &world->scratch->slot_groups[slots.word];
    SkInts in_contact = {0};
    for (; slots.bits; slots.bits &= slots.bits - 1) {
        const size_t bit = sk_lowest_bit(slots.bits);
        in_contact |= sk_within_contact_range(block, slot_group, bit) & SK_ONE_BIT[bit];
    }
    in_contact &= slots.word == sk_word_of(large, index) ? ~sk_own_bits(index) : ~(SkInts){0};
    return sk_union(in_contact & sk_load_ints(block->alive));
}

// Contacts are resolved one after another, so their order matters. Red's come first, or blue's in a
// mirrored game. Neutrals stay last.
SK_INLINE SkSquad sk_squad_in_turn(const SkWorld *world, SkSquad turn) {
    return turn == SK_NEUTRAL ? turn : turn ^ world->progress->mirrored;
}

SK_INLINE void sk_find_contacts_of(SkWorld *world, bool large, int index) {
    const SkModel *model = world->model;
    SkPerceptionScratch *scratch = world->scratch;
    const SkBlock *block = &world->blocks[index];
    const SkCandidates near = sk_find_candidates(scratch, large, index, model->everyone,
                                                 sk_greatest(block, block->derived.contact_range) +
                                                     model->longest_contact_range);
    int count = 0;
    for (int at = 0; at < near.count; at++) {
        SkSlotMask slots = sk_candidates_at(near, large, at);
        slots.bits = sk_contacts_among(world, large, index, slots);
        scratch->near[count] = slots;
        count += slots.bits != 0;
    }
    if (!count) {
        return;
    }
    const size_t needed = world->contact_count + (size_t)count * SK_SLOTS_PER_WORD;
    if (needed > world->contact_capacity) {
        world->contacts =
            sk_reserve(world->contacts, &world->contact_capacity, needed, sizeof(SkContact));
    }
    // Slot order is already right unless the game is mirrored and both squads are in contact.
    const uint32_t *red = model->allies[SK_RED].members;
    const SkSlotMask first = scratch->near[0], last = scratch->near[large ? count - 1 : 0];
    const bool mixed =
        world->progress->mirrored && first.bits & red[first.word] && last.bits & ~red[last.word];
    for (SkSquad turn = 0; turn < (mixed ? model->team_count : 1); turn++) {
        const uint32_t *members =
            (mixed ? model->allies[sk_squad_in_turn(world, turn)] : model->everyone).members;
        for (int at = 0; at < (large ? count : 1); at++) {
            const SkSlotMask slots = scratch->near[at];
            for (uint32_t bits = slots.bits & members[slots.word]; bits; bits &= bits - 1) {
                sk_add_contact(world, index, &scratch->slot_groups[slots.word],
                               sk_lowest_bit(bits));
            }
        }
    }
}

SK_INLINE void sk_find_contacts(SkWorld *world, bool large) {
    world->contact_count = 0;
    for (SkSquad turn = 0; turn < world->model->team_count; turn++) {
        const SkSquadLayout *squad = &world->model->squads[sk_squad_in_turn(world, turn)];
        for (int index = squad->first_block; index < squad->end_block; index++) {
            if (world->lanes[index].alive) {
                sk_find_contacts_of(world, large, index);
            }
        }
    }
}
