// The string hash table: open addressing with linear probing.
#include "sim/base/name_table.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// FNV-1a, with the high bits folded down because the table reads the low ones.
static uint32_t hash_of(const SkNames *names, const char *name) {
    uint32_t hash = 2166136261u;
    for (const char *c = name; *c; c++) {
        const int byte = (unsigned char)*c;
        hash = (hash ^ (uint32_t)(names->case_sensitive ? byte : tolower(byte))) * 16777619u;
    }
    return hash ^ hash >> 15;
}

// The slot that holds the name, or the empty one where it belongs.
static int32_t *slot_of(const SkNames *names, const char *name) {
    const uint32_t mask = 2 * (uint32_t)names->capacity - 1;
    uint32_t at = hash_of(names, name) & mask;
    int (*const compare)(const char *, const char *) = names->case_sensitive ? strcmp : strcasecmp;
    while (names->slots[at] && compare(names->items[names->slots[at] - 1].name, name) != 0) {
        at = (at + 1) & mask;
    }
    return &names->slots[at];
}

static void grow(SkNames *names, SkArena *arena) {
    const SkNamed *old = names->items;
    names->capacity = names->capacity ? 2 * names->capacity : 8;
    names->items = SK_NEW(arena, SkNamed, names->capacity);
    names->slots = SK_NEW(arena, int32_t, 2 * (size_t)names->capacity);
    for (int i = 0; i < names->count; i++) {
        names->items[i] = old[i];
        *slot_of(names, old[i].name) = i + 1;
    }
}

int sk_names_find(const SkNames *names, const char *name) {
    return names->count ? *slot_of(names, name) - 1 : -1;
}

int sk_names_add(SkNames *names, const char *name, SkArena *arena) {
    if (names->count == names->capacity) {
        grow(names, arena);
    }
    int32_t *slot = slot_of(names, name);
    if (!*slot) {
        names->items[names->count].name = sk_arena_text(arena, name);
        *slot = ++names->count;
    }
    return *slot - 1;
}

bool sk_names_claim(SkNames *names, const char *name, SkArena *arena) {
    const int known = names->count;
    return sk_names_add(names, name, arena) == known;
}

void *sk_names_get(const SkNames *names, const char *name) {
    const int index = sk_names_find(names, name);
    return index < 0 ? NULL : names->items[index].value;
}

void *sk_names_value(SkNames *names, const char *name, size_t size, SkArena *arena) {
    const int index = sk_names_add(names, name, arena);
    SkNamed *item = &names->items[index];
    if (!item->value) {
        item->value = sk_arena_alloc(arena, 1, size);
    }
    return item->value;
}

char *sk_lower_case(char *text) {
    for (char *c = text; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return text;
}
