// Batched queries: an optional interface for a host that stores entities as a structure of arrays,
// with one row for each field. It lets queries take eight candidates at once. The host finds the
// candidates and runs the steps of query_simd.h on them in one function, since calls between the
// two would cost as much as the work. Results are the same as without it.
#pragma once

#include "sim/expr/eval/term.h"

// The rows of SK_QUERIES.
typedef enum {
    SK_NEAREST,
    SK_LOWEST,
    SK_HIGHEST,
    SK_COUNT_OF,
    SK_SUM_OF,
    SK_QUERY_KIND_COUNT
} SkQueryKind;

// For a member that has no row.
enum {
    SK_NO_ROW = -1,
    SK_ZERO_UNLESS_REMEMBERED = -2 // above zero only for remembered entities, which are in no row
};

typedef struct SkBatching {
    SkEvaluator evaluators[SK_QUERY_KIND_COUNT];
    // As sk_query_matches().
    int (*matches)(const SkTerm *query, SkFrame *frame, SkThing out[SK_MAX_CANDIDATES]);
    // An offset from a batch's `rows`, or one of the above.
    int32_t (*row_of)(const SkMember *member);
} SkBatching;
