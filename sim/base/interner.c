// A thread-safe interner of byte strings.
#include "sim/base/interner.h"

#include "sim/base/name_table.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

struct SkInterner {
    pthread_mutex_t lock;
    SkNames copies; // by Name
    SkArena arena;
};

typedef struct {
    char text[sizeof "0123456789abcdef"];
} Name;

static Name name_of(uint64_t key) {
    Name name;
    snprintf(name.text, sizeof name.text, "%" PRIx64, key);
    return name;
}

SkInterner *sk_interner_create(void) {
    SkInterner *interner = sk_alloc(1, sizeof *interner);
    pthread_mutex_init(&interner->lock, NULL);
    return interner;
}

void sk_interner_destroy(SkInterner *interner) {
    pthread_mutex_destroy(&interner->lock);
    sk_arena_free(&interner->arena);
    free(interner);
}

void *sk_intern_as(SkInterner *interner, uint64_t key, const void *bytes, size_t size) {
    pthread_mutex_lock(&interner->lock);
    const int index = sk_names_add(&interner->copies, name_of(key).text, &interner->arena);
    SkNamed *item = &interner->copies.items[index];
    if (!item->value) {
        item->value = SK_NEW(&interner->arena, char, size + 1);
        if (size) {
            memcpy(item->value, bytes, size);
        }
    }
    void *copy = item->value;
    pthread_mutex_unlock(&interner->lock);
    return copy;
}

void *sk_intern(SkInterner *interner, const void *bytes, size_t size) {
    return sk_intern_as(interner, XXH3_64bits(bytes, size), bytes, size);
}

void *sk_interned(SkInterner *interner, uint64_t key) {
    pthread_mutex_lock(&interner->lock);
    void *copy = sk_names_get(&interner->copies, name_of(key).text);
    pthread_mutex_unlock(&interner->lock);
    return copy;
}
