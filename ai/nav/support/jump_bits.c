#include "ai/nav/support/jump_bits.h"

#include "sim/base/memory.h"

void sk_stops_prepare(SkStops *stops, SkTables *tables, const SkBoard *board) {
    const int width = board->width, height = board->height, size = board->size;
    *stops = (SkStops){.lines = {{width + 1, 1, width},
                                 {size + height + 1, height, 1},
                                 {3 * size - width - 2, -1, -width},
                                 {4 * size - height - 2, -height, -1}}};
    SK_TABLE(tables, stops->bits, (size_t)size / 2 + 2 * sizeof(uint64_t));
}
