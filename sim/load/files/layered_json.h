// Layered JSON: a value merged from several files and settings. Objects merge, and all else is
// replaced. Each part keeps its source location, for the checks that follow the last layer.
#pragma once

#include "sim/load/files/reader.h"

// Zero-initialised, it has no layers. It lives in the reader's arena.
typedef struct SkLayered {
    const SkJson *at; // in the topmost layer that replaced it
    SkNames members;  // of SkLayered, by keys in lower case
    SkList items;     // of SkLayered
} SkLayered;

void sk_apply_layer(SkReader *reader, const SkJson *at, SkLayered *value);
// Applies the value as a layer on the member with this key.
void sk_apply_member_layer(SkReader *reader, const SkJson *at, const char *key, SkLayered *object);
// For an object whose keys are the user's names: a setting changes an entry, but adds none.
void sk_apply_table_layer(SkReader *reader, const SkJson *at, SkLayered *table);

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
