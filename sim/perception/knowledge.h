// The data types of agents' knowledge: who is perceived in this tick, and who is remembered.
#pragma once

#include "sim/world/block.h"

// An agent remembers at most this many enemies, and as many allies: the ones that it lost last.
enum {
    SK_REMEMBERED = 16,
    SK_SLOTS_PER_WORD = 32,
    SK_BLOCKS_PER_WORD = SK_SLOTS_PER_WORD / SK_BLOCK
};

#define SK_AS_FIELD(name) float name;
typedef struct {
    SK_VISIBLE_FIELDS(SK_AS_FIELD)
} SkVisibleState;
#undef SK_AS_FIELD

// Each entry is an agent as it was when last known.
typedef struct {
    int32_t tick[SK_REMEMBERED], agent[SK_REMEMBERED];
    float x[SK_REMEMBERED], y[SK_REMEMBERED];
    SkVisibleState looks[SK_REMEMBERED];
    int32_t weapon_ready[SK_REMEMBERED];
    float carrying[SK_REMEMBERED];
} SkMemory;

// A thing's `id` is its number in the scenario. Its `detail` is its slot if it is perceived now; if
// it is only remembered, `detail` is this code for its memory entry.
static inline int32_t sk_memory_detail(SkRelation relation, int entry) {
    return ~((int32_t)relation * SK_REMEMBERED + entry);
}

// For each of a block's agents, a bit for each of 32 slots.
typedef struct {
    SkIntRow bits;
    int32_t first_slot;
} SkSetWord;

// A sparse set of slots for every agent: for each block a run of words, ascending.
typedef struct {
    SkSetWord *words;
    size_t capacity;
    int32_t *starts; // by block, and one more
} SkSparseSets;

static inline SkVisibleState sk_visible_state(const SkVisibleRows *rows) {
#define SK_READ_VISIBLE(name) rows->name[0],
    return (SkVisibleState){SK_VISIBLE_FIELDS(SK_READ_VISIBLE)};
#undef SK_READ_VISIBLE
}
