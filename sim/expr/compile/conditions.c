// The condition compiler, and its tests. `and`, `or` and `not` become jumps, and a comparison with
// a constant becomes an interval. NaN lies in no interval, which makes its comparisons false. Each
// test ends in a tail call to the next.
#include "sim/expr/compile/conditions.h"

#include "sim/expr/eval/queries.h"

enum {
    MAX_CHEAP_COST = 16
};

#define BRANCH(passes)                                                                             \
    if (passes) {                                                                                  \
        return sk_tests_hold(test->next[true], frame);                                             \
    }                                                                                              \
    __asm__(""); /* keeps it a branch, which the processor can run ahead of */                     \
    return sk_tests_hold(test->next[false], frame)

SK_HOT bool is_within(const SkTest *test, float number) {
    return number >= test->low && number <= test->high;
}

static bool fact_within(const SkTest *test, SkFrame *frame) {
    BRANCH(is_within(test, sk_fact(frame, test->fact)));
}

static bool fact_nonzero(const SkTest *test, SkFrame *frame) {
    BRANCH(fabsf(sk_fact(frame, test->fact)) > 0);
}

// `other_fact` is a bit.
static bool fact_has_bit(const SkTest *test, SkFrame *frame) {
    BRANCH(*(const uint32_t *)((const char *)frame->subject.facts + test->fact) & test->other_fact);
}

// In these two, `low` and `high` are the factors of the two facts.
static bool fact_below(const SkTest *test, SkFrame *frame) {
    BRANCH(test->low * sk_fact(frame, test->fact) < test->high * sk_fact(frame, test->other_fact));
}

static bool fact_at_most(const SkTest *test, SkFrame *frame) {
    BRANCH(test->low * sk_fact(frame, test->fact) <= test->high * sk_fact(frame, test->other_fact));
}

static bool term_within(const SkTest *test, SkFrame *frame) {
    BRANCH(is_within(test, test->term->evaluate.number(test->term, frame)));
}

static bool term_nonzero(const SkTest *test, SkFrame *frame) {
    BRANCH(fabsf(test->term->evaluate.number(test->term, frame)) > 0);
}

static bool thing_exists(const SkTest *test, SkFrame *frame) {
    BRANCH(sk_term_thing(test->term, frame).id != SK_NOTHING);
}

static bool terms_below(const SkTest *test, SkFrame *frame) {
    const float left = sk_operand(test->term, 0, frame);
    BRANCH(left < sk_operand(test->term, 1, frame));
}

static bool end_false(const SkTest *test, SkFrame *frame) {
    (void)test, (void)frame;
    return false;
}

static bool end_true(const SkTest *test, SkFrame *frame) {
    (void)test, (void)frame;
    return true;
}

static const SkTest ENDS[] = {{.run = end_false}, {.run = end_true}};

const SkTest *sk_final_test(bool result) {
    return &ENDS[result];
}

static SkTest within(const SkTerm *term, SkBounds accepted) {
    return (SkTest){.run = term->form == SK_FACT ? fact_within : term_within,
                    .low = accepted.low,
                    .high = accepted.high,
                    .fact = term->data,
                    .term = term};
}

// Whether the term is a fact, or a fact times an ordinary constant.
static bool is_scaled_fact(const SkTerm *term, float *scale, uint32_t *fact) {
    *scale = 1;
    if (sk_term_is(term, SK_OP_MULTIPLY)) {
        const int constant_at = term->operands[1]->form == SK_CONSTANT;
        const SkTerm *constant = term->operands[constant_at];
        *scale = constant->form == SK_CONSTANT ? constant->value.number : 0;
        term = term->operands[!constant_at];
    }
    *fact = term->data;
    return term->form == SK_FACT && isnormal(*scale);
}

// For `is(self, tag)`, the tag's bit among the agent's facts, if it has one; else 0.
static uint32_t own_tag_bit(const SkTerm *term) {
    if (!sk_term_calls(term, "is") || !sk_is_sense_call(term->operands[0])) {
        return 0;
    }
    const SkBatching *batching = term->vocabulary->batching;
    const int32_t tag = term->operands[1]->value.tag;
    return batching && term->operands[0]->sense->read == batching->read_self && tag < 32
               ? batching->own_tag_mask & 1u << tag
               : 0;
}

// Picks the most specialised test for a term that isn't logic.
static SkTest select_test(const SkTerm *term) {
    SkBounds accepted;
    const SkTerm *compared = sk_compared_with_constant(term, &accepted);
    if (compared) {
        return within(compared, accepted);
    }
    const bool strict = sk_term_is(term, SK_OP_BELOW);
    SkTest test = {.run = strict ? fact_below : fact_at_most};
    if ((strict || sk_term_is(term, SK_OP_AT_MOST)) &&
        is_scaled_fact(term->operands[0], &test.low, &test.fact) &&
        is_scaled_fact(term->operands[1], &test.high, &test.other_fact)) {
        return test;
    }
    if (own_tag_bit(term)) {
        return (SkTest){.run = fact_has_bit,
                        .fact = term->vocabulary->batching->own_tags_at,
                        .other_fact = own_tag_bit(term)};
    }
    if (sk_term_calls(term, "exists")) {
        return (SkTest){.run = thing_exists, .term = term->operands[0]};
    }
    return (SkTest){.run = term->form == SK_FACT ? fact_nonzero
                           : strict              ? terms_below
                                                 : term_nonzero,
                    .fact = term->data,
                    .term = term};
}

// Whether the term asks about something that the scenario doesn't have.
static bool is_never_true(const SkTerm *term) {
    const SkTerm *const *operands = (const SkTerm *const *)term->operands;
    if (sk_term_calls(term, "exists")) {
        return sk_is_empty_query(operands[0]) ||
               (sk_is_sense_call(operands[0]) && operands[0]->sense->read == sk_read_nothing);
    }
    return sk_term_calls(term, "is") && !(term->traits & SK_DRAWS) && term->vocabulary->batching &&
           term->vocabulary->batching->is_unused_tag[operands[1]->value.tag];
}

// Whether the term is worked out from the agent's facts alone, with no call to the host.
static bool is_cheap(const SkTerm *term) {
    if (term->form != SK_COMPUTED || own_tag_bit(term) || is_never_true(term)) {
        return true;
    }
    if (sk_is_sense_call(term)) {
        return term->sense->read == sk_read_fixed;
    }
    bool cheap = term->cost <= MAX_CHEAP_COST && !(term->traits & (SK_COSTLY | SK_VOLATILE));
    for (int i = 0; i < term->count && cheap; i++) {
        cheap = is_cheap(term->operands[i]);
    }
    return cheap;
}

static const SkTest *compile_jumps(SkCompiler *compiler, const SkTerm *term, const SkTest *on_true,
                                   const SkTest *on_false);

// One run of `and`, or of `or`.
typedef struct {
    SkCompiler *compiler;
    SkOperator op;
    const SkTest *decided; // where to go once an operand settles it
    bool reorders;
} Chain;

// Compiles the chain's operands that move to its front, or else those that don't, to run before
// `rest`.
static const SkTest *compile_operands(const Chain *chain, const SkTerm *term, bool front,
                                      const SkTest *rest) {
    if (sk_term_is(term, chain->op)) {
        rest = compile_operands(chain, term->operands[1], front, rest);
        return compile_operands(chain, term->operands[0], front, rest);
    }
    if ((chain->reorders && is_cheap(term)) != front) {
        return rest;
    }
    return chain->op == SK_OP_AND ? compile_jumps(chain->compiler, term, rest, chain->decided)
                                  : compile_jumps(chain->compiler, term, chain->decided, rest);
}

// Cheap operands go first, unless that would change which random numbers are drawn.
static const SkTest *compile_chain(SkCompiler *compiler, const SkTerm *term, const SkTest *on_true,
                                   const SkTest *on_false) {
    const bool all = sk_term_is(term, SK_OP_AND);
    const Chain chain = {compiler, all ? SK_OP_AND : SK_OP_OR, all ? on_false : on_true,
                         !(term->traits & SK_DRAWS)};
    return compile_operands(&chain, term, true,
                            compile_operands(&chain, term, false, all ? on_true : on_false));
}

// Tests are made last first, so a jump's target always exists.
static const SkTest *compile_jumps(SkCompiler *compiler, const SkTerm *term, const SkTest *on_true,
                                   const SkTest *on_false) {
    SkTerm *const *operands = term->operands;
    if (term->form == SK_CONSTANT) {
        return sk_is_truthy(term->value.number) ? on_true : on_false;
    }
    if (sk_is_sense_call(term) && term->sense->read == sk_read_fixed) {
        return term->data ? on_true : on_false;
    }
    if (is_never_true(term)) {
        return on_false;
    }
    if (on_true == on_false && !(term->traits & SK_DRAWS)) {
        return on_true;
    }
    if (sk_term_is(term, SK_OP_NOT)) {
        return compile_jumps(compiler, operands[0], on_false, on_true);
    }
    if (sk_term_is(term, SK_OP_AND) || sk_term_is(term, SK_OP_OR)) {
        return compile_chain(compiler, term, on_true, on_false);
    }
    SkTest test = select_test(term);
    test.next[true] = on_true;
    test.next[false] = on_false;
    compiler->work += sizeof test;
    return sk_arena_copy(compiler->arena, &test, 1, sizeof test);
}

const SkTest *sk_prepend_tests(SkCompiler *compiler, const SkTerm *term, const SkTest *rest) {
    return compile_jumps(compiler, term, rest, &ENDS[false]);
}

void sk_compile_tests(SkCompiler *compiler, SkTerm *term) {
    if (!term->test) {
        term->test = sk_prepend_tests(compiler, term, &ENDS[true]);
    }
}
