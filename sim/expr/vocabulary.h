// What a host lets expressions ask about its world. `host` is the host's own pointer, and stands
// for the agent that is asking.
#pragma once

#include "sim/base/math/vec2.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SK_NOTHING = -1,
    SK_POINT = -2,
    SK_MAX_CANDIDATES = 64
};

// An entity, a point, or nothing: one that the agent doesn't know of.
typedef struct {
    SkVec2 at;
    int32_t id;     // the host's number for the entity, or SK_POINT, or SK_NOTHING
    int32_t detail; // the host's own, valid during this tick
} SkThing;

typedef union {
    float number; // NaN is "unknown": it makes comparisons false and scores 0
    SkThing thing;
    int32_t tag; // an index into `tags`
} SkValue;

typedef enum {
    SK_NUMBER = 'n',
    SK_THING = 't',
    SK_TAG = 'g'
} SkType;

enum {
    SK_ABILITY = 'a' // as a parameter's letter: a tag that names an ability
};

// A name, or a function when it has parameters. It has no effects, and within a tick it gives the
// same value for the same arguments.
typedef struct {
    const char *name;
    const char *parameters; // an SkType letter for each
    SkType result;
    // NULL for one that lies ready, `data` bytes after the agent's `facts`: a number as a float, a
    // thing as its x, y, id and detail, `fact_stride` bytes apart.
    SkValue (*read)(void *host, const SkValue *arguments, uint32_t data);
    uint32_t data;
    uint32_t needs; // host's bits, gathered over a brain, so that unread senses cost nothing
    const char *usage, *meaning;
} SkSense;

// The `read` of a number that is `data` for every agent throughout. Tests of it cost nothing.
SkValue sk_read_fixed(void *host, const SkValue *arguments, uint32_t data);

// `thing.name`. It is never asked of nothing; `.x` and `.y` are built in.
typedef struct {
    const char *name;
    float (*read)(void *host, SkThing thing, uint32_t data);
    uint32_t data;
    const char *meaning;
} SkMember;

// Optional, for speed: a sense of one thing that mostly goes by its distance alone. It is true
// within the fact at `sure_at`, and false beyond both that and the fact at `doubt_at` plus
// `margin`.
typedef struct {
    SkValue (*read)(void *host, const SkValue *arguments, uint32_t data); // the sense's
    uint32_t sure_at, doubt_at;
    float margin;
} SkRangeSense;

// Built in, and so not listed by a host: point, distance, exists, is, random, the queries,
// arithmetic functions and curves.
typedef struct {
    const SkSense *senses;
    size_t sense_count;
    const SkMember *members;
    size_t member_count;
    const char *const *tags;
    size_t tag_count;
    // `distance(thing)` is measured from the floats at these offsets from `facts`.
    uint32_t x_offset, y_offset;
    uint32_t fact_stride;
    SkRangeSense reach;

    // The rest is NULL in a host without entities.
    bool (*has_tag)(void *host, SkThing entity, int32_t tag);
    // The other entities that the agent knows of and that have all these tags, in a fixed order.
    int (*candidates)(void *host, const int32_t *tags, int tag_count,
                      SkThing out[SK_MAX_CANDIDATES]);
    // Optional, for speed; see batching.h.
    const struct SkBatching *batching;
    // Optional beside it: whether it finds all that have these tags. It is given `context`.
    bool (*can_batch)(const void *context, const int32_t *tags, int tag_count);
    const void *context;
    // The `needs` of a query with these tags.
    uint32_t (*query_needs)(const int32_t *tags, int tag_count);
    // What the agent knows now of an entity that it kept from an earlier tick; maybe nothing.
    // In a host without entities, a thing that a brain keeps is its place.
    SkThing (*recall)(void *host, int32_t id);
    // For a host with SK_ABILITY parameters: by tag, below 0 for one that names no ability.
    const int32_t *ability_of;
} SkVocabulary;

// A host may number entities from 0 up, and from below SK_POINT down.
static inline bool sk_is_entity(SkThing thing) {
    return thing.id != SK_NOTHING && thing.id != SK_POINT;
}

static inline SkThing sk_nothing(void) {
    return (SkThing){.id = SK_NOTHING};
}

static inline SkThing sk_point(SkVec2 at) {
    return (SkThing){.at = at, .id = SK_POINT};
}
