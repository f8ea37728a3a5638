// Lays out the bit arrays of jump point search.
#include "ai/nav/support/jump_bits.h"

#include "sim/base/memory.h"

void sk_jump_bits_prepare(SkJumpBits *jump_bits, SkTables *tables,
                          const SkSearchGrid *search_grid) {
    const int width = search_grid->width, height = search_grid->height, size = search_grid->size;
    *jump_bits = (SkJumpBits){.lines = {{width + 1, 1, width},
                                        {size + height + 1, height, 1},
                                        {3 * size - width - 2, -1, -width},
                                        {4 * size - height - 2, -height, -1}}};
    SK_TABLE(tables, jump_bits->bits, (size_t)size / 2 + 2 * sizeof(uint64_t));
}
