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
    SK_QUERY_REGISTERS = 12
};

// A vector operand: eight floats at an offset from one of these.
typedef enum {
    SK_IN_QUERY,
    SK_IN_REGISTERS,
    SK_IN_BATCH
} SkLanesBase;

typedef struct {
    SkLanesBase base;
    uint32_t offset;
} SkLanesSource;

typedef enum {
    SK_QUERY_END, // the keys are in `a`
    // These drop candidates from the batch.
    SK_KEEP_WITHIN,
    SK_KEEP_BELOW,
    SK_KEEP_AT_MOST,
    SK_KEEP_TRUE,
    SK_KEEP_FALSE,
    SK_KEEP_CONTENDERS, // for places: `a` is an upper bound of the keys
    SK_NARROW_PLACES,   // `term` is a sense with `narrow_places`
    SK_KEEP_IN_RANGE,   // for entities: `term` is the vocabulary's `reach`
    // These fill a register.
    SK_LANES_ADD,
    SK_LANES_SUBTRACT,
    SK_LANES_MULTIPLY,
    SK_LANES_DIVIDE,
    SK_LANES_ABS,
    SK_LOAD_DISTANCE,
    SK_LOAD_DISTANCE_TO, // from the thing `term`
    SK_LOAD_SENSE,       // `term`, by its batched form
    SK_LOAD_COMMON,      // `term`, which is the same for all candidates
    SK_LOAD_EACH         // `term`, for one candidate at a time
} SkQueryOperation;

typedef struct {
    SkQueryOperation operation;
    uint32_t target;
    union {
        struct {
            SkLanesSource a, b;
        };
        struct {
            const SkBatchedSense *form;
            int position; // of the candidate among its arguments
        };
    };
    union {
        SkBounds accepted;
        const SkTerm *term;
    };
} SkQueryStep;

struct SkQuery {
    int32_t tags[SK_MAX_QUERY_TAGS];
    int tag_count;
    const SkTest *filter;
    const SkTest *precondition; // the conjuncts of the filter that are the same for all candidates
    const SkTerm *key;          // may be NULL
    // For `best_place`: the costly part of the filter, asked only about a place that would lead.
    const SkTest *late_filter;

    // The rest is for batches.
    uint32_t tag_bits;
    bool wants_remembered;
    bool only_in_range;       // the filter asks for the vocabulary's `reach`
    float within2;            // a squared distance beyond which the filter passes nothing
    bool calls;               // some step always calls a function
    bool reads_senses;        // some step reads a sense, or calls a function, for each candidate
    const SkQueryStep *steps; // NULL for a query that doesn't suit them
    float constants[][SK_BATCH_SIZE];
};

// Whether the term is a query for a tag that nothing has.
static inline bool sk_is_empty_query(const SkTerm *term) {
    const SkBatching *batching = term->query ? term->vocabulary->batching : NULL;
    bool empty = false;
    for (int i = 0; batching && i < term->query->tag_count; i++) {
        empty |= batching->is_unused_tag[term->query->tags[i]];
    }
    return empty;
}

// The functions below evaluate one candidate at a time.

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

// The operands of `best_place`.
enum {
    SK_PLACE_CENTRE,
    SK_PLACE_RADIUS,
    SK_PLACE_SCORE,
    SK_PLACE_FILTER
};

// Evaluates the centre and the radius of a `best_place`. False if either is unknown.
bool sk_place_circle(const SkTerm *query, SkFrame *frame, SkVec2 *centre, float *radius);
