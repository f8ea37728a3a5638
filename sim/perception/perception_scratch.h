// Working memory for perception, collisions and slot sorting.
#pragma once

#include "sim/perception/crowd/crowd_scratch.h"
#include "sim/world/world.h"

#define SK_INLINE static inline __attribute__((always_inline))

// With more blocks a game is large: slots are sorted by position, and the broad phase uses boxes.
enum {
    SK_FEW_BLOCKS = SK_BLOCKS_PER_WORD
};

// A packed copy of what perception reads about a small game's slots. Blocks lie too far apart in
// memory for a loop that takes one agent after another.
typedef struct {
    _Alignas(64) float x[SK_SLOTS_PER_WORD], y[SK_SLOTS_PER_WORD];
    float contact_range[SK_SLOTS_PER_WORD], comm2[SK_SLOTS_PER_WORD];
    // Of the window around its cell; see line_of_sight.h.
    int32_t place[SK_SLOTS_PER_WORD], owner[SK_SLOTS_PER_WORD];
    int32_t origin[SK_SLOTS_PER_WORD], skew[SK_SLOTS_PER_WORD];
    int32_t slot[SK_SLOTS_PER_WORD], agent[SK_SLOTS_PER_WORD];
    uint32_t alive, fired; // as in SkLaneBits
} SkPackedSlots;

// Where an agent's bit is in a matrix of slots by observers, whose rows have SK_SLOTS_PER_WORD
// lanes.
typedef struct {
    uint32_t row;  // the index of its first word
    uint32_t mask; // 0 while perception runs, if the agent has just died
} SkAgentBit;

typedef struct SkPerceptionScratch {
    // In a small game. By block: whom each agent sees, and whose radio reaches it.
    SkPackedSlots packed;
    SkIntRow seen[SK_RELATION_COUNT][SK_FEW_BLOCKS], radio[SK_FEW_BLOCKS];

    bool is_large;
    SkCrowdScratch crowd;
    SkAgentBit *agent_bits; // by agent
    SkMaskRow *undone;      // by block
    uint8_t *stepped_back;  // likewise, a bit a lane
    uint64_t *keys;         // to sort by
    SkBlock *sort_buffer;
    int32_t *hashes; // in the order of agents
} SkPerceptionScratch;

SkPerceptionScratch *sk_perception_scratch_create(const SkModel *model, SkArena *arena);
void sk_perception_scratch_destroy(SkPerceptionScratch *scratch);
