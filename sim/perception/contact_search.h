// Finding the bodies that feel each other. For perception.simd.c.
#pragma once

#include "sim/perception/broad_phase.h"

// Bodies on one spot part in directions that differ from pair to pair.
static void sk_break_ties(const SkWorld *world, SkTouch *touch, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const uint32_t own = (uint32_t)(touch->block * SK_BLOCK + lane);
        const bool flipped = (own < touch->other_slot) != world->progress->mirrored;
        const SkVec2 way =
            sk_heading((float)((own + touch->other_slot) * 137 % 360 + 180 * flipped));
        touch->toward_x[lane] = way.x;
        touch->toward_y[lane] = way.y;
    }
}

// The dead feel nothing, but are not left out here, and nor is the other itself.
SK_INLINE SkInts sk_within_feel(const SkBlock *block, const SkSlotGroup *slot_group, size_t bit) {
    const SkFloats reach = sk_load(block->derived.feel) + slot_group->feel[bit];
    return sk_below(sk_offsets_to(block, slot_group, bit).distance2, reach * reach);
}

SK_INLINE void sk_note_touch(SkWorld *world, int index, const SkSlotGroup *slot_group, size_t bit) {
    const SkBlock *block = &world->blocks[index];
    const int slot = slot_group->slot[bit];
    const SkBody other = sk_slot_body(world->blocks, slot);
    const SkInts slots = (SkInts){0, 1, 2, 3, 4, 5, 6, 7} + index * SK_BLOCK;
    const SkInts felt = sk_within_feel(block, slot_group, bit) & sk_load_ints(block->alive) &
                        ~sk_ints_equal(slots, sk_splat_int(slot));
    const SkOffsets offsets = sk_offsets_to(block, slot_group, bit);
    const SkFloats distance = sk_roots(offsets.distance2);
    const SkFloats inverse = 1 / sk_maxes(distance, sk_splat(SK_TINY));
    const SkFloats span = sk_load(block->stats.radius) + SK_STAT(other, radius);
    SkTouch *touch = &world->touches[world->touch_count++];
    touch->block = index;
    touch->other = other;
    touch->other_slot = (uint32_t)slot;
    sk_store_ints(touch->felt, felt);
    sk_store(touch->toward_x, offsets.x * inverse);
    sk_store(touch->toward_y, offsets.y * inverse);
    sk_store(touch->gap, distance - span);
    sk_store(touch->span, span);
    const uint32_t same_spot = sk_bits(felt & sk_below(offsets.distance2, sk_splat(1e-12f)));
    if (same_spot) {
        sk_break_ties(world, touch, same_spot);
    }
}

// Those of the candidates that one of the block's agents feels.
SK_INLINE uint32_t sk_felt_among(const SkWorld *world, bool large, int index, SkSome some) {
    const SkBlock *block = &world->blocks[index];
    const SkSlotGroup *slot_group = &world->scratch->slot_groups[some.word];
    SkInts felt = {0};
    for (; some.bits; some.bits &= some.bits - 1) {
        const size_t bit = sk_lowest_bit(some.bits);
        felt |= sk_within_feel(block, slot_group, bit) & SK_ONE_BIT[bit];
    }
    felt &= some.word == sk_word_of(large, index) ? ~sk_own_bits(index) : ~(SkInts){0};
    return sk_union(felt & sk_load_ints(block->alive));
}

// Bodies give way to one touch after another, so the order of touches matters. Slot order has
// red's first; a mirrored game takes blue's first. Neutrals stay last.
SK_INLINE SkSquad sk_squad_in_turn(const SkWorld *world, SkSquad turn) {
    return turn == SK_NEUTRAL ? turn : turn ^ world->progress->mirrored;
}

SK_INLINE void sk_find_touches_of(SkWorld *world, bool large, int index) {
    const SkModel *model = world->model;
    SkPerceptionScratch *scratch = world->scratch;
    const SkBlock *block = &world->blocks[index];
    const SkNear near = sk_find_near(scratch, large, index, model->everyone,
                                     sk_greatest(block, block->derived.feel) + model->longest_feel);
    int count = 0;
    for (int at = 0; at < near.count; at++) {
        SkSome some = sk_near_at(near, large, at);
        some.bits = sk_felt_among(world, large, index, some);
        scratch->near[count] = some;
        count += some.bits != 0;
    }
    if (!count) {
        return;
    }
    const size_t needed = world->touch_count + (size_t)count * SK_SLOTS_PER_WORD;
    if (needed > world->touch_capacity) {
        world->touches =
            sk_reserve(world->touches, &world->touch_capacity, needed, sizeof(SkTouch));
    }
    // Without both squads among them, slot order is the order of turns.
    const uint32_t *red = model->allies[SK_RED].members;
    const SkSome first = scratch->near[0], last = scratch->near[large ? count - 1 : 0];
    const bool mixed =
        world->progress->mirrored && first.bits & red[first.word] && last.bits & ~red[last.word];
    for (SkSquad turn = 0; turn < (mixed ? model->team_count : 1); turn++) {
        const uint32_t *members =
            (mixed ? model->allies[sk_squad_in_turn(world, turn)] : model->everyone).members;
        for (int at = 0; at < (large ? count : 1); at++) {
            const SkSome some = scratch->near[at];
            for (uint32_t bits = some.bits & members[some.word]; bits; bits &= bits - 1) {
                sk_note_touch(world, index, &scratch->slot_groups[some.word], sk_lowest_bit(bits));
            }
        }
    }
}

SK_INLINE void sk_find_touches(SkWorld *world, bool large) {
    world->touch_count = 0;
    for (SkSquad turn = 0; turn < world->model->team_count; turn++) {
        const SkSquadLayout *squad = &world->model->squads[sk_squad_in_turn(world, turn)];
        for (int index = squad->first_block; index < squad->end_block; index++) {
            if (world->lanes[index].alive) {
                sk_find_touches_of(world, large, index);
            }
        }
    }
}
