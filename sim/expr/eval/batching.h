// Batched queries: an optional interface for a host that stores entities as a structure of arrays,
// with one row for each field. It lets queries take eight candidates at once. The host finds the
// candidates and runs the steps of query_simd.h on them in one function, since calls between the
// two would cost as much as the work. place_simd.h does `best_place`. Results are the same as
// without batches.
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

enum {
    SK_BATCH_SIZE = 8,
    SK_MAX_BATCHED_ARGUMENTS = 2
};

// Entities or points. Each row has SK_BATCH_SIZE readable items, of which those in `lanes` count.
typedef struct {
    const float *x, *y;
    const int32_t *ids;
    int32_t first_detail; // that of lane 0; the others' count up from it
    uint32_t lanes;       // a bit for each
} SkCandidates;

SK_HOT SkThing sk_candidate(const SkCandidates *candidates, int lane) {
    return (SkThing){{candidates->x[lane], candidates->y[lane]},
                     candidates->ids[lane],
                     candidates->first_detail + lane};
}

enum {
    SK_PLACE_WORDS = (SK_MAX_PLACES + 63) / 64
};

// A bit for each of an SkPlaces' offsets.
typedef struct {
    uint64_t words[SK_PLACE_WORDS];
} SkPlaceBits;

static inline bool sk_has_place(const SkPlaceBits *bits, int index) {
    return bits->words[(unsigned)index / 64] >> (unsigned)index % 64 & 1;
}

// Keeps those that `others` has too. False if that leaves none.
static inline bool sk_keep_places(SkPlaceBits *bits, const SkPlaceBits *others) {
    uint64_t any = 0;
    for (size_t word = 0; word < SK_PLACE_WORDS; word++) {
        any |= bits->words[word] &= others->words[word];
    }
    return any;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare
#define SK_EACH_PLACE(index, bits)                                                                 \
    for (size_t word = 0, index; word < SK_PLACE_WORDS; word++)                                    \
        for (uint64_t left = (bits)->words[word];                                                  \
             left && ((index) = 64 * word + (size_t)__builtin_ctzll(left), true);                  \
             left &= left - 1)
// NOLINTEND(bugprone-macro-parentheses)

// The vocabulary's `places`, as a set of offsets from a centre, in order of preference but for
// `first`.
typedef struct {
    SkVec2 centre;
    const float *x, *y; // 64 * SK_PLACE_WORDS offsets
    SkPlaceBits all;
    SkPlaceBits marked[2]; // those that the host marks for its own senses
    int first, likely;     // two of `all`; the second is a guess at the answer
} SkPlaces;

static inline SkVec2 sk_place_at(const SkPlaces *places, size_t index) {
    return (SkVec2){places->centre.x + places->x[index], places->centre.y + places->y[index]};
}

// The batched form of a sense that takes things and gives a number.
typedef struct {
    SkValue (*read)(void *host, const SkValue *arguments, uint32_t data); // the sense's
    // Fills `out` in the candidates' lanes. The candidate stands for argument number `position`.
    void (*read_batch)(void *host, const SkValue *arguments, uint32_t data,
                       const SkCandidates *candidates, int position, float out[SK_BATCH_SIZE]);
    bool is_boolean, zero_if_remembered;
    // Optional, by the position of `place`: clears the bits of the places where it is false.
    void (*narrow_places[SK_MAX_BATCHED_ARGUMENTS])(void *host, SkThing other,
                                                    const SkPlaces *places, SkPlaceBits *bits);
} SkBatchedSense;

typedef struct SkBatching {
    SkEvaluator evaluators[SK_QUERY_KIND_COUNT], best_place;
    // As sk_query_matches().
    int (*matches)(const SkTerm *query, SkFrame *frame, SkThing out[SK_MAX_CANDIDATES]);
    // False if there are none.
    bool (*places)(void *host, SkVec2 centre, float radius, SkPlaces *out);
    // An offset from a batch's `rows`, or one of the above.
    int32_t (*row_of)(const SkMember *member);
    // NULL for a sense that has none.
    const SkBatchedSense *(*batched_form)(const SkSense *sense);
    // By tag: whether no entity ever has it.
    const bool *is_unused_tag;
    // The sense that gives the agent itself, and the fact that has a bit for each of its tags among
    // `own_tag_mask`.
    SkValue (*read_self)(void *host, const SkValue *arguments, uint32_t data);
    uint32_t own_tags_at, own_tag_mask;
} SkBatching;
