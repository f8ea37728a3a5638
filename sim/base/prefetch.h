// Prefetching, for loops over more agents than the processor's cache holds.
#pragma once

#include <stddef.h>

// Always inlined, as a compiler may drop a call that does nothing but prefetch.
static inline __attribute__((always_inline)) void sk_prefetch(const void *memory, size_t size) {
    const size_t cache_line = 64;
#pragma GCC unroll 16
    for (size_t offset = 0; offset < size; offset += cache_line) {
        __builtin_prefetch((const char *)memory + offset);
    }
}
