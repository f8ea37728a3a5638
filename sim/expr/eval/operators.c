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

static float add(const SkTerm *term, SkFrame *frame) {
    const float left = sk_operand(term, 0, frame);
    return left + sk_operand(term, 1, frame);
}

static float subtract(const SkTerm *term, SkFrame *frame) {
    const float left = sk_operand(term, 0, frame);
    return left - sk_operand(term, 1, frame);
}

static float multiply(const SkTerm *term, SkFrame *frame) {
    const float left = sk_operand(term, 0, frame), right = sk_operand(term, 1, frame);
    return SK_RARELY(isnan(left * right)) && !isnan(left) && !isnan(right) ? 0 : left * right;
}

static float divide(const SkTerm *term, SkFrame *frame) {
    const float left = sk_operand(term, 0, frame), right = sk_operand(term, 1, frame);
    return SK_RARELY(right == 0) && !isnan(left) ? 0 : left / right;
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
    [SK_OP_ADD] = OPERATOR("+", "nn", 0, add),
    [SK_OP_SUBTRACT] = OPERATOR("-", "nn", 0, subtract),
    [SK_OP_MULTIPLY] = OPERATOR("*", "nn", 0, multiply),
    [SK_OP_DIVIDE] = OPERATOR("/", "nn", 0, divide),
    [SK_OP_X] = OPERATOR("x", "t", 0, coordinate),
    [SK_OP_Y] = OPERATOR("y", "t", 0, coordinate),
    [SK_OP_MEMBER] = OPERATOR(".", "t", SK_SITUATIONAL | SK_COSTLY, member),
    [SK_OP_IT] = {.name = "it",
                  .parameters = "",
                  .result = SK_THING,
                  .traits = SK_SITUATIONAL | SK_READS_IT,
                  .evaluate.value = candidate},
};
