// The broad phase: packs agents into slot groups, and finds the groups and slots near a group, by
// two levels of bounding boxes. Rounding never reverses an order, so a box's bounds are exact.
#pragma once

#include "sim/perception/slot_group_simd.h"

SK_INLINE uint32_t sk_first_slot(const SkSlotGroup *group) {
    return (uint32_t)group->first_block * SK_BLOCK;
}

// The least of a row's values in `lanes`, or infinity. A sign of -1 gives the greatest, negated.
SK_INLINE float sk_least_of(const float *row, uint32_t lanes, float sign) {
    SkWideFloats least = sk_splat_wide(INFINITY);
    SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
        least = sk_wide_choose(sk_wide_mask(lanes >> first),
                               sk_wide_mins(least, sk_load_wide(row + first) * sign), least);
    }
    return sk_wide_least(least);
}

SK_INLINE float sk_greatest_of(const float *row, uint32_t lanes) {
    return -sk_least_of(row, lanes, -1);
}

SK_INLINE void sk_bound_group(SkSlotGroup *group) {
    const uint32_t alive = group->alive;
    group->least_comm2 = sk_least_of(group->comm2, alive, 1);
    group->box = (SkBox){sk_least_of(group->x, alive, 1), sk_least_of(group->y, alive, 1),
                         sk_greatest_of(group->x, alive), sk_greatest_of(group->y, alive)};
}

static inline void sk_set_box(SkBoxRows *boxes, int index, SkBox box) {
    SkBoxRows *rows = &boxes[index / SK_BLOCK];
    rows->low_x[index % SK_BLOCK] = box.low_x;
    rows->low_y[index % SK_BLOCK] = box.low_y;
    rows->high_x[index % SK_BLOCK] = box.high_x;
    rows->high_y[index % SK_BLOCK] = box.high_y;
}

// Copies the blocks' current state into the slot groups, and bounds those.
static inline void sk_pack_groups(const SkWorld *world) {
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    const int count = world->model->group_count;
    for (int number = 0; number < count; number++) {
        sk_pack_group(world, &crowd->groups[number]);
        sk_write_sight_codes(&crowd->groups[number]);
        sk_bound_group(&crowd->groups[number]);
        sk_set_box(crowd->group_boxes, number, crowd->groups[number].box);
    }
    const SkFloats far = sk_splat(INFINITY);
    for (int index = 0; index * SK_BLOCK < count; index++) {
        const SkBoxRows *rows = &crowd->group_boxes[index];
        const SkInts used = sk_mask(sk_lanes_between(index * SK_BLOCK, 0, count));
        sk_set_box(crowd->outer_boxes, index,
                   (SkBox){sk_min_lane(sk_choose(used, sk_load(rows->low_x), far))[0],
                           sk_min_lane(sk_choose(used, sk_load(rows->low_y), far))[0],
                           -sk_min_lane(sk_choose(used, -sk_load(rows->high_x), far))[0],
                           -sk_min_lane(sk_choose(used, -sk_load(rows->high_y), far))[0]});
    }
}

// From a vector of a group's agents to a box: no more than to any point in it.
SK_INLINE SkWideFloats sk_distances2_to_box(const SkSlotGroup *group, unsigned first, SkBox box) {
    SkWideFloats x = sk_load_wide(group->x + first), y = sk_load_wide(group->y + first);
    x -= sk_wide_mins(sk_wide_maxes(x, sk_splat_wide(box.low_x)), sk_splat_wide(box.high_x));
    y -= sk_wide_mins(sk_wide_maxes(y, sk_splat_wide(box.low_y)), sk_splat_wide(box.high_y));
    return x * x + y * y;
}

SK_INLINE uint32_t sk_slots_in_range(const SkSlotGroup *group, SkBox box, float range2) {
    uint32_t bits = 0;
    SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
        bits |= sk_wide_bits(
                    sk_wide_at_most(sk_distances2_to_box(group, first, box), sk_splat_wide(range2)))
                << first;
    }
    return bits & group->alive;
}

SK_INLINE uint32_t sk_boxes_in_range(const SkBoxRows *boxes, SkBox box, float range2) {
    const SkFloats zero = sk_splat(0);
    const SkFloats x = sk_maxes(
        sk_maxes(sk_load(boxes->low_x) - box.high_x, box.low_x - sk_load(boxes->high_x)), zero);
    const SkFloats y = sk_maxes(
        sk_maxes(sk_load(boxes->low_y) - box.high_y, box.low_y - sk_load(boxes->high_y)), zero);
    return sk_bits(sk_at_most(x * x + y * y, sk_splat(range2)));
}

// Appends a squad's groups that are in range of a box to a list, and returns the list's end.
SK_INLINE uint32_t *sk_list_squad_groups(const SkCrowdScratch *crowd, const SkSquadLayout *squad,
                                         SkBox box, float range2, uint32_t *list) {
    const int first_row = (int)((unsigned)squad->first_group / SK_BLOCK);
    const int end_row = (int)((unsigned)(squad->end_group + SK_BLOCK - 1) / SK_BLOCK);
    for (int outer = first_row & -SK_BLOCK; outer < end_row; outer += SK_BLOCK) {
        uint32_t rows =
            sk_lanes_between(outer, first_row, end_row) &
            sk_boxes_in_range(&crowd->outer_boxes[(unsigned)outer / SK_BLOCK], box, range2);
        for (; rows; rows &= rows - 1) {
            const int row = outer + __builtin_ctz(rows);
            list = sk_list_bits(
                list, (uint32_t)row * SK_BLOCK,
                sk_boxes_in_range(&crowd->group_boxes[row], box, range2) &
                    sk_lanes_between(row * SK_BLOCK, squad->first_group, squad->end_group));
        }
    }
    return list;
}

// Lists in `crowd->near`, ascending, the groups in range of a box, of the squads that have a bit.
// Returns the list's end.
SK_INLINE const uint32_t *sk_list_groups(const SkWorld *world, uint32_t squads, SkBox box,
                                         float range2) {
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    uint32_t *end = crowd->near;
    for (; squads; squads &= squads - 1) {
        end = sk_list_squad_groups(crowd, &world->model->squads[__builtin_ctz(squads)], box, range2,
                                   end);
    }
    return end;
}

// Which range a pair of agents is tested against.
typedef enum {
    SK_OTHERS_RADIO,
    SK_OWN_HEARING,
    SK_CONTACT_RANGE
} SkPairRange;

// Writes for each of a group's agents those of another's `slots` that are in range.
SK_INLINE void sk_test_pairs(const SkSlotGroup *group, const SkSlotGroup *other, uint32_t slots,
                             SkPairRange range, uint32_t rows[SK_SLOTS_PER_WORD]) {
    SkWideWords sums[SK_SLOTS_PER_WORD / SK_WIDE_LANES] = {0};
    for (; slots; slots &= slots - 1) {
        const size_t bit = sk_lowest_bit(slots);
        SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
            const SkWideFloats distance2 = sk_distances2_to_slot(group, first, other, bit);
            const SkWideFloats touch =
                sk_load_wide(group->contact_range + first) + other->contact_range[bit];
            const SkWideMask in_range =
                range == SK_OTHERS_RADIO
                    ? sk_wide_at_most(distance2, sk_splat_wide(other->comm2[bit]))
                : range == SK_OWN_HEARING
                    ? sk_wide_at_most(distance2, sk_load_wide(group->hearing2 + first))
                    : sk_wide_below(distance2, touch * touch);
            SkWideWords *sum = &sums[first / SK_WIDE_LANES];
            *sum = sk_wide_add_bits(*sum, in_range, (uint32_t)SK_ONE_BIT[bit]);
        }
    }
    SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
        sk_store_wide_words(rows + first,
                            sk_wide_choose_words(sk_wide_mask(group->alive >> first),
                                                 sums[first / SK_WIDE_LANES], (SkWideWords){0}));
    }
}
