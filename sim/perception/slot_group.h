// Slot groups: packed copies of what perception reads about 32 consecutive slots. Blocks lie too
// far apart in memory for a loop that takes one agent after another. A small game is one group.
#pragma once

#include "sim/perception/knowledge.h"

typedef struct {
    float low_x, low_y, high_x, high_y;
} SkBox;

// In a large game its slots are of one squad. `box`, `least_comm2` and `reporters` are set only
// there.
typedef struct {
    _Alignas(64) float x[SK_SLOTS_PER_WORD], y[SK_SLOTS_PER_WORD];
    uint16_t sight_code[SK_SLOTS_PER_WORD]; // its low bits
    int32_t agent[SK_SLOTS_PER_WORD];
    uint32_t alive, fired; // as in SkLaneBits
    SkBox box;             // around the living
    float least_comm2;
    int32_t number, first_block, block_count;
    uint32_t reporters; // those who see an enemy
    _Alignas(64) float facing_x[SK_SLOTS_PER_WORD], facing_y[SK_SLOTS_PER_WORD];
    float view2[SK_SLOTS_PER_WORD], cone[SK_SLOTS_PER_WORD];
    float hearing2[SK_SLOTS_PER_WORD], comm2[SK_SLOTS_PER_WORD], contact_range[SK_SLOTS_PER_WORD];
    int32_t cell_x[SK_SLOTS_PER_WORD], cell_y[SK_SLOTS_PER_WORD];
} SkSlotGroup;
