// The keys of each kind of object in a scenario. Each list is defined beside its reader, and
// analysis/reference/schema.c makes the JSON schema from the same lists.
#pragma once

#include "sim/load/files/reader.h"

typedef struct {
    const char *name;
    const char *shape;   // of its value: a table in analysis/reference/shapes.json
    const char *meaning; // may be NULL
} SkKeyInfo;

// Rows that start with an SkKeyInfo. The last may be a terminator, without a name.
typedef struct {
    const void *rows;
    size_t count, row_size;
} SkKeyList;

#define SK_KEY_LIST(rows)                                                                          \
    { rows, SK_COUNT(rows), sizeof *(rows) }

extern const SkKeyList SK_SCENARIO_KEYS, SK_SQUAD_KEYS, SK_NEUTRAL_KEYS, SK_AGENT_KEYS,
    SK_TYPE_KEYS, SK_TRAIT_KEYS, SK_PLACEMENT_KEYS, SK_RECIPE_KEYS, SK_DOOR_KEYS, SK_OBJECTIVE_KEYS,
    SK_PROP_KEYS, SK_TOUCH_KEYS, SK_ABILITY_KEYS, SK_TRIGGER_KEYS, SK_EFFECT_KEYS, SK_BOOST_KEYS;

// NULL past the last key.
static inline const SkKeyInfo *sk_key_info(const SkKeyList *keys, size_t row) {
    const SkKeyInfo *key = (const void *)((const char *)keys->rows + row * keys->row_size);
    return row < keys->count && key->name ? key : NULL;
}

static inline void sk_offer_key_list(SkHint *hint, const SkKeyList *keys) {
    for (size_t row = 0; sk_key_info(keys, row); row++) {
        sk_hint_offer(hint, sk_key_info(keys, row)->name);
    }
}

static inline void sk_reject_unlisted_key(SkReader *reader, const SkJson *member,
                                          const SkKeyList *keys) {
    SkHint hint = {.typed = member->key};
    sk_offer_key_list(&hint, keys);
    sk_reject_key(reader, member, &hint);
}
