// Jump points and walls as a bit array for each straight direction, so that jump point search finds
// the next one in a few instructions.
#pragma once

#include "ai/nav/support/preprocessed.h"
#include "ai/nav/support/search_grid.h"

#include <string.h>

typedef struct {
    // A cell's bit for a direction is origin + x * per_x + y * per_y; the next cell's is one more.
    struct {
        int origin, per_x, per_y;
    } lines[SK_STRAIGHT_DIRECTIONS];
    uint8_t *bits;
} SkJumpBits;

// `jump_bits` lies within the root of `tables`. Nothing is marked yet.
void sk_jump_bits_prepare(SkJumpBits *jump_bits, SkTables *tables, const SkSearchGrid *search_grid);

static inline int sk_jump_bits_bit(const SkJumpBits *jump_bits, int direction, int x, int y) {
    return jump_bits->lines[direction].origin + x * jump_bits->lines[direction].per_x +
           y * jump_bits->lines[direction].per_y;
}

static inline void sk_jump_bits_mark(SkJumpBits *jump_bits, int direction, int x, int y) {
    const unsigned bit = (unsigned)sk_jump_bits_bit(jump_bits, direction, x, y);
    jump_bits->bits[bit / 8] |= (uint8_t)(1U << bit % 8);
}

static inline void sk_jump_bits_unmark(SkJumpBits *jump_bits, int direction, int x, int y) {
    const unsigned bit = (unsigned)sk_jump_bits_bit(jump_bits, direction, x, y);
    jump_bits->bits[bit / 8] &= (uint8_t) ~(1U << bit % 8);
}

// The steps from a cell to the next mark, which must exist.
static inline int sk_jump_bits_distance(const SkJumpBits *jump_bits, int cell_bit) {
    enum {
        BITS_PER_LOAD = 56
    };
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bytes are loaded as one word");
    for (int steps = 1;; steps += BITS_PER_LOAD) {
        const unsigned bit = (unsigned)(cell_bit + steps);
        uint64_t word = 0;
        memcpy(&word, jump_bits->bits + bit / 8, sizeof word);
        if (word >> bit % 8) {
            return steps + __builtin_ctzll(word >> bit % 8);
        }
    }
}
