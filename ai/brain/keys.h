// The keys of a brain's JSON, as tables. They feed the check for unknown keys, the reference and
// the JSON Schema. Every table ends with a row that has no name.
#pragma once

#include <stdbool.h>

typedef enum {
    SK_KEY_TEXT,
    SK_KEY_FLAG,
    SK_KEY_CHOICE,     // the name of one of `fields`
    SK_KEY_NUMBER,     // a number, or an expression of numbers and parameters
    SK_KEY_EXPRESSION, // a string or a number
    SK_KEY_ACTION,     // a string such as "attack(nearest_enemy)"
    SK_KEY_NODE,       // which may also have `fields`
    SK_KEY_RECORD,     // an object with `fields`, and a `note`
    SK_KEY_BRAIN,      // a node that may also have SK_BRAIN_KEYS
    SK_KEY_TYPE = 15,  // the mask for the above, which combine with the below

    SK_KEY_LIST = 16,     // an array of them
    SK_KEY_TABLE = 32,    // an object of them, under names that the author picks
    SK_KEY_OR_SHORT = 64, // each may also be a lone number or string; its meaning says for what
    SK_KEY_OR_LIST = 128, // or an array of them
    SK_KEY_REQUIRED = 256
} SkKeyShape;

typedef struct SkKey {
    const char *name;
    unsigned shape;
    const char *meaning;
    const struct SkKey *fields; // may be NULL, or a table that holds this very row
} SkKey;

extern const SkKey SK_NODE_KEYS[];  // of every node
extern const SkKey SK_BRAIN_KEYS[]; // of a brain's root besides
