// Compiled queries over the entities that an agent knows of. The host matches the tags. The rest of
// the filter, and the key, are evaluated one candidate at a time or, if the host has batches, by a
// short SIMD program.
#pragma once

#include "sim/expr/compile/bounds.h"
#include "sim/expr/eval/argmin.h"
#include "sim/expr/eval/batching.h"
#include "sim/expr/eval/functions.h"

enum {
    SK_MAX_QUERY_TAGS = 8,
    SK_BATCH_SIZE = 8,
    SK_QUERY_REGISTERS = 8
};

// A vector operand: eight floats at an offset from one of these.
typedef enum {
    SK_IN_QUERY,
    SK_IN_REGISTERS,
    SK_IN_BATCH
} SkLanesBase;

typedef struct {
    SkLanesBase place;
    uint32_t offset;
} SkLanesSource;

typedef enum {
    SK_QUERY_END, // the keys are in `a`
    // These drop candidates from the batch.
    SK_KEEP_WITHIN,
    SK_KEEP_BELOW,
    SK_KEEP_AT_MOST,
    SK_KEEP_TRUE,
    SK_KEEP_IN_RANGE, // `term` is the vocabulary's `reach`
    // These fill a register.
    SK_LANES_ADD,
    SK_LANES_SUBTRACT,
    SK_LANES_MULTIPLY,
    SK_LANES_DIVIDE,
    SK_LOAD_DISTANCE,
    SK_LOAD_COMMON, // `term`, which is the same for all candidates
    SK_LOAD_EACH    // `term`, for one candidate at a time
} SkQueryOperation;

typedef struct {
    SkQueryOperation operation;
    uint32_t target;
    SkLanesSource a, b;
    union {
        SkBounds accepted;
        const SkTerm *term;
    };
} SkQueryStep;

struct SkQuery {
    int32_t tags[SK_MAX_QUERY_TAGS];
    int tag_count;
    const SkTest *filter;
    const SkTerm *key; // may be NULL

    // The rest is for batches.
    uint32_t tag_bits;
    bool wants_remembered;
    const SkQueryStep *steps; // NULL for a query that doesn't suit them
    float constants[][SK_BATCH_SIZE];
};

// The functions below evaluate one candidate at a time.
// As sk_query_matches().

// As sk_query_matches().
int sk_list_matches(const SkTerm *query, SkFrame *frame, SkThing out[SK_MAX_CANDIDATES]);
// Adds the things' keys to `total`, skipping those that are NaN.
float sk_add_keys(float total, const SkTerm *query, SkFrame *frame, const SkThing *things,
                  int count);
// Offers those that pass the filter to the argmin. The key of `highest` is negated.
void sk_offer_things(SkLeast *least, const SkTerm *query, SkFrame *frame, const SkThing *things,
                     int count);
// Moves those that pass the filter to the front, and gives their number.
int sk_filter_things(const SkTerm *query, SkFrame *frame, SkThing *things, int count);
