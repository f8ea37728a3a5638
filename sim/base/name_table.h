// The string hash table. It keeps insertion order, and by default ignores letter case.
#pragma once

#include "sim/base/memory.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name; // as it was first spelled
    void *value;
} SkNamed;

// Lives in one arena. A zeroed table is empty.
typedef struct {
    SkNamed *items;
    int count, capacity;
    int32_t *slots;      // twice `capacity`: an index into `items` plus one, or 0
    bool case_sensitive; // set it before the first name is added
} SkNames;

// The name's index, or -1.
int sk_names_find(const SkNames *names, const char *name);
// The name's index. A new name is copied, and its value is NULL.
int sk_names_add(SkNames *names, const char *name, SkArena *arena);
// Adds the name, as the last item. False if it is there already.
bool sk_names_claim(SkNames *names, const char *name, SkArena *arena);
// The name's value, or NULL.
void *sk_names_get(const SkNames *names, const char *name);
// The name's value; for a new name, `size` zeroed bytes.
void *sk_names_value(SkNames *names, const char *name, size_t size, SkArena *arena);

// Changes the text in place, and returns it.
char *sk_lower_case(char *text);
