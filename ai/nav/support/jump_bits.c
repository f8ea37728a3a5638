#include "ai/nav/support/jump_bits.h"

#include "sim/base/memory.h"

void sk_jump_bits_prepare(SkJumpBits *stops, SkTables *tables, const SkSearchGrid *search_grid) {
    const int width = search_grid->width, height = search_grid->height, size = search_grid->size;
    *stops = (SkJumpBits){.lines = {{width + 1, 1, width},
                                    {size + height + 1, height, 1},
                                    {3 * size - width - 2, -1, -width},
                                    {4 * size - height - 2, -height, -1}}};
    SK_TABLE(tables, stops->bits, (size_t)size / 2 + 2 * sizeof(uint64_t));
}
