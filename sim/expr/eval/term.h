// Terms: compiled expressions, and their evaluation. A term is a typed tree in which equal subtrees
// are shared. A condition is also compiled to a flat chain of tests that jump to each other.
#pragma once

#include "sim/expr/expr.h"

#include <string.h>

// For the few functions that make up an agent's tick.
#define SK_HOT static inline __attribute__((always_inline))
#define SK_RARELY(condition) __builtin_expect(!!(condition), 0)

enum {
    SK_MAX_OPERANDS = 33,
    SK_MEMO_SLOTS = 64
};

// The evaluation context of one agent in one tick. Begin it with sk_frame_begin(); the rest is
// scratch.
typedef struct {
    SkSubject subject;
    uint64_t known;        // a bit for each filled slot of `memo`
    unsigned char *memory; // where variables live
    int32_t tick;
    const SkThing *it;
    SkVec2 place; // the candidate of `best_place`
    SkValue memo[SK_MEMO_SLOTS];
} SkFrame;

typedef struct SkTerm SkTerm;
typedef struct SkQuery SkQuery;

typedef union {
    float (*number)(const SkTerm *term, SkFrame *frame);
    SkValue (*value)(const SkTerm *term, SkFrame *frame); // for things
} SkEvaluator;

enum {
    SK_COSTLY = 1,      // worth memoising for the rest of the tick
    SK_BOOLEAN = 2,     // gives only 0 or 1
    SK_SITUATIONAL = 4, // depends on the agent, so it can't be folded
    SK_READS_IT = 8,
    SK_VOLATILE = 16, // may change within a tick
    SK_DRAWS = 32,    // uses up random numbers
    SK_TUNABLE = 64,  // depends on a parameter
    SK_READS_PLACE = 128,
    SK_INHERITED =
        SK_SITUATIONAL | SK_READS_IT | SK_READS_PLACE | SK_VOLATILE | SK_DRAWS | SK_TUNABLE
};

// An operator or a built-in function.
typedef struct {
    const char *name;
    // An SkType letter for each, or `c` for a condition, `k` and `q` for a query's key and filter,
    // `p` for a number that may read `place`. Those after `|` may be left out, and `+` repeats the
    // last.
    const char *parameters;
    SkType result;
    unsigned traits;
    SkEvaluator evaluate;
    const char *usage, *meaning;
} SkFunction;

typedef struct SkTest {
    bool (*run)(const struct SkTest *test, SkFrame *frame); // tail-calls `next`
    const struct SkTest *next[2];                           // by whether it passes
    float low, high;
    uint32_t fact, other_fact;
    const SkTerm *term;
} SkTest;

typedef enum {
    SK_COMPUTED,
    SK_FACT,
    SK_CONSTANT,
    SK_CANDIDATE // `it`
} SkTermForm;

struct SkTerm {
    SkEvaluator evaluate;
    SkTermForm form;
    uint32_t data; // an offset into facts or memory, or the host's
    SkValue value; // a constant's; `tag` holds a fact thing's stride or a reader's detail
    union {
        const void *row;
        const SkSense *sense;
        const SkMember *member;
    };
    const SkVocabulary *vocabulary;
    const SkTest *test; // once the term is used as a condition
    uint64_t memo_bit;  // 0 without a slot
    size_t memo_slot;
    SkEvaluator compute; // fills the slot
    const SkQuery *query;
    const SkFunction *function;
    const char *text; // as it was first written, not terminated; may be NULL
    int text_length;
    SkType type;
    unsigned traits;
    uint32_t needs;
    bool impossible; // as a condition, it is provably never true
    int uses, depth, cost;
    int count;
    SkTerm *operands[];
};

// What a named expression compiled to, kept so that a trace can show it by name.
typedef struct SkNamedTerm {
    const char *name, *text;
    const SkTerm *term;
    const struct SkNamedTerm *next;
} SkNamedTerm;

struct SkExpr {
    const SkTest *test; // for a condition
    const SkTerm *term; // NULL when absent
    const char *text;
    const char *label;        // what it is for: "if", "score"
    int32_t owner;            // the node of a brain that it belongs to
    const SkNamedTerm *names; // those that its text may mention
};

SK_HOT void sk_frame_begin(SkFrame *frame, const SkSubject *subject, void *memory, int32_t tick) {
    frame->subject.host = subject->host;
    frame->subject.facts = subject->facts;
    frame->subject.random = subject->random;
    frame->memory = (unsigned char *)memory;
    frame->known = 0;
    frame->tick = tick;
}

SK_HOT float sk_fact(const SkFrame *frame, uint32_t offset) {
    return *(const float *)((const char *)frame->subject.facts + offset);
}

SK_HOT float sk_term_number(const SkTerm *term, SkFrame *frame) {
    return term->form == SK_COMPUTED ? term->evaluate.number(term, frame)
           : term->form == SK_FACT   ? sk_fact(frame, term->data)
                                     : term->value.number;
}

SK_HOT SkThing sk_ready_thing(const SkTerm *term, const SkFrame *frame) {
    const char *facts = (const char *)frame->subject.facts + term->data;
    const size_t stride = (uint32_t)term->value.tag;
    return (SkThing){{*(const float *)facts, *(const float *)(facts + stride)},
                     *(const int32_t *)(facts + 2 * stride),
                     *(const int32_t *)(facts + 3 * stride)};
}

SK_HOT SkThing sk_term_thing(const SkTerm *term, SkFrame *frame) {
    return term->form == SK_FACT        ? sk_ready_thing(term, frame)
           : term->form == SK_CANDIDATE ? *frame->it
                                        : term->evaluate.value(term, frame).thing;
}

SK_HOT void sk_term_store(const SkTerm *term, SkFrame *frame, SkValue *out) {
    if (term->form == SK_CONSTANT) {
        *out = term->value;
    } else if (term->type == SK_NUMBER) {
        out->number = sk_term_number(term, frame);
    } else if (term->form == SK_FACT) {
        out->thing = sk_ready_thing(term, frame);
    } else {
        *out = term->evaluate.value(term, frame);
    }
}

static inline SkValue sk_term_value(const SkTerm *term, SkFrame *frame) {
    SkValue value = {.thing = {.id = 0}};
    sk_term_store(term, frame, &value);
    return value;
}

SK_HOT bool sk_tests_hold(const SkTest *test, SkFrame *frame) {
    return test->run(test, frame);
}

// The candidates that pass the filter of a query's term.
int sk_query_matches(const SkTerm *query, SkFrame *frame, SkThing out[SK_MAX_CANDIDATES]);
