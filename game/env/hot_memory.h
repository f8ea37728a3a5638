// The memory that a step of one game reads. A batch's games don't all fit the processor's cache, so
// each is prefetched while the one before it plays.
#pragma once

#include "game/loop/game.h"
#include "sim/base/prefetch.h"

enum {
    SK_HOT_PIECE_BYTES = 192
};

typedef struct {
    struct {
        const char *start;
    } * pieces; // each of that size
    size_t count, capacity;
} SkHotMemory;

void sk_add_hot_memory(SkHotMemory *hot, const void *start, size_t size);
// False, with nothing added, for a game so large that it would push the one in play out of the
// cache.
bool sk_add_hot_game(SkHotMemory *hot, const SkGame *game);

// Prefetches the list itself.
static inline __attribute__((always_inline)) void sk_prefetch_hot_list(const SkHotMemory *hot) {
    sk_prefetch(hot->pieces, hot->count * sizeof *hot->pieces);
}

// Prefetches one of several equal parts. All at once would stall until most had come.
static inline __attribute__((always_inline)) void sk_prefetch_hot_part(const SkHotMemory *hot,
                                                                       int part, int parts) {
    const size_t share = hot->count / (size_t)parts + 1, first = share * (size_t)part;
    for (size_t piece = first; piece < first + share && piece < hot->count; piece++) {
        sk_prefetch(hot->pieces[piece].start, SK_HOT_PIECE_BYTES);
    }
}
