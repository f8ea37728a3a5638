// Allocation. Running out of memory ends the process with status 1, so no result is NULL.
#pragma once

#include <skirmish/base.h>

#include <stdarg.h>

// Passes through the result of a library call that allocates.
void *sk_allocated(void *memory) __attribute__((returns_nonnull));
// Zeroed; release with free().
void *sk_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
// Makes room for `needed` items, at least doubling. Returns the array, which may have moved.
void *sk_reserve(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
// A new string; release with free().
char *sk_format(const char *format, ...) SK_PRINTF(1, 2) __attribute__((returns_nonnull));
char *sk_format_list(const char *format, va_list arguments) SK_PRINTF(1, 0)
    __attribute__((returns_nonnull));

// As sk_arena_alloc() but not zeroed, for a large cache of which little may get used.
void *sk_arena_alloc_unset(SkArena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull));
void *sk_arena_copy(SkArena *arena, const void *items, size_t count, size_t size);
char *sk_arena_text(SkArena *arena, const char *text);
char *sk_arena_format(SkArena *arena, const char *format, ...) SK_PRINTF(2, 3);
