// Term construction: constant folding, sharing of equal terms, and memoising of those used twice.
#include "sim/expr/compile/compiler.h"

#include "sim/expr/compile/conditions.h"
#include "sim/expr/compile/query_program.h"
#include "sim/expr/eval/queries.h"

#include <search.h>

enum {
    ASSUMED_CANDIDATES = 16,
    ASSUMED_PLACES = 64,
    LONG_ARITHMETIC = 4 // the cost from which it is slower than a memo
};

// A term on the stack, before it is interned.
typedef union {
    SkTerm term;
    unsigned char room[sizeof(SkTerm) + SK_MAX_OPERANDS * sizeof(SkTerm *)];
} TermBuffer;

static float constant_number(const SkTerm *term, SkFrame *frame) {
    (void)frame;
    return term->value.number;
}

static SkValue constant_value(const SkTerm *term, SkFrame *frame) {
    (void)frame;
    return term->value;
}

static float fact(const SkTerm *term, SkFrame *frame) {
    return sk_fact(frame, term->data);
}

static SkValue fact_thing(const SkTerm *term, SkFrame *frame) {
    return (SkValue){.thing = sk_ready_thing(term, frame)};
}

static SkValue plain_sense(const SkTerm *term, SkFrame *frame) {
    return term->sense->read(frame->subject.host, NULL, term->data);
}

static SkValue sense_value(const SkTerm *term, SkFrame *frame) {
    SkValue arguments[SK_MAX_OPERANDS];
    for (int i = 0; i < term->count; i++) {
        sk_term_store(term->operands[i], frame, &arguments[i]);
    }
    return term->sense->read(frame->subject.host, arguments, term->data);
}

static float sense_number(const SkTerm *term, SkFrame *frame) {
    return sense_value(term, frame).number;
}

static float plain_number(const SkTerm *term, SkFrame *frame) {
    return plain_sense(term, frame).number;
}

static float sense_of_thing(const SkTerm *term, SkFrame *frame) {
    const SkValue argument = {.thing = sk_term_thing(term->operands[0], frame)};
    return term->sense->read(frame->subject.host, &argument, term->data).number;
}

// These two are not inlined, so that a memo hit needs no registers saved.
__attribute__((noinline)) static float fill_number(const SkTerm *term, SkFrame *frame,
                                                   float *memo) {
    return *memo = term->compute.number(term, frame);
}

__attribute__((noinline)) static SkValue fill_value(const SkTerm *term, SkFrame *frame,
                                                    SkValue *memo) {
    return *memo = term->compute.value(term, frame);
}

// Marks the term's memo slot as filled. Returns true if it wasn't, and the caller must fill it.
static bool claims_memo(const SkTerm *term, SkFrame *frame) {
    if (frame->known & term->memo_bit) {
        return false;
    }
    frame->known |= term->memo_bit;
    return true;
}

static float memo_number(const SkTerm *term, SkFrame *frame) {
    float *memo = &frame->memo[term->memo_slot].number;
    return claims_memo(term, frame) ? fill_number(term, frame, memo) : *memo;
}

static SkValue memo_value(const SkTerm *term, SkFrame *frame) {
    SkValue *memo = &frame->memo[term->memo_slot];
    if (claims_memo(term, frame)) {
        return fill_value(term, frame, memo);
    }
    return *memo;
}

static SkTermTable *term_table(SkCompiler *compiler) {
    return compiler->shared_terms ? compiler->shared_terms : &compiler->own_terms;
}

static bool is_query(const SkFunction *function) {
    return function && strchr(function->parameters, 'q');
}

// Counts `times` more uses of the term and of its operands, and gives a costly term a memo slot at
// its second use. `in_loop` says that its user is evaluated for each candidate of a query, which
// makes any function worth a slot.
static void count_uses(SkCompiler *compiler, SkTerm *term, int times, bool in_loop) {
    const int before = term->uses;
    if (before >= 2) {
        return;
    }
    // A method may try an action before it runs it, and a place is too costly to choose twice.
    term->uses += term->function == SK_PLACE_QUERIES ? 2 : times;
    const bool varies = term->traits & (SK_READS_IT | SK_READS_PLACE);
    // A function of a thing in the facts is as quick to recompute as to look up.
    const bool cheap = sk_takes_fact_thing(term) && term->function;
    const bool costly = term->traits & SK_COSTLY || (in_loop && term->depth > 1) ||
                        (term->cost >= LONG_ARITHMETIC && !(term->traits & SK_BOOLEAN));
    const bool memoisable = costly && !cheap && !varies && !(term->traits & SK_VOLATILE);
    if (term->uses >= 2 && memoisable && term_table(compiler)->memo_count < SK_MEMO_SLOTS) {
        term->memo_slot = (size_t)term_table(compiler)->memo_count++;
        term->memo_bit = UINT64_C(1) << term->memo_slot;
        term->compute = term->evaluate;
        term->evaluate = term->type == SK_NUMBER ? (SkEvaluator){.number = memo_number}
                                                 : (SkEvaluator){.value = memo_value};
        times = before == 0;
    }
    for (int i = 0; i < term->count && times > 0; i++) {
        const bool repeats = is_query(term->function) || term->function == SK_PLACE_QUERIES;
        count_uses(compiler, term->operands[i], repeats ? 2 : times, varies);
    }
}

void sk_memoise(SkCompiler *compiler, SkTerm *term) {
    if (term->uses == 0) {
        term->uses = 1; // its operands are counted already, by whoever else evaluates them
        count_uses(compiler, term, term->traits & SK_VOLATILE ? 0 : 1, false);
    }
}

static int compare_terms(const void *left, const void *right) {
    const SkTerm *const both[] = {left, right};
    // Operands tell most terms apart.
    for (int i = 0; i < both[0]->count && i < both[1]->count; i++) {
        const uintptr_t a = (uintptr_t)both[0]->operands[i], b = (uintptr_t)both[1]->operands[i];
        if (a != b) {
            return a < b ? -1 : 1;
        }
    }
    if (both[0]->count != both[1]->count) {
        return both[0]->count - both[1]->count;
    }
    uint64_t keys[2][6];
    for (int i = 0; i < 2; i++) {
        const SkTerm *term = both[i];
        keys[i][0] = (uintptr_t)term->function;
        keys[i][1] = (uintptr_t)term->row;
        keys[i][2] = (uint64_t)term->data << 32 | term->traits;
        keys[i][3] = term->type << 8 | term->form;
        memcpy(&keys[i][4], &term->value, sizeof term->value);
    }
    return memcmp(keys[0], keys[1], sizeof keys[0]);
}

static void init_term(TermBuffer *buffer, SkType type, unsigned traits, SkTerm *const *operands,
                      int count) {
    SkTerm *term = memset(buffer, 0, sizeof(SkTerm));
    term->type = type;
    term->traits = traits;
    term->count = count;
    term->cost = 1;
    for (int i = 0; i < count; i++) {
        term->operands[i] = operands[i];
        term->traits |= operands[i]->traits & SK_INHERITED;
        term->needs |= operands[i]->needs;
        term->cost += operands[i]->cost;
        term->depth = operands[i]->depth < term->depth ? term->depth : operands[i]->depth + 1;
    }
}

static SkTerm *intern(SkCompiler *compiler, const SkTerm *buffer) {
    SkTerm *const *found = tfind(buffer, &term_table(compiler)->tree, compare_terms);
    if (found) {
        return *found;
    }
    const size_t size = sizeof *buffer + (size_t)buffer->count * sizeof(SkTerm *);
    SkTerm *term = sk_arena_copy(compiler->arena, buffer, 1, size);
    term->impossible = sk_is_impossible(term);
    compiler->work += 2 * size;
    sk_allocated(tsearch(term, &term_table(compiler)->tree, compare_terms));
    return term;
}

static void free_nothing(void *term) {
    (void)term;
}

void sk_term_table_free(SkTermTable *table) {
    tdestroy(table->tree, free_nothing);
    table->tree = NULL;
}

SkTerm *sk_name_term(SkCompiler *compiler, SkTerm *term, const char *text, int length) {
    // Another compiler's author may have another name for the same variable or constant.
    if (compiler->shared_terms && term->count == 0 && term->text &&
        (term->text_length != length || memcmp(term->text, text, (size_t)length) != 0)) {
        term = sk_arena_copy(compiler->arena, term, 1, sizeof *term);
        term->text = NULL;
        compiler->work += sizeof *term;
    }
    if (!term->text) {
        term->text = text;
        term->text_length = length;
    }
    return term;
}

void sk_compiler_end(SkCompiler *compiler) {
    sk_term_table_free(&compiler->own_terms);
}

SkTerm *sk_make_constant(SkCompiler *compiler, SkType type, SkValue value, unsigned traits) {
    TermBuffer buffer;
    init_term(&buffer, type, traits & SK_TUNABLE, NULL, 0);
    buffer.term.form = SK_CONSTANT;
    memcpy(&buffer.term.value, &value, type == SK_THING ? sizeof value : sizeof(float));
    buffer.term.evaluate = type == SK_NUMBER ? (SkEvaluator){.number = constant_number}
                                             : (SkEvaluator){.value = constant_value};
    return intern(compiler, &buffer.term);
}

static SkTerm *make_folded(SkCompiler *compiler, float number, unsigned traits) {
    return sk_make_constant(compiler, SK_NUMBER, (SkValue){.number = number}, traits);
}

SkTerm *sk_make_number(SkCompiler *compiler, float number) {
    return make_folded(compiler, number, 0);
}

// Compiles the tests of operands that are conditions. Logic within logic needs none of its own.
static void prepare_operands(SkCompiler *compiler, const SkTerm *term) {
    for (int i = 0; i < term->count && !sk_is_logic(term); i++) {
        const bool condition = i == 0 && term->function && term->function->parameters[0] == 'c';
        if (condition || sk_is_logic(term->operands[i])) {
            sk_compile_tests(compiler, term->operands[i]);
        }
    }
}

// Folds `and`, `or` or `not` to a constant if its constant operands settle it; else NULL.
static SkTerm *fold_logic(SkCompiler *compiler, const SkTerm *term) {
    const bool decisive = sk_term_is(term, SK_OP_OR), negates = sk_term_is(term, SK_OP_NOT);
    int constants = 0;
    for (int i = 0; i < term->count; i++) {
        const SkTerm *operand = term->operands[i];
        if (operand->form == SK_CONSTANT && sk_is_truthy(operand->value.number) == decisive) {
            return make_folded(compiler, sk_as_number(decisive != negates), operand->traits);
        }
        constants += operand->form == SK_CONSTANT;
    }
    return constants == term->count
               ? make_folded(compiler, sk_as_number(decisive == negates), term->traits)
               : NULL;
}

// Moves the `is(it, tag)` conjuncts of a filter into `tags`. Returns the rest, or NULL.
static SkTerm *extract_tags(SkCompiler *compiler, SkTerm *filter, SkTerm **tags, int *count) {
    if (sk_term_calls(filter, "is") && sk_term_is(filter->operands[0], SK_OP_IT) &&
        *count < SK_MAX_QUERY_TAGS) {
        tags[(*count)++] = filter->operands[1];
        return NULL;
    }
    if (!sk_term_is(filter, SK_OP_AND)) {
        return filter;
    }
    SkTerm *left = extract_tags(compiler, filter->operands[0], tags, count);
    SkTerm *right = extract_tags(compiler, filter->operands[1], tags, count);
    return !left ? right : !right ? left : sk_make_operation(compiler, SK_OP_AND, left, right);
}

static SkTerm *make_query(SkCompiler *compiler, const SkFunction *function, SkTerm *const *given,
                          int count) {
    const int filter_at = function->parameters[0] == 'k';
    SkTerm *operands[2 + SK_MAX_QUERY_TAGS] = {given[0]}, **tags = operands + filter_at + 1;
    int tag_count = 0;
    SkTerm *rest =
        count > filter_at ? extract_tags(compiler, given[filter_at], tags, &tag_count) : NULL;
    if (!rest || rest->form == SK_CONSTANT) {
        rest = sk_make_number(compiler, sk_as_number(!rest || sk_is_truthy(rest->value.number)));
    }
    operands[filter_at] = rest;

    TermBuffer buffer;
    SkTerm *query = &buffer.term;
    init_term(&buffer, function->result, function->traits, operands, filter_at + 1 + tag_count);
    query->traits &= ~(unsigned)SK_READS_IT;
    query->cost *= ASSUMED_CANDIDATES;
    query->function = function;

    query->vocabulary = compiler->vocabulary;
    query->data = (uint32_t)tag_count;
    query = intern(compiler, query);
    if (!query->query) {
        sk_compile_query(compiler, query);
    }
    return query;
}

// The part of a term's cost that lies in queries over agents whose answer is the same for every
// place. They are memoised, so `best_place` pays for them once.
static int place_invariant_cost(const SkTerm *term) {
    const bool query = is_query(term->function);
    if (query && !(term->traits & (SK_READS_PLACE | SK_VOLATILE))) {
        return term->cost - 1;
    }
    int cost = 0;
    for (int i = 0; i < term->count && term->function != SK_PLACE_QUERIES; i++) {
        cost += place_invariant_cost(term->operands[i]);
    }
    return query ? ASSUMED_CANDIDATES * cost : cost;
}

// Its score and its filter, which follow the centre and the radius, read a `place` of its own.
static void prepare_place_query(SkTerm *query) {
    SkTerm *const *operands = query->operands;
    query->traits &= ~(unsigned)SK_READS_PLACE;
    query->traits |= (operands[0]->traits | operands[1]->traits) & SK_READS_PLACE;
    for (int i = 2; i < query->count; i++) {
        query->cost +=
            (ASSUMED_PLACES - 1) * (operands[i]->cost - place_invariant_cost(operands[i]));
    }
}

SkTerm *sk_make_call(SkCompiler *compiler, const SkFunction *function, SkTerm *const *operands,
                     int count) {
    if (is_query(function)) {
        return make_query(compiler, function, operands, count);
    }
    TermBuffer buffer;
    SkTerm *term = &buffer.term;
    init_term(&buffer, function->result, function->traits, operands, count);
    term->function = function;
    term->evaluate = function->evaluate;
    term->vocabulary = compiler->vocabulary;
    term->form = sk_term_is(term, SK_OP_IT) ? SK_CANDIDATE : SK_COMPUTED;
    if (sk_is_logic(term)) {
        SkTerm *folded = fold_logic(compiler, term);
        return folded ? folded : intern(compiler, term);
    }
    if (function == SK_PLACE_QUERIES) {
        prepare_place_query(term);
    }
    prepare_operands(compiler, term);
    if (!(term->traits & SK_SITUATIONAL)) {
        SkFrame empty_frame = {0};
        return sk_make_constant(compiler, term->type, sk_term_value(term, &empty_frame),
                                term->traits);
    }
    term = intern(compiler, term);
    if (function == SK_PLACE_QUERIES && !term->query) {
        sk_compile_place_query(compiler, term);
    }
    return term;
}

SkTerm *sk_make_operation(SkCompiler *compiler, SkOperator op, SkTerm *left, SkTerm *right) {
    SkTerm *const operands[] = {left, right};
    return sk_make_call(compiler, &SK_OPERATORS[op], operands, (left != NULL) + (right != NULL));
}

SkTerm *sk_make_sense(SkCompiler *compiler, const SkSense *sense, SkTerm *const *operands,
                      int count) {
    TermBuffer buffer;
    SkTerm *term = &buffer.term;
    init_term(&buffer, sense->result, SK_SITUATIONAL | (sense->read ? SK_COSTLY : 0), operands,
              count);
    term->sense = sense;
    term->vocabulary = compiler->vocabulary;
    term->data = sense->data;
    term->needs |= sense->needs;
    term->form = sense->read ? SK_COMPUTED : SK_FACT;
    if (sense->result == SK_NUMBER) {
        const bool of_thing = count == 1 && operands[0]->type == SK_THING;
        term->evaluate.number = !sense->read ? fact
                                : of_thing   ? sense_of_thing
                                : count      ? sense_number
                                             : plain_number;
    } else {
        term->evaluate.value = !sense->read ? fact_thing : count ? sense_value : plain_sense;
        term->value.tag = (int32_t)compiler->vocabulary->fact_stride;
    }
    prepare_operands(compiler, term);
    return intern(compiler, term);
}

SkTerm *sk_make_member(SkCompiler *compiler, const SkMember *member, SkTerm *thing) {
    const SkFunction *function = &SK_OPERATORS[SK_OP_MEMBER];
    TermBuffer buffer;
    init_term(&buffer, SK_NUMBER, function->traits, &thing, 1);
    buffer.term.function = function;
    buffer.term.evaluate = function->evaluate;
    buffer.term.member = member;
    buffer.term.data = member->data;
    return intern(compiler, &buffer.term);
}

SkTerm *sk_make_reader(SkCompiler *compiler, const SkFunction *function, uint32_t offset,
                       int32_t detail) {
    TermBuffer buffer;
    init_term(&buffer, function->result, function->traits, NULL, 0);
    buffer.term.function = function;
    buffer.term.evaluate = function->evaluate;
    buffer.term.vocabulary = compiler->vocabulary;
    buffer.term.data = offset;
    buffer.term.value.tag = detail;
    return intern(compiler, &buffer.term);
}

void sk_finish_value(SkCompiler *compiler, SkTerm *term) {
    if (sk_is_logic(term)) {
        sk_compile_tests(compiler, term);
    }
    compiler->needs |= term->needs;
    count_uses(compiler, term, 1, false);
}

const SkTest *sk_finish_condition(SkCompiler *compiler, SkTerm *term) {
    sk_compile_tests(compiler, term);
    sk_finish_value(compiler, term);
    return term->test;
}
