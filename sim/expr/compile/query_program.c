// The query compiler: gathers a query's tags, and turns its filter and key into steps for
// query_simd.h or place_simd.h.
#include "sim/expr/compile/query_program.h"

#include "sim/expr/compile/conditions.h"
#include "sim/expr/eval/queries.h"

#include <stdlib.h>

enum {
    // Registers from this one on keep the senses that load_senses() has read.
    FIRST_KEPT_REGISTER = 8
};

// The dearest thing that some steps do.
typedef enum {
    INLINE,
    ONE_CALL,
    BATCHED_SENSE,
    CALL_FOR_EACH
} Cost;

typedef struct {
    SkTerm *term;
    Cost cost;
} Conjunct;

typedef struct {
    SkCompiler *compiler;
    const SkBatching *batching;
    SkQueryStep *steps;
    size_t count, capacity;
    float (*constants)[SK_BATCH_SIZE];
    size_t constant_count, constant_capacity;
    Conjunct *conjuncts; // of the filter
    size_t conjunct_count, conjunct_capacity;
    unsigned filter_costs;       // a bit for each Cost among them
    const SkFunction *candidate; // `it` or `place`
    bool wants_remembered, only_in_range;
    float within2;
    Cost cost;
    const SkTerm *kept[SK_QUERY_REGISTERS - FIRST_KEPT_REGISTER];
    uint32_t kept_count;
} Program;

static SkLanesSource in_register(uint32_t number) {
    return (SkLanesSource){SK_IN_REGISTERS, number * (uint32_t)sizeof(float[SK_BATCH_SIZE])};
}

static SkLanesSource emit(Program *program, SkQueryStep step) {
    program->steps =
        sk_reserve(program->steps, &program->capacity, program->count + 1, sizeof step);
    program->steps[program->count++] = step;
    return in_register(step.target);
}

static SkLanesSource constant(Program *program, float number) {
    const size_t index = program->constant_count++, size = sizeof *program->constants;
    program->constants =
        sk_reserve(program->constants, &program->constant_capacity, index + 1, size);
    for (int lane = 0; lane < SK_BATCH_SIZE; lane++) {
        program->constants[index][lane] = number;
    }
    return (SkLanesSource){SK_IN_QUERY, (uint32_t)(offsetof(SkQuery, constants) + index * size)};
}

static bool varies(const Program *program, const SkTerm *term) {
    return term->traits & program->candidate->traits & (SK_READS_IT | SK_READS_PLACE);
}

static bool is_of_entity(const Program *program, const SkTerm *term) {
    return program->candidate != &SK_PLACE && term->count == 1 &&
           term->operands[0]->function == program->candidate;
}

// Which of one or two operands is the candidate, if the other doesn't depend on that; else -1.
static int candidate_position(const Program *program, const SkTerm *term) {
    for (int i = 0; i < term->count && term->count <= SK_MAX_BATCHED_ARGUMENTS; i++) {
        if (term->operands[i]->function == program->candidate &&
            (term->count == 1 || !varies(program, term->operands[!i]))) {
            return i;
        }
    }
    return -1;
}

static int32_t row_of(const Program *program, const SkTerm *term) {
    return is_of_entity(program, term) && sk_term_is(term, SK_OP_MEMBER)
               ? program->batching->row_of(term->member)
               : SK_NO_ROW;
}

static const SkBatchedSense *batched_form(const Program *program, const SkTerm *term) {
    return sk_is_sense_call(term) && candidate_position(program, term) >= 0
               ? program->batching->batched_form(term->sense)
               : NULL;
}

// The step that loads a term which isn't taken apart.
static SkQueryStep load(const Program *program, const SkTerm *term) {
    const int position = candidate_position(program, term);
    if (position >= 0 && sk_term_calls(term, "distance")) {
        return term->count == 1 ? (SkQueryStep){.operation = SK_LOAD_DISTANCE}
                                : (SkQueryStep){.operation = SK_LOAD_DISTANCE_TO,
                                                .term = term->operands[!position]};
    }
    const SkBatchedSense *form = batched_form(program, term);
    return (SkQueryStep){.operation = form                    ? SK_LOAD_SENSE
                                      : varies(program, term) ? SK_LOAD_EACH
                                                              : SK_LOAD_COMMON,
                         .form = form,
                         .position = position,
                         .term = term};
}

static void raise_cost(Program *program, Cost cost) {
    program->cost = cost > program->cost ? cost : program->cost;
}

static int find_kept(const Program *program, const SkTerm *term) {
    for (uint32_t i = 0; i < program->kept_count; i++) {
        if (program->kept[i] == term) {
            return (int)i;
        }
    }
    return -1;
}

// Emits steps that compute the term, using the registers from `target` on.
static SkLanesSource compute(Program *program, SkTerm *term, uint32_t target) {
    const int32_t row = row_of(program, term);
    if (row >= 0) {
        return (SkLanesSource){SK_IN_BATCH, (uint32_t)row};
    }
    if (find_kept(program, term) >= 0) {
        return in_register(FIRST_KEPT_REGISTER + (uint32_t)find_kept(program, term));
    }
    if (term->form == SK_CONSTANT || row == SK_ZERO_UNLESS_REMEMBERED) {
        return constant(program, term->form == SK_CONSTANT ? term->value.number : 0);
    }
    for (SkOperator op = SK_OP_ADD; op <= SK_OP_DIVIDE; op++) {
        if (varies(program, term) && sk_term_is(term, op) && target + 1 < FIRST_KEPT_REGISTER) {
            SkQueryStep step = {.operation = SK_LANES_ADD + (op - SK_OP_ADD), .target = target};
            step.a = compute(program, term->operands[0], target);
            step.b = compute(program, term->operands[1], target + 1);
            return emit(program, step);
        }
    }
    if (varies(program, term) && sk_term_calls(term, "abs")) {
        const SkLanesSource values = compute(program, term->operands[0], target);
        return emit(program,
                    (SkQueryStep){.operation = SK_LANES_ABS, .target = target, .a = values});
    }
    if (sk_is_logic(term)) {
        sk_compile_tests(program->compiler, term);
    }
    SkQueryStep step = load(program, term);
    step.target = target;
    const Cost cost = step.operation == SK_LOAD_DISTANCE || term->form != SK_COMPUTED ? INLINE
                      : step.operation == SK_LOAD_SENSE ? BATCHED_SENSE
                      : step.operation == SK_LOAD_EACH  ? CALL_FOR_EACH
                                                        : ONE_CALL;
    raise_cost(program, cost);
    return emit(program, step);
}

// Branch and bound for `best_place`. A score such as `2 * covered(place, threat) - distance(place)`
// has an upper bound in which each sense is at its best, 0 or 1. Rounding is monotonic, so that
// holds for floats too. A sense is read only for the places whose bound is above the best score so
// far.

// Whether the term rises with its operand (1), falls (-1), or may do either (0).
static int slope(const SkTerm *term, int operand) {
    if (sk_term_is(term, SK_OP_ADD) || sk_term_is(term, SK_OP_SUBTRACT)) {
        return operand == 1 && sk_term_is(term, SK_OP_SUBTRACT) ? -1 : 1;
    }
    const SkTerm *factor = sk_term_is(term, SK_OP_MULTIPLY) ? term->operands[!operand] : NULL;
    return !factor || factor->form != SK_CONSTANT || !isnormal(factor->value.number) ? 0
           : factor->value.number > 0                                                ? 1
                                                                                     : -1;
}

// The first sense in the term that is true or false, can be bounded, and has not been read; or
// NULL.
static SkTerm *first_unread(const Program *program, SkTerm *term) {
    const SkBatchedSense *form = batched_form(program, term);
    SkTerm *found = form && form->is_boolean && find_kept(program, term) < 0 ? term : NULL;
    for (int i = 0; i < term->count && !found; i++) {
        found = slope(term, i) ? first_unread(program, term->operands[i]) : NULL;
    }
    return found;
}

// As compute(), with the unread senses at their best: for the upper bound if `way` is 1, the lower
// if -1.
static SkLanesSource compute_bound(Program *program, SkTerm *term, int way, uint32_t target) {
    if (!way || !first_unread(program, term) || target + 1 >= FIRST_KEPT_REGISTER) {
        return compute(program, term, target);
    }
    SkTerm *const *operands = term->operands;
    if (sk_is_sense_call(term)) {
        return constant(program, sk_as_number(way > 0));
    }
    if (sk_term_is(term, SK_OP_MULTIPLY) && sk_is_sense_call(operands[1])) {
        const float weight = operands[0]->value.number;
        return constant(program, way > 0 ? sk_max(weight, 0) : sk_min(weight, 0));
    }
    const ptrdiff_t op = term->function - &SK_OPERATORS[SK_OP_ADD];
    SkQueryStep step = {.operation = (SkQueryOperation)(SK_LANES_ADD + op), .target = target};
    step.a = compute_bound(program, operands[0], way * slope(term, 0), target);
    step.b = compute_bound(program, operands[1], way * slope(term, 1), target + 1);
    return emit(program, step);
}

static void load_senses(Program *program, SkTerm *score) {
    for (SkTerm *sense;
         program->kept_count < SK_COUNT(program->kept) && (sense = first_unread(program, score));) {
        const SkLanesSource bounds = compute_bound(program, score, 1, 0);
        emit(program, (SkQueryStep){.operation = SK_KEEP_CONTENDERS, .a = bounds});
        compute(program, sense, FIRST_KEPT_REGISTER + program->kept_count);
        program->kept[program->kept_count++] = sense;
    }
}

static void emit_range_filter(Program *program, SkTerm *term, SkBounds accepted) {
    if (row_of(program, term) == SK_ZERO_UNLESS_REMEMBERED && accepted.low <= 0 &&
        accepted.high >= 0) {
        program->wants_remembered &= accepted.high > 0;
        return;
    }
    if (is_of_entity(program, term) && sk_term_calls(term, "distance")) {
        // With a margin, so that rounding can't matter.
        program->within2 =
            sk_min(1.001f * accepted.high * accepted.high + SK_TINY, program->within2);
    }
    const SkLanesSource values = compute(program, term, 0);
    emit(program, (SkQueryStep){.operation = SK_KEEP_WITHIN, .a = values, .accepted = accepted});
}

static void emit_conjunct(Program *program, SkTerm *condition) {
    SkBounds accepted;
    SkTerm *compared = sk_compared_with_constant(condition, &accepted);
    const bool strict = sk_term_is(condition, SK_OP_BELOW);
    if (compared) {
        emit_range_filter(program, compared, accepted);
    } else if (sk_is_range_sense(condition) && is_of_entity(program, condition)) {
        program->only_in_range = true;
        emit(program, (SkQueryStep){.operation = SK_KEEP_IN_RANGE, .term = condition});
    } else if (strict || sk_term_is(condition, SK_OP_AT_MOST)) {
        SkQueryStep step = {.operation = strict ? SK_KEEP_BELOW : SK_KEEP_AT_MOST};
        step.a = compute(program, condition->operands[0], 0);
        step.b = compute(program, condition->operands[1], 1);
        emit(program, step);
    } else if (sk_term_is(condition, SK_OP_NOT)) {
        const SkLanesSource values = compute(program, condition->operands[0], 0);
        emit(program, (SkQueryStep){.operation = SK_KEEP_FALSE, .a = values});
    } else if (condition->form != SK_CONSTANT || !sk_is_truthy(condition->value.number)) {
        const SkBatchedSense *form = batched_form(program, condition);
        program->wants_remembered &= !form || !form->zero_if_remembered;
        const size_t count = program->count;
        const SkLanesSource values = compute(program, condition, 0);
        if (form && program->count > count && program->candidate == &SK_PLACE &&
            form->narrow_places[program->steps[count].position]) {
            program->steps[count].operation = SK_NARROW_PLACES;
        } else {
            emit(program, (SkQueryStep){.operation = SK_KEEP_TRUE, .a = values});
        }
    }
}

// The cost of a term's steps, found by emitting them and taking them back.
static Cost cost_of(Program *program, SkTerm *term, bool as_conjunct) {
    const Program before = *program;
    program->cost = INLINE;
    if (as_conjunct) {
        emit_conjunct(program, term);
    } else {
        compute(program, term, 0);
    }
    const Cost cost = program->cost;
    program->count = before.count;
    program->constant_count = before.constant_count;
    program->cost = before.cost;
    return cost;
}

// Lists the conjuncts of a filter, which may be NULL.
static void add_conjuncts(Program *program, SkTerm *filter) {
    if (filter && sk_term_is(filter, SK_OP_AND)) {
        add_conjuncts(program, filter->operands[0]);
        add_conjuncts(program, filter->operands[1]);
    } else if (filter) {
        const Conjunct conjunct = {filter, cost_of(program, filter, true)};
        program->conjuncts = sk_reserve(program->conjuncts, &program->conjunct_capacity,
                                        program->conjunct_count + 1, sizeof conjunct);
        program->conjuncts[program->conjunct_count++] = conjunct;
        program->filter_costs |= 1u << conjunct.cost;
    }
}

static void emit_conjuncts(Program *program, Cost cost) {
    for (size_t i = 0; i < program->conjunct_count; i++) {
        if (program->conjuncts[i].cost == cost) {
            emit_conjunct(program, program->conjuncts[i].term);
        }
    }
}

// The tests of the conjuncts that take a call for each candidate.
static const SkTest *costliest_tests(const Program *program) {
    const SkTest *tests = sk_final_test(true);
    for (size_t i = program->conjunct_count; i-- > 0;) {
        if (program->conjuncts[i].cost == CALL_FOR_EACH) {
            tests = sk_prepend_tests(program->compiler, program->conjuncts[i].term, tests);
        }
    }
    return tests;
}

// Rules out the places that can't take the lead, before the filter reads senses for them.
static void emit_place_bounds(Program *program, SkTerm *score) {
    if (score->form == SK_CONSTANT || cost_of(program, score, false) == CALL_FOR_EACH) {
        return;
    }
    load_senses(program, score);
    if (program->filter_costs >> BATCHED_SENSE & 1) {
        const SkLanesSource keys = compute(program, score, 0);
        emit(program, (SkQueryStep){.operation = SK_KEEP_CONTENDERS, .a = keys});
    }
}

static SkQuery *copy_with_program(SkCompiler *compiler, const SkQuery *query, SkTerm *filter,
                                  const SkFunction *candidate) {
    Program program = {.compiler = compiler,
                       .batching = compiler->vocabulary->batching,
                       .candidate = candidate,
                       .wants_remembered = true,
                       .within2 = INFINITY};
    const SkTest *late_filter = sk_final_test(true);
    add_conjuncts(&program, filter);
    emit_conjuncts(&program, INLINE);
    emit_conjuncts(&program, ONE_CALL);
    if (candidate == &SK_PLACE) {
        emit_place_bounds(&program, (SkTerm *)query->key);
        emit_conjuncts(&program, BATCHED_SENSE);
        late_filter = costliest_tests(&program);
    } else {
        emit_conjuncts(&program, BATCHED_SENSE);
        emit_conjuncts(&program, CALL_FOR_EACH);
    }
    const SkLanesSource keys =
        query->key ? compute(&program, (SkTerm *)query->key, 0) : constant(&program, 0);
    emit(&program, (SkQueryStep){.operation = SK_QUERY_END, .a = keys});

    const size_t size = program.constant_count * sizeof *program.constants;
    SkQuery *copy = sk_arena_alloc(compiler->arena, 1, sizeof *copy + size);
    compiler->work += sizeof *copy + size + program.count * sizeof(SkQueryStep);
    *copy = *query;
    for (int i = 0; i < query->tag_count; i++) {
        copy->tag_bits |= 1u << query->tags[i];
    }
    copy->wants_remembered = program.wants_remembered;
    copy->only_in_range = program.only_in_range;
    copy->within2 = program.within2;
    copy->calls = program.cost != INLINE;
    copy->reads_senses = program.cost >= BATCHED_SENSE;
    copy->late_filter = late_filter;
    copy->steps = sk_arena_copy(compiler->arena, program.steps, program.count, sizeof(SkQueryStep));
    for (size_t i = 0; i < program.constant_count; i++) {
        memcpy(copy->constants[i], program.constants[i], sizeof *program.constants);
    }
    free(program.conjuncts);
    free(program.steps);
    free(program.constants);
    return copy;
}

// Batches come in any order, so they can't take a query that draws random numbers.
static bool can_use_batches(const SkTerm *term, const SkQuery *query) {
    const SkVocabulary *vocabulary = term->vocabulary;
    bool suits = vocabulary->batching && !(term->traits & SK_DRAWS);
    for (int i = 0; i < query->tag_count; i++) {
        suits &= query->tags[i] < 32;
    }
    return suits && (!vocabulary->can_batch ||
                     vocabulary->can_batch(vocabulary->context, query->tags, query->tag_count));
}

static SkValue find_nothing(const SkTerm *term, SkFrame *frame) {
    (void)term, (void)frame;
    return (SkValue){.thing = sk_nothing()};
}

static float count_none(const SkTerm *term, SkFrame *frame) {
    (void)term, (void)frame;
    return 0;
}

// The tests of the conjuncts that don't read `it`, and then `rest`.
static const SkTest *invariant_tests(SkCompiler *compiler, const SkTerm *filter,
                                     const SkTest *rest) {
    if (sk_term_is(filter, SK_OP_AND)) {
        rest = invariant_tests(compiler, filter->operands[1], rest);
        return invariant_tests(compiler, filter->operands[0], rest);
    }
    return filter->traits & SK_READS_IT ? rest : sk_prepend_tests(compiler, filter, rest);
}

void sk_compile_query(SkCompiler *compiler, SkTerm *term) {
    const int tag_count = (int)term->data, first_tag = term->count - tag_count;
    SkTerm *filter = term->operands[first_tag - 1], *key = first_tag > 1 ? term->operands[0] : NULL;
    sk_compile_tests(compiler, filter);
    if (key && sk_is_logic(key)) {
        sk_compile_tests(compiler, key);
    }
    SkQuery query = {.tag_count = tag_count,
                     .filter = filter->test,
                     .precondition = sk_final_test(true),
                     .key = key};
    if (!(term->traits & SK_DRAWS)) {
        query.precondition = invariant_tests(compiler, filter, query.precondition);
    }
    for (int i = 0; i < tag_count; i++) {
        query.tags[i] = term->operands[first_tag + i]->value.tag;
    }
    if (can_use_batches(term, &query)) {
        term->query = copy_with_program(compiler, &query, filter, &SK_OPERATORS[SK_OP_IT]);
        term->evaluate = term->vocabulary->batching->evaluators[term->function - SK_QUERIES];
    } else {
        compiler->work += sizeof query;
        term->query = sk_arena_copy(compiler->arena, &query, 1, sizeof query);
        term->evaluate = term->function->evaluate;
    }
    if (sk_is_empty_query(term)) {
        term->evaluate = term->type == SK_NUMBER ? (SkEvaluator){.number = count_none}
                                                 : (SkEvaluator){.value = find_nothing};
    }
    if (compiler->vocabulary->query_needs) {
        term->needs |= compiler->vocabulary->query_needs(query.tags, tag_count);
    }
}

void sk_compile_place_query(SkCompiler *compiler, SkTerm *term) {
    SkTerm *score = term->operands[SK_PLACE_SCORE];
    SkTerm *filter = term->count > SK_PLACE_FILTER ? term->operands[SK_PLACE_FILTER] : NULL;
    SkQuery query = {
        .filter = sk_final_test(true), .late_filter = sk_final_test(true), .key = score};
    if (term->vocabulary->batching && !(term->traits & SK_DRAWS)) {
        term->query = copy_with_program(compiler, &query, filter, &SK_PLACE);
        term->evaluate = term->vocabulary->batching->best_place;
    } else {
        if (filter) {
            sk_compile_tests(compiler, filter);
            *(filter->cost > score->cost ? &query.late_filter : &query.filter) = filter->test;
        }
        compiler->work += sizeof query;
        term->query = sk_arena_copy(compiler->arena, &query, 1, sizeof query);
    }
}
