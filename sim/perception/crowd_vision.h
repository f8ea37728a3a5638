// Vision in a crowd: one observer against a whole slot group at once. Neighbours face many
// ways and see unequally far, so each is tested only against the groups that its own cone may meet.
// For perception.simd.c.
#pragma once

#include "sim/base/math/wide_simd.h"
#include "sim/perception/slot_sets.h"

_Static_assert(SK_WINDOW_BITS == 32 * SK_BITMAP_WORDS, "sk_test_bitmap() takes a whole window");

// The lanes whose cones may meet a box. Rounding never reverses an order, so the bounds are exact.
SK_INLINE uint32_t sk_lanes_facing(const SkBlock *block, SkBox box) {
    const SkFloats x = sk_load(block->now.x), y = sk_load(block->now.y);
    const SkFloats facing_x = sk_load(block->now.facing_x), facing_y = sk_load(block->now.facing_y);
    const SkFloats ahead = sk_maxes((box.low_x - x) * facing_x, (box.high_x - x) * facing_x) +
                           sk_maxes((box.low_y - y) * facing_y, (box.high_y - y) * facing_y);
    const SkFloats distance2 = sk_distances2_to_box(block, box),
                   cone = sk_load(block->derived.cone);
    return sk_bits(
        sk_at_most(distance2, sk_load(block->derived.view2)) &
        (sk_at_most(distance2 * cone, ahead * sk_magnitudes(ahead)) | sk_below(cone, sk_splat(0))));
}

// The slots within one body's cone, which is that of sk_sees(), and within a squared distance.
SK_INLINE uint32_t sk_slots_in_cone(SkBody body, const SkSlotGroup *slot_group, float range2) {
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (int first = 0; first < SK_SLOTS_PER_WORD; first += SK_WIDE_LANES) {
        const SkWideFloats x = sk_load_wide(slot_group->x + first) - SK_NOW(body, x);
        const SkWideFloats y = sk_load_wide(slot_group->y + first) - SK_NOW(body, y);
        const SkWideFloats distance2 = x * x + y * y;
        const SkWideFloats ahead = x * SK_NOW(body, facing_x) + y * SK_NOW(body, facing_y);
        bits |= (sk_wide_at_most(distance2, sk_splat_wide(range2)) &
                 sk_wide_at_most(distance2 * SK_FIELD(body, derived.cone),
                                 ahead * sk_wide_magnitudes(ahead)))
                << first;
    }
    return bits;
}

// Of targets beyond a window's range, those that no wall hides.
static uint32_t sk_see_beyond_window(const SkWorld *world, SkBody body, SkSlotMask slots) {
    uint32_t seen = 0;
    for (; slots.bits; slots.bits &= slots.bits - 1) {
        const int bit = __builtin_ctz(slots.bits);
        const SkBody other = sk_slot_body(world->blocks, slots.word * SK_SLOTS_PER_WORD + bit);
        seen |=
            (uint32_t)sk_in_sight(&world->terrain->sight, sk_body_cell(body), sk_body_cell(other))
            << bit;
    }
    return seen;
}

// Of the slots in a body's cone, those that no wall hides.
SK_INLINE uint32_t sk_unhidden(const SkWorld *world, SkBody body, SkSlotMask slots,
                               bool far_sighted) {
    const SkSlotGroup *slot_group = &world->scratch->slot_groups[slots.word];
    uint32_t in_window = slots.bits, beyond = 0;
    if (far_sighted) {
        in_window &= sk_slots_in_cone(body, slot_group, SK_WINDOW_RANGE * SK_WINDOW_RANGE);
        beyond =
            sk_see_beyond_window(world, body, (SkSlotMask){slots.word, slots.bits & ~in_window});
    }
    const int x = SK_FIELD(body, cell_x), y = SK_FIELD(body, cell_y);
    return beyond |
           (in_window & ~sk_test_bitmap(sk_sight_window(&world->terrain->sight, x, y)->hidden,
                                        slot_group->sight_code,
                                        SK_WINDOW_CENTRE - sk_sight_code(x, y), in_window));
}

// Writes a word for each of up to eight candidates, with the slots that each of the block's agents
// sees. The pairs of candidate and lane are the bits of one register, so no branch and no address
// depends on a position.
SK_INLINE void sk_see_groups(const SkWorld *world, int index, const SkSlotMask *near, int count,
                             bool far_sighted, SkSetWord *words) {
    const SkSlotGroup *slot_groups = world->scratch->slot_groups;
    SkBlock *block = &world->blocks[index];
    uint64_t facing = 0, in_cone = 0;
    for (int at = 0; at < count; at++) {
        sk_store_ints(words[at].bits, (SkInts){0});
        facing |= (uint64_t)(sk_lanes_facing(block, slot_groups[near[at].word].box) &
                             world->lanes[index].alive)
                  << at * SK_BLOCK;
    }
    for (; facing; facing &= facing - 1) {
        const unsigned pair = (unsigned)__builtin_ctzll(facing), at = pair / SK_BLOCK;
        const SkBody body = sk_lane_body(block, (int)(pair % SK_BLOCK));
        const uint32_t bits = near[at].bits & sk_slots_in_cone(body, &slot_groups[near[at].word],
                                                               SK_FIELD(body, derived.view2));
        words[at].bits[pair % SK_BLOCK] = (int32_t)bits;
        in_cone |= (uint64_t)(bits != 0) << pair;
    }
    for (; in_cone; in_cone &= in_cone - 1) {
        const unsigned pair = (unsigned)__builtin_ctzll(in_cone), at = pair / SK_BLOCK;
        int32_t *bits = &words[at].bits[pair % SK_BLOCK];
        *bits = (int32_t)sk_unhidden(world, sk_lane_body(block, (int)(pair % SK_BLOCK)),
                                     (SkSlotMask){near[at].word, (uint32_t)*bits}, far_sighted);
    }
}

// Writes a word for each of the candidates.
SK_INLINE void sk_see_crowd(const SkWorld *world, int index, SkCandidates near, bool far_sighted,
                            SkSetWord *words) {
    const SkBlock *block = &world->blocks[index];
    const SkSightCache *sight = &world->terrain->sight;
    for (int lane = 0; lane < SK_BLOCK; lane++) {
        const int32_t place = sk_window_place(sight, block->cell_x[lane], block->cell_y[lane]);
        sk_prefetch(&sight->windows[place], sizeof(SkSightWindow));
        __builtin_prefetch(&sight->owners[place]);
    }
    for (int at = 0; at < near.count; at += SK_LANES) {
        sk_see_groups(world, index, near.list + at,
                      near.count - at < SK_LANES ? near.count - at : SK_LANES, far_sighted,
                      words + at);
    }
}
