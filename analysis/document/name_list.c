// Growing arrays in an arena, and the hash table behind NameList.
#include "analysis/document/name_list.h"

#include <string.h>
#include <xxhash.h>

void *list_grow(SkArena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * count + 8;
    void *larger = sk_arena_alloc(arena, *capacity, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

static size_t *slot_of(const NameList *list, const char *name) {
    for (size_t place = XXH3_64bits(name, strlen(name));; place++) {
        size_t *slot = &list->slots[place & (list->slot_count - 1)];
        if (!*slot || strcmp(list->names[*slot - 1], name) == 0) {
            return slot;
        }
    }
}

size_t name_list_find(const NameList *list, const char *name) {
    const size_t found = list->count ? *slot_of(list, name) : 0;
    return found ? found - 1 : list->count;
}

size_t name_list_add(NameList *list, SkArena *arena, const char *name) {
    if (2 * list->count >= list->slot_count) {
        list->slot_count = list->slot_count ? 2 * list->slot_count : 16;
        list->slots = SK_NEW(arena, size_t, list->slot_count);
        for (size_t i = 0; i < list->count; i++) {
            *slot_of(list, list->names[i]) = i + 1;
        }
    }
    size_t *slot = slot_of(list, name);
    if (!*slot) {
        list->names = list_grow(arena, list->names, list->count, &list->capacity, sizeof(char *));
        list->names[list->count++] = sk_arena_text(arena, name);
        *slot = list->count;
    }
    return *slot - 1;
}
