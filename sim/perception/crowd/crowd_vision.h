// Vision in a crowd: one observer against a whole slot group at once. Neighbours face many ways and
// see unequally far, so each is tested only against the groups that its own cone may meet. Each
// test runs down one list of such pairs, so that no branch depends on a position.
#pragma once

#include "sim/base/prefetch.h"
#include "sim/perception/crowd/broad_phase.h"

_Static_assert(SK_WINDOW_BITS == 32 * SK_BITMAP_WORDS, "sk_test_bitmap() takes a whole window");

// The living lanes whose cones may meet a box.
SK_INLINE uint32_t sk_lanes_facing(const SkSlotGroup *group, SkBox box) {
    uint32_t lanes = 0;
    SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
        const SkWideFloats x = sk_load_wide(group->x + first), y = sk_load_wide(group->y + first);
        const SkWideFloats facing_x = sk_load_wide(group->facing_x + first),
                           facing_y = sk_load_wide(group->facing_y + first);
        const SkWideFloats ahead =
            sk_wide_maxes((box.low_x - x) * facing_x, (box.high_x - x) * facing_x) +
            sk_wide_maxes((box.low_y - y) * facing_y, (box.high_y - y) * facing_y);
        const SkWideFloats distance2 = sk_distances2_to_box(group, first, box),
                           cone = sk_load_wide(group->cone + first);
        lanes |=
            sk_wide_bits(sk_wide_at_most(distance2, sk_load_wide(group->view2 + first)) &
                         (sk_wide_at_most(distance2 * cone, ahead * sk_wide_magnitudes(ahead)) |
                          sk_wide_below(cone, sk_splat_wide(0))))
            << first;
    }
    return lanes & group->alive;
}

// The targets within one agent's cone, which is that of sk_sees(), and within a squared distance.
SK_INLINE uint32_t sk_slots_in_cone(const SkSlotGroup *group, size_t lane,
                                    const SkSlotGroup *targets, float range2) {
    uint32_t bits = 0;
    SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
        const SkWideFloats x = sk_load_wide(targets->x + first) - group->x[lane];
        const SkWideFloats y = sk_load_wide(targets->y + first) - group->y[lane];
        const SkWideFloats distance2 = x * x + y * y;
        const SkWideFloats ahead = x * group->facing_x[lane] + y * group->facing_y[lane];
        bits |= sk_wide_bits(sk_wide_at_most(distance2, sk_splat_wide(range2)) &
                             sk_wide_at_most(distance2 * group->cone[lane],
                                             ahead * sk_wide_magnitudes(ahead)))
                << first;
    }
    return bits & targets->alive;
}

// Of targets beyond a window's range, those that no wall hides.
static uint32_t sk_see_beyond_window(SkSightCache *sight, SkCell from, const SkSlotGroup *targets,
                                     uint32_t slots) {
    uint32_t seen = 0;
    for (; slots; slots &= slots - 1) {
        const int bit = __builtin_ctz(slots);
        seen |=
            (uint32_t)sk_in_sight(sight, from, sk_cell(targets->cell_x[bit], targets->cell_y[bit]))
            << bit;
    }
    return seen;
}

// Of the slots in an agent's cone, those that no wall hides.
SK_INLINE uint32_t sk_unhidden(SkSightCache *sight, const SkSlotGroup *group, size_t lane,
                               const SkSlotGroup *targets, uint32_t slots) {
    const int x = group->cell_x[lane], y = group->cell_y[lane];
    uint32_t in_window = slots, beyond = 0;
    if (__builtin_expect(group->view2[lane] > SK_WINDOW_RANGE * SK_WINDOW_RANGE, 0)) {
        in_window &= sk_slots_in_cone(group, lane, targets, SK_WINDOW_RANGE * SK_WINDOW_RANGE);
        beyond = sk_see_beyond_window(sight, sk_cell(x, y), targets, slots & ~in_window);
    }
    return beyond |
           (in_window & ~sk_test_bitmap(sk_sight_window(sight, x, y)->hidden, targets->sight_code,
                                        (uint16_t)(SK_WINDOW_CENTRE - group->sight_code[lane]),
                                        in_window));
}

SK_INLINE void sk_prefetch_windows(const SkSightCache *sight, const SkSlotGroup *group,
                                   uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        const size_t lane = sk_lowest_bit(lanes);
        const int32_t place = sk_window_place(sight, group->cell_x[lane], group->cell_y[lane]);
        sk_prefetch(&sight->windows[place], sizeof(SkSightWindow));
        __builtin_prefetch(&sight->owners[place]);
    }
}

// Writes to `crowd->perceived` what a group's agents see of the groups in `crowd->near`.
SK_INLINE void sk_see_groups(const SkWorld *world, const SkSlotGroup *group,
                             const uint32_t *near_end) {
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    const SkSlotGroup *groups = crowd->groups;
    SkSightCache *sight = &world->terrain->sight;
    uint32_t *const seen = crowd->perceived, *const pairs = crowd->pairs;
    uint32_t *facing_end = pairs, *in_cone_end = pairs, lookers = 0;
    for (const uint32_t *near = crowd->near; near < near_end; near++) {
        const uint32_t lanes = sk_lanes_facing(group, groups[*near].box);
        facing_end = sk_list_bits(facing_end, *near * SK_SLOTS_PER_WORD, lanes);
        lookers |= lanes;
    }
    sk_prefetch_windows(sight, group, lookers);
    for (const uint32_t *next = pairs; next < facing_end; next++) {
        const uint32_t pair = *next, lane = pair % SK_SLOTS_PER_WORD;
        seen[pair] =
            sk_slots_in_cone(group, lane, &groups[pair / SK_SLOTS_PER_WORD], group->view2[lane]);
    }
    for (const uint32_t *next = pairs; next < facing_end; next++) {
        const uint32_t pair = *next;
        *in_cone_end = pair;
        in_cone_end += seen[pair] != 0;
    }
    for (const uint32_t *next = pairs; next < in_cone_end; next++) {
        const uint32_t pair = *next;
        seen[pair] = sk_unhidden(sight, group, pair % SK_SLOTS_PER_WORD,
                                 &groups[pair / SK_SLOTS_PER_WORD], seen[pair]);
    }
}
