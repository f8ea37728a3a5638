// The broad phase: finds the agents near a block's, by bounding boxes. For *.simd.c files. The
// functions that take `large` are compiled twice. In a small game all slots fit one 32-bit word and
// everyone is a candidate, so the loops over words vanish.
#pragma once

#include "sim/base/math/simd.h"
#include "sim/base/prefetch.h"
#include "sim/perception/perception_scratch.h"

#define SK_INLINE static inline __attribute__((always_inline))

enum {
    SK_WORDS_WITHOUT_BOXES = 2, // up to here, a scan beats box tests
    SK_CROWD_WORDS = 5          // a block that deals with this many slot groups stands in a crowd
};

// From each of a block's agents to one point.
typedef struct {
    SkFloats x, y, distance2;
} SkOffsets;

SK_INLINE SkOffsets sk_offsets_to(const SkBlock *block, const SkSlotGroup *slot_group, size_t bit) {
    const SkFloats x = slot_group->x[bit] - sk_load(block->now.x);
    const SkFloats y = slot_group->y[bit] - sk_load(block->now.y);
    return (SkOffsets){x, y, x * x + y * y};
}

// From each of a block's agents to a box: no more than to any point in it.
SK_INLINE SkFloats sk_distances2_to_box(const SkBlock *block, SkBox box) {
    SkFloats x = sk_load(block->now.x), y = sk_load(block->now.y);
    x -= sk_mins(sk_maxes(x, sk_splat(box.low_x)), sk_splat(box.high_x));
    y -= sk_mins(sk_maxes(y, sk_splat(box.low_y)), sk_splat(box.high_y));
    return x * x + y * y;
}

SK_INLINE int sk_word_of(bool large, int block) {
    return large ? (int)((unsigned)block / SK_BLOCKS_PER_WORD) : 0;
}

// Where a block's lanes begin in its word.
SK_INLINE unsigned sk_first_bit(int block) {
    return (unsigned)block % SK_BLOCKS_PER_WORD * SK_BLOCK;
}

// In each of a block's lanes, the bit of that lane's own slot.
SK_INLINE SkInts sk_own_bits(int block) {
    return sk_load_ints(SK_ONE_BIT + sk_first_bit(block));
}

// The greatest value among a block's living agents.
SK_INLINE float sk_greatest(const SkBlock *block, const float *row) {
    return -sk_min_lane(
        sk_choose(sk_load_ints(block->alive), -sk_load(row), sk_splat(INFINITY)))[0];
}

SK_INLINE void sk_copy_block_to_group(bool large, const SkBlock *restrict block,
                                      SkSlotGroup *restrict slot_group, size_t first,
                                      const SkSightCache *restrict sight) {
    sk_store(slot_group->x + first, sk_load(block->now.x));
    sk_store(slot_group->y + first, sk_load(block->now.y));
    sk_store(slot_group->contact_range + first, sk_load(block->derived.contact_range));
    sk_store(slot_group->comm2 + first, sk_load(block->derived.comm2));
    sk_store_ints(slot_group->agent + first, sk_load_ints(block->derived.agent));
    SK_EACH(lane, SK_BLOCK) {
        const int x = block->cell_x[lane], y = block->cell_y[lane];
        const size_t bit = first + (size_t)lane;
        if (large) {
            slot_group->sight_code[bit] = sk_sight_code(x, y);
        }
        slot_group->place[bit] = sk_window_place(sight, x, y);
        slot_group->owner[bit] = sk_window_owner(x, y);
        slot_group->origin[bit] = sk_window_origin(sight, x, y);
        slot_group->skew[bit] = sk_sight_skew(x);
    }
}

// Copies the blocks' current state into the slot groups.
SK_INLINE void sk_update_slot_groups(const SkWorld *world, bool large) {
    SkPerceptionScratch *scratch = world->scratch;
    const int count = world->model->block_count,
              words = large ? world->model->everyone.end_word : 1;
    scratch->anyone_fired = false;
    for (int word = 0, index = 0; word < words; word++) {
        SkSlotGroup *slot_group = &scratch->slot_groups[word];
        uint32_t alive = 0, fired = 0;
        for (unsigned first = 0; index < count && first < SK_SLOTS_PER_WORD;
             index++, first += SK_BLOCK) {
            const SkLaneBits lanes = world->lanes[index];
            if (lanes.alive) {
                alive |= (uint32_t)lanes.alive << first;
                fired |= (uint32_t)lanes.fired << first;
                sk_copy_block_to_group(large, &world->blocks[index], slot_group, first,
                                       &world->terrain->sight);
            }
        }
        slot_group->alive = alive;
        slot_group->fired = fired;
        scratch->anyone_fired |= fired != 0;
    }
}

static inline SkBox sk_box_around(SkFloats low_x, SkFloats low_y, SkFloats high_x,
                                  SkFloats high_y) {
    return (SkBox){sk_min_lane(low_x)[0], sk_min_lane(low_y)[0], -sk_min_lane(-high_x)[0],
                   -sk_min_lane(-high_y)[0]};
}

static inline void sk_set_box(SkBoxRows *boxes, int index, SkBox box) {
    SkBoxRows *rows = &boxes[index / SK_BLOCK];
    rows->low_x[index % SK_BLOCK] = box.low_x;
    rows->low_y[index % SK_BLOCK] = box.low_y;
    rows->high_x[index % SK_BLOCK] = box.high_x;
    rows->high_y[index % SK_BLOCK] = box.high_y;
}

static inline void sk_update_boxes(const SkWorld *world) {
    const SkPerceptionScratch *scratch = world->scratch;
    const SkFloats far = sk_splat(INFINITY);
    const int count = world->model->block_count, words = world->model->everyone.end_word;
    for (int word = 0, index = 0; word < words; word++) {
        SkBox all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
        for (; index < count && sk_word_of(true, index) == word; index++) {
            const SkBlock *block = &world->blocks[index];
            if (!world->lanes[index].alive) {
                continue;
            }
            const SkInts alive = sk_load_ints(block->alive);
            const SkFloats x = sk_load(block->now.x), y = sk_load(block->now.y);
            const SkBox box = sk_box_around(sk_choose(alive, x, far), sk_choose(alive, y, far),
                                            sk_choose(alive, x, -far), sk_choose(alive, y, -far));
            scratch->boxes[index] = box;
            all = (SkBox){sk_min(all.low_x, box.low_x), sk_min(all.low_y, box.low_y),
                          sk_max(all.high_x, box.high_x), sk_max(all.high_y, box.high_y)};
        }
        scratch->slot_groups[word].box = all;
        sk_set_box(scratch->slot_group_boxes, word, all);
    }
    for (int index = 0; index * SK_BLOCK < words; index++) {
        const SkBoxRows *rows = &scratch->slot_group_boxes[index];
        const SkInts used = sk_mask(sk_lanes_between(index * SK_BLOCK, 0, words));
        sk_set_box(scratch->outer_boxes, index,
                   sk_box_around(sk_choose(used, sk_load(rows->low_x), far),
                                 sk_choose(used, sk_load(rows->low_y), far),
                                 sk_choose(used, sk_load(rows->high_x), -far),
                                 sk_choose(used, sk_load(rows->high_y), -far)));
    }
}

// A block's box, and a squared distance from it.
typedef struct {
    SkFloats low_x, low_y, high_x, high_y, range2;
    bool whole_groups; // a group's slots are not tested one by one
} SkRangeQuery;

SK_INLINE uint32_t sk_boxes_in_range(const SkRangeQuery *reach, const SkBoxRows *boxes) {
    const SkFloats zero = sk_splat(0);
    const SkFloats x = sk_maxes(
        sk_maxes(sk_load(boxes->low_x) - reach->high_x, reach->low_x - sk_load(boxes->high_x)),
        zero);
    const SkFloats y = sk_maxes(
        sk_maxes(sk_load(boxes->low_y) - reach->high_y, reach->low_y - sk_load(boxes->high_y)),
        zero);
    return sk_bits(sk_at_most(x * x + y * y, reach->range2));
}

SK_INLINE uint32_t sk_slots_in_range(const SkRangeQuery *reach, const SkSlotGroup *slot_group) {
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (int first = 0; first < SK_SLOTS_PER_WORD; first += SK_BLOCK) {
        SkFloats x = sk_load(slot_group->x + first), y = sk_load(slot_group->y + first);
        x -= sk_mins(sk_maxes(x, reach->low_x), reach->high_x);
        y -= sk_mins(sk_maxes(y, reach->low_y), reach->high_y);
        bits |= sk_bits(sk_at_most(x * x + y * y, reach->range2)) << first;
    }
    return bits;
}

SK_INLINE SkRangeQuery sk_range_query(SkBox box, float range2) {
    return (SkRangeQuery){sk_splat(box.low_x),  sk_splat(box.low_y),       sk_splat(box.high_x),
                          sk_splat(box.high_y), sk_splat(range2 * 1.001f), false};
}

// Appends one word's members that are in range to a list of `count`, and returns the new count.
SK_INLINE int sk_list_word(const SkPerceptionScratch *scratch, const SkRangeQuery *reach,
                           const uint32_t *members, int word, int count) {
    const SkSlotGroup *slot_group = &scratch->slot_groups[word];
    const uint32_t bits = members[word] & slot_group->alive &
                          (reach->whole_groups ? UINT32_MAX : sk_slots_in_range(reach, slot_group));
    scratch->near[count] = (SkSlotMask){word, bits};
    return count + (bits != 0);
}

// Lists in `scratch->near` the living members of a slot set that may be in range. Returns the
// list's length.
SK_INLINE int sk_list_in_range(const SkPerceptionScratch *scratch, SkSlotSet slot_set,
                               SkRangeQuery reach) {
    int count = 0;
    if (slot_set.end_word - slot_set.first_word <= SK_WORDS_WITHOUT_BOXES) {
        for (int word = slot_set.first_word; word < slot_set.end_word; word++) {
            count = sk_list_word(scratch, &reach, slot_set.members, word, count);
        }
        return count;
    }
    const int first_group = (int)((unsigned)slot_set.first_word / SK_BLOCK);
    const int end_group = (int)((unsigned)(slot_set.end_word + SK_BLOCK - 1) / SK_BLOCK);
    for (int outer = first_group & -SK_BLOCK; outer < end_group; outer += SK_BLOCK) {
        uint32_t groups = sk_lanes_between(outer, first_group, end_group);
        if (groups & (groups - 1)) {
            groups &= sk_boxes_in_range(&reach, &scratch->outer_boxes[(unsigned)outer / SK_BLOCK]);
        }
        for (; groups; groups &= groups - 1) {
            const int group = outer + __builtin_ctz(groups);
            uint32_t words =
                sk_boxes_in_range(&reach, &scratch->slot_group_boxes[group]) &
                sk_lanes_between(group * SK_BLOCK, slot_set.first_word, slot_set.end_word);
            for (; words; words &= words - 1) {
                count = sk_list_word(scratch, &reach, slot_set.members,
                                     group * SK_BLOCK + __builtin_ctz(words), count);
            }
        }
    }
    return count;
}

static inline int sk_list_candidates(const SkPerceptionScratch *scratch, int block,
                                     SkSlotSet slot_set, float range) {
    return sk_list_in_range(scratch, slot_set,
                            sk_range_query(scratch->boxes[block], range * range));
}

// The candidates for a block, word by word. They last until the next are found.
typedef struct {
    const SkSlotMask *list;
    uint32_t only;
    int count;
} SkCandidates;

SK_INLINE SkCandidates sk_find_candidates(const SkPerceptionScratch *scratch, bool large, int block,
                                          SkSlotSet slot_set, float range) {
    return large ? (SkCandidates){scratch->near, 0,
                                  sk_list_candidates(scratch, block, slot_set, range)}
                 : (SkCandidates){NULL, slot_set.members[0] & scratch->slot_groups[0].alive, 1};
}

SK_INLINE SkSlotMask sk_candidates_at(SkCandidates near, bool large, int index) {
    return large ? near.list[index] : (SkSlotMask){0, near.only};
}
