// The operators' evaluators: logic, comparisons, arithmetic and member access. Operands are
// evaluated left to right, because they may draw random numbers.
#include "sim/expr/eval/functions.h"

static float logic(const SkTerm *term, SkFrame *frame) {
    return sk_as_number(sk_tests_hold(term->test, frame));
}

static float below(const SkTerm *term, SkFrame *frame) {
    const float left = sk_operand(term, 0, frame);
    return sk_as_number(left < sk_operand(term, 1, frame));
}

static float at_most(const SkTerm *term, SkFrame *frame) {
    const float left = sk_operand(term, 0, frame);
    return sk_as_number(left <= sk_operand(term, 1, frame));
}

static float equal(const SkTerm *term, SkFrame *frame) {
    const float left = sk_operand(term, 0, frame);
    return sk_as_number(left == sk_operand(term, 1, frame));
}

static float unequal(const SkTerm *term, SkFrame *frame) {
    const float left = sk_operand(term, 0, frame), right = sk_operand(term, 1, frame);
    return sk_as_number(left < right || left > right);
}

// Like every comparison, this one is false when either side is unknown.
static float compare_things(const SkTerm *term, SkFrame *frame) {
    const SkThing a = sk_term_thing(term->operands[0], frame);
    const SkThing b = sk_term_thing(term->operands[1], frame);
    const bool same = a.id == b.id && (a.id != SK_POINT || (a.at.x == b.at.x && a.at.y == b.at.y));
    const bool known = a.id != SK_NOTHING && b.id != SK_NOTHING;
    return sk_as_number(known && same == sk_term_is(term, SK_OP_SAME_THING));
}

SK_HOT float calculate(SkOperator op, float left, float right) {
    switch (op) {
    case SK_OP_ADD:
        return left + right;
    case SK_OP_SUBTRACT:
        return left - right;
    case SK_OP_MULTIPLY:
        return SK_RARELY(isnan(left * right)) && !isnan(left) && !isnan(right) ? 0 : left * right;
    default:
        return SK_RARELY(right == 0) && !isnan(left) ? 0 : left / right;
    }
}

// Arithmetic is specialised for each pair of operand forms, so no form is tested at run time.
#define EACH_RIGHT(X, op, left)                                                                    \
    X(op, left, SK_COMPUTED) X(op, left, SK_FACT) X(op, left, SK_CONSTANT)
#define EACH_FORM(X, op)                                                                           \
    EACH_RIGHT(X, op, SK_COMPUTED) EACH_RIGHT(X, op, SK_FACT) EACH_RIGHT(X, op, SK_CONSTANT)
#define EACH_ARITHMETIC(X)                                                                         \
    EACH_FORM(X, SK_OP_ADD)                                                                        \
    EACH_FORM(X, SK_OP_SUBTRACT) EACH_FORM(X, SK_OP_MULTIPLY) EACH_FORM(X, SK_OP_DIVIDE)

#define DEFINE(op, left, right)                                                                    \
    static float op##_##left##_##right(const SkTerm *term, SkFrame *frame) {                       \
        const float first = sk_number_in_form(term->operands[0], left, frame);                     \
        return calculate(op, first, sk_number_in_form(term->operands[1], right, frame));           \
    }
EACH_ARITHMETIC(DEFINE)

#define LIST(op, left, right) [(op)-SK_OP_ADD][left][right] = {op##_##left##_##right},

SkEvaluator sk_evaluator_of(const SkFunction *function, SkTerm *const *operands) {
    static const SkEvaluator arithmetic[][SK_CANDIDATE][SK_CANDIDATE] = {EACH_ARITHMETIC(LIST)};
    for (SkOperator op = SK_OP_ADD; op <= SK_OP_DIVIDE; op++) {
        if (function == &SK_OPERATORS[op]) {
            return arithmetic[op - SK_OP_ADD][operands[0]->form][operands[1]->form];
        }
    }
    return function->evaluate;
}

static float coordinate(const SkTerm *term, SkFrame *frame) {
    const SkThing thing = sk_term_thing(term->operands[0], frame);
    return thing.id == SK_NOTHING ? NAN : sk_term_is(term, SK_OP_X) ? thing.at.x : thing.at.y;
}

static SkValue candidate(const SkTerm *term, SkFrame *frame) {
    (void)term;
    return (SkValue){.thing = *frame->it};
}

static float member(const SkTerm *term, SkFrame *frame) {
    const SkThing thing = sk_term_thing(term->operands[0], frame);
    return thing.id == SK_NOTHING ? NAN
                                  : term->member->read(frame->subject.host, thing, term->data);
}

#define OPERATOR(symbol, types, flags, function)                                                   \
    {                                                                                              \
        .name = (symbol), .parameters = (types), .result = SK_NUMBER, .traits = (flags),           \
        .evaluate.number = (function)                                                              \
    }

const SkFunction SK_OPERATORS[SK_OP_COUNT] = {
    [SK_OP_OR] = OPERATOR("or", "nn", SK_BOOLEAN, logic),
    [SK_OP_AND] = OPERATOR("and", "nn", SK_BOOLEAN, logic),
    [SK_OP_NOT] = OPERATOR("not", "n", SK_BOOLEAN, logic),
    [SK_OP_BELOW] = OPERATOR("<", "nn", SK_BOOLEAN, below),
    [SK_OP_AT_MOST] = OPERATOR("<=", "nn", SK_BOOLEAN, at_most),
    [SK_OP_EQUAL] = OPERATOR("==", "nn", SK_BOOLEAN, equal),
    [SK_OP_UNEQUAL] = OPERATOR("!=", "nn", SK_BOOLEAN, unequal),
    [SK_OP_SAME_THING] = OPERATOR("==", "tt", SK_BOOLEAN, compare_things),
    [SK_OP_OTHER_THING] = OPERATOR("!=", "tt", SK_BOOLEAN, compare_things),
    [SK_OP_ADD] = OPERATOR("+", "nn", 0, NULL),
    [SK_OP_SUBTRACT] = OPERATOR("-", "nn", 0, NULL),
    [SK_OP_MULTIPLY] = OPERATOR("*", "nn", 0, NULL),
    [SK_OP_DIVIDE] = OPERATOR("/", "nn", 0, NULL),
    [SK_OP_X] = OPERATOR("x", "t", 0, coordinate),
    [SK_OP_Y] = OPERATOR("y", "t", 0, coordinate),
    [SK_OP_MEMBER] = OPERATOR(".", "t", SK_SITUATIONAL | SK_COSTLY, member),
    [SK_OP_IT] = {.name = "it",
                  .parameters = "",
                  .result = SK_THING,
                  .traits = SK_SITUATIONAL | SK_READS_IT,
                  .evaluate.value = candidate},
};
