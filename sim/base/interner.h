// An interner: keeps one copy of each distinct run of bytes, for any number of users and threads.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct SkInterner SkInterner;

SkInterner *sk_interner_create(void);
void sk_interner_destroy(SkInterner *interner);

// The shared copy is aligned as in an arena, has a NUL after it, lasts as long as the interner, and
// must not be changed.
void *sk_intern(SkInterner *interner, const void *bytes, size_t size);
// The same for bytes that `key` identifies, such as a hash of what they were made from.
void *sk_intern_as(SkInterner *interner, uint64_t key, const void *bytes, size_t size);
// NULL if nothing has that key.
void *sk_interned(SkInterner *interner, uint64_t key);
