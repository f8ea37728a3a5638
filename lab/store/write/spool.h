// A spool: bytes that are written once and then read once. They stay in memory while few, and go to
// a temporary file when many, so that no game is too big to log.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    // The file is made beside this path: /tmp is often memory, and small on clusters.
    const char *beside;
    unsigned char *bytes;
    size_t size, capacity, position; // of `bytes`
    FILE *file;
    int failure; // an errno value
} LabSpool;

void lab_spool_make_room(LabSpool *spool, size_t size);

// Room for the next `size` bytes, which the caller fills before any other call.
static inline void *lab_spool_add(LabSpool *spool, size_t size) {
    if (spool->size + size > spool->capacity) {
        lab_spool_make_room(spool, size);
    }
    spool->size += size;
    return spool->bytes + spool->size - size;
}

// Ends writing, and starts reading.
void lab_spool_rewind(LabSpool *spool);
// Up to `most` further items, valid until the next call. Returns their number, 0 at the end.
size_t lab_spool_take(LabSpool *spool, size_t item_size, size_t most, const void **items);
void lab_spool_free(LabSpool *spool);
