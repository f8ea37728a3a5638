// Growing arrays in an arena, and NameList over the engine's hash table.
#include "analysis/document/name_list.h"

#include <string.h>

void *list_grow(SkArena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * count + 8;
    void *larger = sk_arena_alloc(arena, *capacity, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

size_t name_list_find(const NameList *list, const char *name) {
    const int index = sk_names_find(&list->table, name);
    return index < 0 ? list->count : (size_t)index;
}

size_t name_list_add(NameList *list, SkArena *arena, const char *name) {
    list->table.case_sensitive = true;
    const size_t index = (size_t)sk_names_add(&list->table, name, arena);
    if (index == list->count) {
        list->names = list_grow(arena, list->names, list->count, &list->capacity, sizeof(char *));
        list->names[list->count++] = list->table.items[index].name;
    }
    return index;
}
