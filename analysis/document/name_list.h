// NameList, an ordered set of case-sensitive names, and the growing arrays that it is built on.
#pragma once

#include "sim/base/name_table.h"

// Makes room for one more item. Returns the array, which may have moved.
void *list_grow(SkArena *arena, void *items, size_t count, size_t *capacity, size_t size);

// Distinct names, in the order of their first use. A zeroed list is empty.
typedef struct {
    const char **names;
    size_t count, capacity;
    SkNames table; // finds a name's index
} NameList;

// The name's index, or `count` if it is absent.
size_t name_list_find(const NameList *list, const char *name);
// The name's index, after adding a copy if it is new.
size_t name_list_add(NameList *list, SkArena *arena, const char *name);
