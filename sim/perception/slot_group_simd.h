// Fills slot groups from blocks, and measures between their agents. For *.simd.c files.
#pragma once

#include "sim/base/math/wide_simd.h"
#include "sim/perception/perception_scratch.h"

SK_INLINE void sk_pack_block(const SkBlock *block, SkSlotGroup *group, size_t first) {
    sk_store(group->x + first, sk_load(block->now.x));
    sk_store(group->y + first, sk_load(block->now.y));
    sk_store(group->facing_x + first, sk_load(block->now.facing_x));
    sk_store(group->facing_y + first, sk_load(block->now.facing_y));
    sk_store(group->view2 + first, sk_load(block->derived.view2));
    sk_store(group->cone + first, sk_load(block->derived.cone));
    sk_store(group->hearing2 + first, sk_load(block->derived.hearing2));
    sk_store(group->comm2 + first, sk_load(block->derived.comm2));
    sk_store(group->contact_range + first, sk_load(block->derived.contact_range));
    sk_store_ints(group->agent + first, sk_load_ints(block->derived.agent));
    sk_store_ints(group->cell_x + first, sk_load_ints(block->cell_x));
    sk_store_ints(group->cell_y + first, sk_load_ints(block->cell_y));
}

SK_INLINE void sk_pack_group(const SkWorld *world, SkSlotGroup *group) {
    uint32_t alive = 0, fired = 0;
    for (int part = 0; part < group->block_count; part++) {
        const SkLaneBits lanes = world->lanes[group->first_block + part];
        if (lanes.alive) {
            alive |= (uint32_t)lanes.alive << part * SK_BLOCK;
            fired |= (uint32_t)(lanes.fired & lanes.alive) << part * SK_BLOCK;
            sk_pack_block(&world->blocks[group->first_block + part], group,
                          (size_t)part * SK_BLOCK);
        }
    }
    group->alive = alive;
    group->fired = fired;
}

SK_INLINE void sk_write_sight_codes(SkSlotGroup *group) {
    SK_EACH(lane, SK_SLOTS_PER_WORD) {
        group->sight_code[lane] = (uint16_t)sk_sight_code(group->cell_x[lane], group->cell_y[lane]);
    }
}

// From a vector of a group's agents to one agent of another.
SK_INLINE SkWideFloats sk_distances2_to_slot(const SkSlotGroup *group, unsigned first,
                                             const SkSlotGroup *other, size_t bit) {
    const SkWideFloats x = sk_load_wide(group->x + first) - other->x[bit];
    const SkWideFloats y = sk_load_wide(group->y + first) - other->y[bit];
    return x * x + y * y;
}

// In each lane of a vector of a group's agents, the bit of that lane's own slot.
SK_INLINE SkWideWords sk_own_bits(unsigned first) {
    return sk_load_wide_words((const uint32_t *)SK_ONE_BIT + first);
}

// As SK_EACH_WIDE(), over only the vectors that a group's blocks fill.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define SK_EACH_USED_WIDE(first, group)                                                            \
    for (unsigned first = 0; (first) < (unsigned)(group)->block_count * SK_BLOCK;                  \
         (first) += SK_WIDE_LANES)
// NOLINTEND(bugprone-macro-parentheses)
