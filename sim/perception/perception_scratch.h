// Working memory for perception, collisions and slot sorting.
#pragma once

#include "sim/world/world.h"

// With more blocks a game is large: slots are sorted by position, and the broad phase uses boxes.
enum {
    SK_FEW_BLOCKS = SK_BLOCKS_PER_WORD
};

typedef struct {
    float low_x, low_y, high_x, high_y;
} SkBox;

// A packed copy of what perception reads about 32 slots. Blocks lie too far apart in memory for a
// loop that takes one agent after another.
typedef struct {
    _Alignas(64) float x[SK_SLOTS_PER_WORD], y[SK_SLOTS_PER_WORD];
    float contact_range[SK_SLOTS_PER_WORD], comm2[SK_SLOTS_PER_WORD];
    // Of its cell, and the window around that; see line_of_sight.h.
    int32_t sight_code[SK_SLOTS_PER_WORD];
    int32_t place[SK_SLOTS_PER_WORD], owner[SK_SLOTS_PER_WORD];
    int32_t origin[SK_SLOTS_PER_WORD], skew[SK_SLOTS_PER_WORD];
    int32_t slot[SK_SLOTS_PER_WORD], agent[SK_SLOTS_PER_WORD];
    uint32_t alive, fired; // as in SkLaneBits
    SkBox box;             // around the living, in a large game
} SkSlotGroup;

// Eight boxes; an empty one has its low edges at infinity.
typedef struct {
    SkRow low_x, low_y, high_x, high_y;
} SkBoxRows;

// A subset of one slot group.
typedef struct {
    int32_t word;
    uint32_t bits;
} SkSlotMask;

typedef struct SkPerceptionScratch {
    bool is_large, anyone_fired;
    SkSlotGroup *slot_groups;    // by word
    SkBox *boxes;                // around each block's living agents
    SkBoxRows *slot_group_boxes; // around each slot group
    SkBoxRows *outer_boxes;      // around each eight slot groups
    SkSlotMask *near;
    SkSlotMask *found, *lost; // for each lane of a block, room for every word
    SkSparseSets seen[SK_RELATION_COUNT],
        spare[SK_RELATION_COUNT];           // `spare` becomes the next `known`
    SkSparseSets radio;                     // the allies whose radio reaches each agent
    uint32_t *reporters[SK_RELATION_COUNT]; // by word: those of one squad who see anyone
    // One block's set while it is built, and as it was a tick ago, by word; zero between uses.
    SkIntRow *gathered, *known_before;
    uint64_t *used_words;  // a bit for each
    bool *just_died;       // by agent, while perception runs
    SkMaskRow *undone;     // by block
    uint8_t *stepped_back; // likewise, a bit a lane
    uint64_t *keys;        // to sort by
    SkBlock *sort_buffer;
    int32_t *hashes; // in the order of agents
} SkPerceptionScratch;

SkPerceptionScratch *sk_perception_scratch_create(const SkModel *model, SkArena *arena);
void sk_perception_scratch_destroy(SkPerceptionScratch *scratch);
SkSparseSets sk_sets_create(const SkModel *model, SkArena *arena);
