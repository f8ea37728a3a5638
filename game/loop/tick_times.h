// A histogram of how long a squad took to decide, tick by tick. Databases store its packed form.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The first 32 bins are a nanosecond wide, and each doubling of time after them has 16 more.
enum {
    SK_TIME_BINS = 512
};

// The last bin takes all times from 33 s up.
int sk_time_bin(int64_t nanoseconds);
// The least time in a bin, in nanoseconds.
int64_t sk_time_bin_start(int bin);

// One game's bins that have ticks, each a little-endian 32-bit word: bin << 20 | ticks.
typedef struct {
    const unsigned char *bytes;
    size_t size; // 0 for a game that has none
} SkTickTimes;

typedef struct {
    int bin;
    uint32_t ticks;
} SkTimeBin;

// Writes up to 4 bytes for each bin into `room`.
SkTickTimes sk_pack_tick_times(const uint32_t ticks[SK_TIME_BINS], unsigned char *room);
size_t sk_tick_times_count(SkTickTimes times);
// Its `bin` is valid whatever the bytes are.
SkTimeBin sk_tick_times_at(SkTickTimes times, size_t index);
