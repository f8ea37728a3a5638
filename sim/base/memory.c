// Checked allocation, growing arrays, and arenas.
#include "sim/base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    // Chunks grow by a quarter from the one size to the other, as a command may hold thousands of
    // small arenas.
    FIRST_CHUNK_BYTES = 2 * 1024,
    CHUNK_BYTES = 32 * 1024,
    CACHE_LINE = 64,
    SMALL_ALIGNMENT = 16
};

typedef struct SkArenaChunk {
    struct SkArenaChunk *next;
    size_t used, size;
    unsigned char bytes[];
} Chunk;

void *sk_allocated(void *memory) {
    if (!memory) {
        fputs("skirmish: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *sk_alloc(size_t count, size_t size) {
    return sk_allocated(calloc(count ? count : 1, size ? size : 1));
}

void *sk_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity) {
        return items;
    }
    *capacity = needed > 2 * *capacity + 8 ? needed : 2 * *capacity + 8;
    return sk_allocated(reallocarray(items, *capacity, size));
}

static Chunk *add_chunk(Chunk **link, size_t size, bool zeroed) {
    Chunk *chunk =
        zeroed ? sk_alloc(1, sizeof(Chunk) + size) : sk_allocated(malloc(sizeof(Chunk) + size));
    *chunk = (Chunk){.next = *link, .size = size};
    *link = chunk;
    return chunk;
}

static void *take(SkArena *arena, size_t count, size_t size, bool zeroed) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) {
        return sk_allocated(NULL);
    }
    const size_t alignment = bytes >= CACHE_LINE ? CACHE_LINE : SMALL_ALIGNMENT;
    Chunk *chunk = arena->chunks;
    bool alone = bytes > CHUNK_BYTES / 4;
    if (alone || !chunk || chunk->used + bytes + alignment > chunk->size) {
        size_t room = chunk ? chunk->size + chunk->size / 4 : 0;
        room = room < FIRST_CHUNK_BYTES ? FIRST_CHUNK_BYTES
               : room < CHUNK_BYTES     ? room
                                        : CHUNK_BYTES;
        alone = bytes > room / 4;
        // A large block goes behind the open chunk, which keeps serving the small ones.
        chunk = alone ? add_chunk(chunk ? &chunk->next : &arena->chunks, bytes + alignment, zeroed)
                      : add_chunk(&arena->chunks, room, true);
    }
    chunk->used += -(uintptr_t)(chunk->bytes + chunk->used) & (alignment - 1);
    void *memory = chunk->bytes + chunk->used;
    chunk->used = alone ? chunk->size : chunk->used + bytes;
    return memory;
}

void *sk_arena_alloc(SkArena *arena, size_t count, size_t size) {
    return take(arena, count, size, true);
}

void *sk_arena_alloc_unset(SkArena *arena, size_t count, size_t size) {
    return take(arena, count, size, false);
}

void *sk_arena_copy(SkArena *arena, const void *items, size_t count, size_t size) {
    void *copy = sk_arena_alloc_unset(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *sk_arena_text(SkArena *arena, const char *text) {
    return sk_arena_copy(arena, text, strlen(text) + 1, 1);
}

void sk_arena_free(SkArena *arena) {
    // The arena may live inside one of its own chunks.
    Chunk *chunk = arena->chunks;
    arena->chunks = NULL;
    while (chunk) {
        Chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}
