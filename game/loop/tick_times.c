// Bins, packs and unpacks the histogram of a squad's decision time per tick.
#include "game/loop/tick_times.h"

#include <endian.h>
#include <string.h>

enum {
    FINE_BITS = 4,
    BINS_A_DOUBLING = 1 << FINE_BITS,
    TICK_BITS = 20 // as no game is longer
};

int sk_time_bin(int64_t nanoseconds) {
    if (nanoseconds < BINS_A_DOUBLING) {
        return nanoseconds > 0 ? (int)nanoseconds : 0;
    }
    const int shift = 63 - __builtin_clzll((uint64_t)nanoseconds) - FINE_BITS;
    const int bin = shift * BINS_A_DOUBLING + (int)(nanoseconds >> shift);
    return bin < SK_TIME_BINS ? bin : SK_TIME_BINS - 1;
}

int64_t sk_time_bin_start(int bin) {
    return bin < BINS_A_DOUBLING
               ? bin
               : (int64_t)(BINS_A_DOUBLING + bin % BINS_A_DOUBLING) << (bin / BINS_A_DOUBLING - 1);
}

SkTickTimes sk_pack_tick_times(const uint32_t ticks[SK_TIME_BINS], unsigned char *room) {
    size_t size = 0;
    for (uint32_t bin = 0; bin < SK_TIME_BINS; bin++) {
        if (ticks[bin]) {
            const uint32_t word = htole32(bin << TICK_BITS | ticks[bin]);
            memcpy(room + size, &word, sizeof word);
            size += sizeof word;
        }
    }
    return (SkTickTimes){room, size};
}

size_t sk_tick_times_count(SkTickTimes times) {
    return times.size / sizeof(uint32_t);
}

SkTimeBin sk_tick_times_at(SkTickTimes times, size_t index) {
    uint32_t word;
    memcpy(&word, times.bytes + index * sizeof word, sizeof word);
    word = le32toh(word);
    return (SkTimeBin){(int)(word >> TICK_BITS) % SK_TIME_BINS, word % (1u << TICK_BITS)};
}
