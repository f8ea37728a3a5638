// `and`, `or` and `not` become jumps, and a comparison with a constant becomes an interval. NaN
// lies in no interval, which makes its comparisons false. Each test ends by calling the next, which
// the compiler turns into a jump.
#include "sim/expr/compile/conditions.h"

#define GO_ON(passes)                                                                              \
    if (passes) {                                                                                  \
        return sk_tests_hold(test->next[true], frame);                                             \
    }                                                                                              \
    __asm__(""); /* keeps it a branch, which the processor can run ahead of */                     \
    return sk_tests_hold(test->next[false], frame)

SK_HOT bool is_within(const SkTest *test, float number) {
    return number >= test->low && number <= test->high;
}

static bool fact_at_least(const SkTest *test, SkFrame *frame) {
    GO_ON(sk_fact(frame, test->fact) >= test->low);
}

static bool fact_within(const SkTest *test, SkFrame *frame) {
    GO_ON(is_within(test, sk_fact(frame, test->fact)));
}

static bool fact_size(const SkTest *test, SkFrame *frame) {
    GO_ON(fabsf(sk_fact(frame, test->fact)) > 0);
}

// In these two, `low` and `high` are the factors of the two facts.
static bool fact_below(const SkTest *test, SkFrame *frame) {
    GO_ON(test->low * sk_fact(frame, test->fact) < test->high * sk_fact(frame, test->other_fact));
}

static bool fact_at_most(const SkTest *test, SkFrame *frame) {
    GO_ON(test->low * sk_fact(frame, test->fact) <= test->high * sk_fact(frame, test->other_fact));
}

// No processor foresees a coin, so this one doesn't branch. The draws that pass are a range of the
// 24-bit numbers behind sk_pcg_unit(): `other_fact` of them, from `fact` on.
static bool draw_within(const SkTest *test, SkFrame *frame) {
    SkPcg rng = *frame->subject.random;
    do {
        test = test->next[(sk_pcg_next(&rng) >> 8) - test->fact < test->other_fact];
    } while (test->run == draw_within);
    frame->subject.random->state = rng.state;
    return sk_tests_hold(test, frame);
}

static bool term_within(const SkTest *test, SkFrame *frame) {
    GO_ON(is_within(test, test->term->evaluate.number(test->term, frame)));
}

__attribute__((noinline)) static bool term_size(const SkTest *test, SkFrame *frame) {
    GO_ON(fabsf(test->term->evaluate.number(test->term, frame)) > 0);
}

// The tests from here on save the calls between a test and what is commonly asked in it.

static bool plain_sense_size(const SkTest *test, SkFrame *frame) {
    const SkTerm *term = test->term;
    float *memo = &frame->memo[term->memo_slot].number;
    if (sk_claims_memo(term, frame)) {
        *memo = term->sense->read(frame->subject.host, NULL, term->data).number;
    }
    GO_ON(fabsf(*memo) > 0);
}

static bool ready_in_reach(const SkTest *test, SkFrame *frame) {
    const SkVocabulary *vocabulary = test->term->vocabulary;
    const SkThing thing = sk_ready_thing(test->term->operands[0], frame);
    const float distance2 = sk_distance2(thing.at, sk_own_place(vocabulary, frame));
    const float sure = sk_fact(frame, vocabulary->reach.sure_at);
    if (thing.id != SK_NOTHING && distance2 <= sure * sure) {
        return sk_tests_hold(test->next[true], frame);
    }
    const float doubt = sk_doubtful_reach(&vocabulary->reach, frame);
    return SK_RARELY(thing.id != SK_NOTHING && distance2 <= doubt * doubt)
               ? term_size(test, frame)
               : sk_tests_hold(test->next[false], frame);
}

static bool thing_exists(const SkTest *test, SkFrame *frame) {
    GO_ON(sk_term_thing(test->term, frame).id != SK_NOTHING);
}

static bool ready_distance_within(const SkTest *test, SkFrame *frame) {
    const SkThing thing = sk_ready_thing(test->term->operands[0], frame);
    GO_ON(
        is_within(test, thing.id == SK_NOTHING
                            ? INFINITY
                            : sk_distance(sk_own_place(test->term->vocabulary, frame), thing.at)));
}

static bool terms_below(const SkTest *test, SkFrame *frame) {
    const float left = sk_operand(test->term, 0, frame);
    GO_ON(left < sk_operand(test->term, 1, frame));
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

const SkTest *sk_end_of_tests(bool result) {
    return &ENDS[result];
}

static SkTest within(const SkTerm *term, SkBounds accepted) {
    SkTest test = {.run = term_within,
                   .low = accepted.low,
                   .high = accepted.high,
                   .fact = term->data,
                   .term = term};
    if (term->form == SK_FACT) {
        test.run = accepted.high == INFINITY ? fact_at_least : fact_within;
    } else if (sk_is_of_ready_thing(term) && term->function == sk_find_function("distance")) {
        test.run = ready_distance_within;
    } else if (term->function && term->count == 0 && term->traits & SK_DRAWS) {
        const float first = ceilf(sk_clamp(accepted.low, 0, 1) * 0x1p24f);
        const float end =
            accepted.high < 0 ? 0 : floorf(sk_min(accepted.high * 0x1p24f, 0x1p24f - 1)) + 1;
        test.run = draw_within;
        test.fact = (uint32_t)first;
        test.other_fact =
            accepted.low <= accepted.high && first < end ? (uint32_t)(end - first) : 0;
    }
    return test;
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

// The one test for a term that isn't logic.
static SkTest fuse(const SkTerm *term) {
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
    if (term->function == sk_find_function("exists")) {
        return (SkTest){.run = thing_exists, .term = term->operands[0]};
    }
    return (SkTest){.run = term->form == SK_FACT                             ? fact_size
                           : sk_is_read(term) && term->count == 0            ? plain_sense_size
                           : sk_is_reach(term) && sk_is_of_ready_thing(term) ? ready_in_reach
                           : strict                                          ? terms_below
                                                                             : term_size,
                    .fact = term->data,
                    .term = term};
}

// Tests are made last first, so a jump's target always exists.
static const SkTest *lay_out_jumps(SkCompiler *compiler, const SkTerm *term, const SkTest *on_true,
                                   const SkTest *on_false) {
    SkTerm *const *operands = term->operands;
    if (term->form == SK_CONSTANT) {
        return sk_is_truth(term->value.number) ? on_true : on_false;
    }
    if (sk_is_read(term) && term->sense->read == sk_read_fixed) {
        return term->data ? on_true : on_false;
    }
    if (on_true == on_false && !(term->traits & SK_DRAWS)) {
        return on_true;
    }
    if (sk_term_is(term, SK_OP_NOT)) {
        return lay_out_jumps(compiler, operands[0], on_false, on_true);
    }
    if (sk_term_is(term, SK_OP_AND) || sk_term_is(term, SK_OP_OR)) {
        const SkTest *second = lay_out_jumps(compiler, operands[1], on_true, on_false);
        return sk_term_is(term, SK_OP_AND) ? lay_out_jumps(compiler, operands[0], second, on_false)
                                           : lay_out_jumps(compiler, operands[0], on_true, second);
    }
    SkTest test = fuse(term);
    test.next[true] = on_true;
    test.next[false] = on_false;
    compiler->work += sizeof test;
    return sk_arena_copy(compiler->arena, &test, 1, sizeof test);
}

void sk_lay_out_tests(SkCompiler *compiler, SkTerm *term) {
    if (!term->test) {
        term->test = lay_out_jumps(compiler, term, &ENDS[true], &ENDS[false]);
    }
}
