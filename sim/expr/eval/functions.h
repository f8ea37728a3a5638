// The tables of built-in operators and functions, which feed the parser and the reference.
#pragma once

#include "sim/expr/eval/term.h"

typedef enum {
    SK_OP_OR,
    SK_OP_AND,
    SK_OP_NOT,
    SK_OP_BELOW,
    SK_OP_AT_MOST,
    SK_OP_EQUAL,
    SK_OP_UNEQUAL,
    SK_OP_SAME_THING,
    SK_OP_OTHER_THING,
    SK_OP_ADD,
    SK_OP_SUBTRACT,
    SK_OP_MULTIPLY,
    SK_OP_DIVIDE,
    SK_OP_X,
    SK_OP_Y,
    SK_OP_IT,
    SK_OP_MEMBER,
    SK_OP_COUNT
} SkOperator;

extern const SkFunction SK_OPERATORS[SK_OP_COUNT];

// Each ends with a row that has no name.
extern const SkFunction SK_ARITHMETIC[], SK_CURVES[], SK_THING_FUNCTIONS[], SK_QUERIES[],
    SK_PLACE_QUERIES[];
// The five above, then NULL.
extern const SkFunction *const SK_FUNCTION_TABLES[];

// The candidate of `best_place`.
extern const SkFunction SK_PLACE;

// In any letter case; NULL if there is none.
const SkFunction *sk_find_function(const char *name);

static inline bool sk_term_is(const SkTerm *term, SkOperator op) {
    return term->function == &SK_OPERATORS[op];
}

// Whether the term calls the built-in function of this name.
static inline bool sk_term_calls(const SkTerm *term, const char *name) {
    return term->function && strcmp(term->function->name, name) == 0;
}

static inline bool sk_is_logic(const SkTerm *term) {
    return sk_term_is(term, SK_OP_AND) || sk_term_is(term, SK_OP_OR) || sk_term_is(term, SK_OP_NOT);
}

static inline bool sk_takes_fact_thing(const SkTerm *term) {
    return term->count == 1 && term->operands[0]->form == SK_FACT &&
           term->operands[0]->type == SK_THING;
}

static inline bool sk_is_sense_call(const SkTerm *term) {
    return term->form == SK_COMPUTED && !term->function;
}

static inline bool sk_is_range_sense(const SkTerm *term) {
    return sk_is_sense_call(term) && term->sense->read == term->vocabulary->reach.read;
}

SK_HOT float sk_outer_range(const SkRangeSense *reach, const SkFrame *frame) {
    return sk_fact(frame, reach->doubt_at) + reach->margin;
}

static inline float sk_as_number(bool truth) {
    return truth ? 1.0f : 0.0f;
}

SK_HOT float sk_operand(const SkTerm *term, int index, SkFrame *frame) {
    return sk_term_number(term->operands[index], frame);
}

SK_HOT SkVec2 sk_own_position(const SkVocabulary *vocabulary, const SkFrame *frame) {
    return (SkVec2){sk_fact(frame, vocabulary->x_offset), sk_fact(frame, vocabulary->y_offset)};
}
