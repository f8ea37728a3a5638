// Reading and building the sparse per-agent sets of slots. For perception.simd.c.
#pragma once

#include "sim/perception/broad_phase.h"

// A block's words in a set. A small game has one for every block.
typedef struct {
    SkSetWord *first, *end;
} SkSetWordRange;

SK_INLINE SkSetWordRange sk_words_of(bool large, const SkSparseSets *sets, int block) {
    SkSetWord *first = sets->words + (large ? sets->starts[block] : block);
    return (SkSetWordRange){first, large ? sets->words + sets->starts[block + 1] : first + 1};
}

SK_INLINE int sk_word_number(bool large, const SkSetWord *word) {
    return large ? (int)((unsigned)word->first_slot / SK_SLOTS_PER_WORD) : 0;
}

// Makes room for one more block's words, and returns where they go.
SK_INLINE SkSetWord *sk_open_set(const SkWorld *world, bool large, SkSparseSets *sets, int block) {
    const size_t needed = (size_t)sets->starts[block] + (size_t)world->model->block_count;
    if (large && needed > sets->capacity) {
        sets->words = sk_reserve(sets->words, &sets->capacity, needed, sizeof(SkSetWord));
    }
    return sets->words + (large ? sets->starts[block] : block);
}

// Returns where the next goes. A large game keeps no empty word.
SK_INLINE SkSetWord *sk_put_word(bool large, SkSetWord *word, int number, SkInts bits) {
    sk_store_ints(word->bits, bits);
    if (large) {
        word->first_slot = number * SK_SLOTS_PER_WORD;
    }
    return word + (large && sk_any(bits));
}

SK_INLINE void sk_close_set(bool large, SkSparseSets *sets, int block, const SkSetWord *end) {
    if (large) {
        sets->starts[block + 1] = (int32_t)(end - sets->words);
    }
}

SK_INLINE void sk_leave_set_empty(bool large, SkSparseSets *sets, int block) {
    if (large) {
        sets->starts[block + 1] = sets->starts[block];
    }
}
