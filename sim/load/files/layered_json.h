// A JSON value as several layers have made it: objects merge, and all else is replaced. Each part
// remembers its place, so that it can be checked after the last layer.
#pragma once

#include "sim/load/files/reader.h"

// A zeroed one has no layers. It lives in the reader's arena.
typedef struct SkLayered {
    const SkJson *at; // in the topmost layer that replaced it
    SkNames members;  // of SkLayered, by keys in lower case
    SkList items;     // of SkLayered
} SkLayered;

void sk_lay(SkReader *reader, const SkJson *at, SkLayered *value);
// Lays the value over the member with this key.
void sk_lay_member(SkReader *reader, const SkJson *at, const char *key, SkLayered *object);
// For an object whose keys are the user's names: a setting changes an entry, but adds none.
void sk_lay_table(SkReader *reader, const SkJson *at, SkLayered *table);

// NULL for one without layers, or an empty one.
cJSON *sk_write_layered(const SkLayered *value);
void sk_write_members(const SkLayered *value, cJSON *object);

// Both may give NULL.
static inline const SkLayered *sk_member(const SkLayered *object, const char *key) {
    return sk_names_get(&object->members, key);
}

static inline const char *sk_text_of(const SkLayered *value) {
    return value ? cJSON_GetStringValue(value->at->node) : NULL;
}

static inline const SkLayered *sk_item(const SkLayered *array, int index) {
    return (const SkLayered *)array->items.items + index;
}
