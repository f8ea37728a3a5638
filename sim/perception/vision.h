// Lines of sight in a small game. They run between cells, and few agents enter a new cell in a
// tick, so they are kept from one tick to the next. For perception.simd.c.
#pragma once

#include "sim/perception/slot_group_simd.h"

// Marks the agents whose lines are out of date.
SK_INLINE void sk_note_new_cells(SkSmallGameScratch *small) {
    SK_EACH_USED_WIDE(first, &small->group) {
        const SkWideWords cells =
            sk_load_wide_words((const uint32_t *)small->group.cell_y + first) * SK_MAX_GRID_SIDE +
            sk_load_wide_words((const uint32_t *)small->group.cell_x + first);
        small->stale |= sk_wide_nonzero(cells ^ sk_load_wide_words(small->cells + first)) << first;
        sk_store_wide_words(small->cells + first, cells);
    }
}

// Of the agents beyond a slot's window, corrects the bits in `hidden` by casting rays.
static uint32_t sk_cast_far_rays(const SkSlotGroup *group, SkSightCache *sight, size_t slot,
                                 uint32_t others, uint32_t hidden) {
    const SkCell from = sk_cell(group->cell_x[slot], group->cell_y[slot]);
    for (; others; others &= others - 1) {
        const size_t other = sk_lowest_bit(others);
        const SkCell to = sk_cell(group->cell_x[other], group->cell_y[other]);
        if (!sk_window_holds(to.x - from.x, to.y - from.y)) {
            hidden = (hidden & ~(1u << other)) | (uint32_t)!sk_far_in_sight(sight, from, to)
                                                     << other;
        }
    }
    return hidden;
}

// Works out the lines between each of `slots` and everyone else. Sight is symmetric.
SK_INLINE void sk_update_lines(SkSmallGameScratch *restrict small, SkSightCache *sight,
                               uint32_t slots) {
    SkSlotGroup *group = &small->group;
    sk_write_sight_codes(group);
    small->stale &= ~slots;
    for (; slots; slots &= slots - 1) {
        const size_t slot = sk_lowest_bit(slots);
        uint32_t hidden =
            sk_test_bitmap(sk_sight_window(sight, group->cell_x[slot], group->cell_y[slot])->hidden,
                           group->sight_code,
                           (uint16_t)(SK_WINDOW_CENTRE - group->sight_code[slot]), small->occupied);
        if (small->far_sighted) {
            hidden = sk_cast_far_rays(
                group, sight, slot,
                small->far_sighted >> slot & 1 ? small->occupied : small->far_sighted, hidden);
        }
        SK_EACH_USED_WIDE(first, group) {
            const SkWideWords rows =
                sk_wide_add_bits(sk_load_wide_words(small->hidden + first) & ~(1u << slot),
                                 sk_wide_mask(hidden >> first), 1u << slot);
            sk_store_wide_words(small->hidden + first,
                                sk_wide_choose_words(sk_wide_mask(1u << slot >> first),
                                                     hidden | (SkWideWords){0}, rows));
        }
    }
}
