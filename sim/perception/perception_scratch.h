// Working memory for perception, collisions and slot sorting.
#pragma once

#include "sim/perception/crowd/crowd_scratch.h"
#include "sim/world/world.h"

#define SK_INLINE static inline __attribute__((always_inline))

// With more blocks a game is large: slots are sorted by position, and the broad phase uses boxes.
enum {
    SK_FEW_BLOCKS = SK_BLOCKS_PER_WORD
};

// The working memory of a small game. A row has a word for each slot, and that a bit for each slot.
typedef struct {
    SkSlotGroup group;
    // These three never change. Only `squad` has a slot's own bit.
    _Alignas(64) uint32_t squad[SK_SLOTS_PER_WORD];
    uint32_t tracked[SK_RELATION_COUNT][SK_SLOTS_PER_WORD];
    uint32_t touching[SK_SLOTS_PER_WORD], seen[SK_SLOTS_PER_WORD];
    uint32_t radio[SK_SLOTS_PER_WORD]; // whose radio reaches it
    float distances2[SK_SLOTS_PER_WORD][SK_SLOTS_PER_WORD];
    // Those behind a wall. A pair is out of date if either has a bit in `stale`.
    uint32_t hidden[SK_SLOTS_PER_WORD];
    uint32_t cells[SK_SLOTS_PER_WORD]; // a code for each one's cell, as last seen
    uint64_t doors;                    // those that were open for `hidden`
    uint32_t stale;
    uint32_t occupied, far_sighted; // the slots of agents, and of those who see beyond a window
} SkSmallGameScratch;

// Where an agent's bit is in a matrix of slots by observers, whose rows have SK_SLOTS_PER_WORD
// lanes.
typedef struct {
    uint32_t row;  // the index of its first word
    uint32_t mask; // 0 while perception runs, if the agent has just died
} SkAgentBit;

typedef struct SkPerceptionScratch {
    SkSmallGameScratch small;
    bool is_large;
    SkCrowdScratch crowd;
    SkAgentBit *agent_bits; // by agent
    SkMaskRow *undone;      // by block
    uint8_t *stepped_back;  // likewise, a bit a lane
    uint64_t *keys;         // to sort by
    SkBlock *sort_buffer;
    int32_t *hashes; // in the order of agents
} SkPerceptionScratch;

SkPerceptionScratch *sk_perception_scratch_create(const SkModel *model, const SkWorldDef *def,
                                                  SkArena *arena);
void sk_perception_scratch_destroy(SkPerceptionScratch *scratch);
