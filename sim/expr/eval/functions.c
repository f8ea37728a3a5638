// The built-in functions of numbers and of things. An unknown number (NaN) gives an unknown result.
#include "sim/expr/eval/functions.h"

#include <strings.h>

static float lesser(float a, float b) {
    return a < b || isnan(a) ? a : b;
}

static float greater(float a, float b) {
    return a > b || isnan(a) ? a : b;
}

static float minimum(const SkTerm *term, SkFrame *frame) {
    float least = sk_operand(term, 0, frame);
    for (int i = 1; i < term->count; i++) {
        least = lesser(least, sk_operand(term, i, frame));
    }
    return least;
}

static float maximum(const SkTerm *term, SkFrame *frame) {
    float most = sk_operand(term, 0, frame);
    for (int i = 1; i < term->count; i++) {
        most = greater(most, sk_operand(term, i, frame));
    }
    return most;
}

static float clamp(const SkTerm *term, SkFrame *frame) {
    const float value = sk_operand(term, 0, frame);
    const float raised = greater(value, sk_operand(term, 1, frame));
    return lesser(raised, sk_operand(term, 2, frame));
}

static float absolute(const SkTerm *term, SkFrame *frame) {
    return fabsf(sk_operand(term, 0, frame));
}

static float square_root(const SkTerm *term, SkFrame *frame) {
    return sqrtf(sk_operand(term, 0, frame));
}

static float round_down(const SkTerm *term, SkFrame *frame) {
    return floorf(sk_operand(term, 0, frame));
}

static float modulo(const SkTerm *term, SkFrame *frame) {
    const float value = sk_operand(term, 0, frame), period = sk_operand(term, 1, frame);
    return period == 0 && !isnan(value) ? 0 : value - period * floorf(value / period);
}

static float choose(const SkTerm *term, SkFrame *frame) {
    return sk_operand(term, sk_tests_hold(term->operands[0]->test, frame) ? 1 : 2, frame);
}

static float draw(const SkTerm *term, SkFrame *frame) {
    (void)term;
    return sk_pcg_unit(frame->subject.random);
}

const SkFunction SK_ARITHMETIC[] = {
    {"min", "nn+", SK_NUMBER, 0, {minimum}, "min(a, b, ...)", "the least"},
    {"max", "nn+", SK_NUMBER, 0, {maximum}, "max(a, b, ...)", "the greatest"},
    {"clamp", "nnn", SK_NUMBER, 0, {clamp}, "clamp(x, low, high)", "x, kept from low to high"},
    {"abs", "n", SK_NUMBER, 0, {absolute}, "abs(x)", "x without its sign"},
    {"sqrt", "n", SK_NUMBER, 0, {square_root}, "sqrt(x)", "the square root; unknown below 0"},
    {"floor", "n", SK_NUMBER, 0, {round_down}, "floor(x)", "x rounded down"},
    {"mod", "nn", SK_NUMBER, 0, {modulo}, "mod(x, period)", "what is left after whole periods"},
    {"if",
     "cnn",
     SK_NUMBER,
     0,
     {choose},
     "if(condition, a, b)",
     "a if the condition holds, else b"},
    {"random",
     "",
     SK_NUMBER,
     SK_SITUATIONAL | SK_VOLATILE | SK_DRAWS,
     {draw},
     "random()",
     "a new draw from 0 up to 1, from the agent's own stream"},
    {0},
};

static SkValue point(const SkTerm *term, SkFrame *frame) {
    const float x = sk_operand(term, 0, frame), y = sk_operand(term, 1, frame);
    return (SkValue){.thing = isfinite(x) && isfinite(y) ? sk_point((SkVec2){x, y}) : sk_nothing()};
}

static SkValue position(const SkTerm *term, SkFrame *frame) {
    const SkThing thing = sk_term_thing(term->operands[0], frame);
    return (SkValue){.thing = thing.id == SK_NOTHING ? thing : sk_point(thing.at)};
}

static SkValue either(const SkTerm *term, SkFrame *frame) {
    SkThing thing = sk_nothing();
    for (int i = 0; i < term->count && thing.id == SK_NOTHING; i++) {
        thing = sk_term_thing(term->operands[i], frame);
    }
    return (SkValue){.thing = thing};
}

static float distance(const SkTerm *term, SkFrame *frame) {
    const SkThing thing = sk_term_thing(term->operands[0], frame);
    if (thing.id == SK_NOTHING) {
        return INFINITY;
    }
    if (term->count == 1) {
        return sk_distance(sk_own_position(term->vocabulary, frame), thing.at);
    }
    const SkThing other = sk_term_thing(term->operands[1], frame);
    return other.id == SK_NOTHING ? INFINITY : sk_distance(thing.at, other.at);
}

static float exists(const SkTerm *term, SkFrame *frame) {
    return sk_as_number(sk_term_thing(term->operands[0], frame).id != SK_NOTHING);
}

static float has_tag(const SkTerm *term, SkFrame *frame) {
    const SkThing thing = sk_term_thing(term->operands[0], frame);
    const int32_t tag = term->operands[1]->value.tag;
    return sk_as_number(sk_is_entity(thing) &&
                        term->vocabulary->has_tag(frame->subject.host, thing, tag));
}

const SkFunction SK_THING_FUNCTIONS[] = {
    {"point", "nn", SK_THING, 0, {.value = point}, "point(x, y)", "a place on the map"},
    {"position",
     "t",
     SK_THING,
     0,
     {.value = position},
     "position(thing)",
     "the point where the thing is now"},
    {"either",
     "tt+",
     SK_THING,
     0,
     {.value = either},
     "either(thing, thing, ...)",
     "the first that exists"},
    {"distance",
     "t|t",
     SK_NUMBER,
     SK_SITUATIONAL | SK_COSTLY,
     {distance},
     "distance(thing[, other])",
     "metres from the agent, or from the other thing; infinite if one doesn't exist"},
    {"exists",
     "t",
     SK_NUMBER,
     SK_BOOLEAN,
     {exists},
     "exists(thing)",
     "whether the agent knows of it"},
    {"is",
     "tg",
     SK_NUMBER,
     SK_SITUATIONAL | SK_BOOLEAN | SK_COSTLY,
     {has_tag},
     "is(thing, tag)",
     "whether it has the tag"},
    {0},
};

const SkFunction *const SK_FUNCTION_TABLES[] = {SK_ARITHMETIC, SK_CURVES,        SK_THING_FUNCTIONS,
                                                SK_QUERIES,    SK_PLACE_QUERIES, NULL};

const SkFunction *sk_find_function(const char *name) {
    for (const SkFunction *const *table = SK_FUNCTION_TABLES; *table; table++) {
        for (const SkFunction *function = *table; function->name; function++) {
            if (strcasecmp(name, function->name) == 0) {
                return function;
            }
        }
    }
    return NULL;
}

SkValue sk_read_fixed(void *host, const SkValue *arguments, uint32_t data) {
    (void)host, (void)arguments;
    return (SkValue){.number = (float)data};
}

SkValue sk_read_nothing(void *host, const SkValue *arguments, uint32_t data) {
    (void)host, (void)arguments, (void)data;
    return (SkValue){.thing = sk_nothing()};
}
