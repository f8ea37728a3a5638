// The query compiler: gathers a query's tags, and turns its filter and key into steps for
// query_simd.h.
#include "sim/expr/compile/query_program.h"

#include "sim/expr/compile/conditions.h"
#include "sim/expr/eval/queries.h"

#include <stdlib.h>

typedef struct {
    SkCompiler *compiler;
    const SkBatching *batching;
    SkQueryStep *steps;
    size_t count, capacity;
    float (*constants)[SK_BATCH_SIZE];
    size_t constant_count, constant_capacity;
    bool wants_remembered;
} Program;

static SkLanesSource emit(Program *program, SkQueryStep step) {
    program->steps =
        sk_reserve(program->steps, &program->capacity, program->count + 1, sizeof step);
    program->steps[program->count++] = step;
    return (SkLanesSource){SK_IN_REGISTERS, step.target * (uint32_t)sizeof(float[SK_BATCH_SIZE])};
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

static bool is_of_candidate(const SkTerm *term) {
    return term->count == 1 && sk_term_is(term->operands[0], SK_OP_IT);
}

static int32_t row_of(const Program *program, const SkTerm *term) {
    return is_of_candidate(term) && sk_term_is(term, SK_OP_MEMBER)
               ? program->batching->row_of(term->member)
               : SK_NO_ROW;
}

// Emits steps that compute the term, using the registers from `target` on.
static SkLanesSource compute(Program *program, SkTerm *term, uint32_t target) {
    const int32_t row = row_of(program, term);
    if (row >= 0) {
        return (SkLanesSource){SK_IN_BATCH, (uint32_t)row};
    }
    if (term->form == SK_CONSTANT || row == SK_ZERO_UNLESS_REMEMBERED) {
        return constant(program, term->form == SK_CONSTANT ? term->value.number : 0);
    }
    const bool varies = term->traits & SK_READS_IT;
    for (SkOperator op = SK_OP_ADD; op <= SK_OP_DIVIDE; op++) {
        if (varies && sk_term_is(term, op) && target + 1 < SK_QUERY_REGISTERS) {
            SkQueryStep step = {.operation = SK_LANES_ADD + (op - SK_OP_ADD), .target = target};
            step.a = compute(program, term->operands[0], target);
            step.b = compute(program, term->operands[1], target + 1);
            return emit(program, step);
        }
    }
    if (sk_is_logic(term)) {
        sk_compile_tests(program->compiler, term);
    }
    const bool is_distance =
        is_of_candidate(term) && term->function == sk_find_function("distance");
    return emit(program, (SkQueryStep){.operation = is_distance ? SK_LOAD_DISTANCE
                                                    : varies    ? SK_LOAD_EACH
                                                                : SK_LOAD_COMMON,
                                       .target = target,
                                       .term = term});
}

static void emit_range_filter(Program *program, SkTerm *term, SkBounds accepted) {
    if (row_of(program, term) == SK_ZERO_UNLESS_REMEMBERED && accepted.low <= 0 &&
        accepted.high >= 0) {
        program->wants_remembered &= accepted.high > 0;
        return;
    }
    const SkLanesSource values = compute(program, term, 0);
    emit(program, (SkQueryStep){.operation = SK_KEEP_WITHIN, .a = values, .accepted = accepted});
}

static void emit_filter(Program *program, SkTerm *condition) {
    SkBounds accepted;
    SkTerm *compared = sk_compared_with_constant(condition, &accepted);
    const bool strict = sk_term_is(condition, SK_OP_BELOW);
    if (sk_term_is(condition, SK_OP_AND)) {
        emit_filter(program, condition->operands[0]);
        emit_filter(program, condition->operands[1]);
    } else if (compared) {
        emit_range_filter(program, compared, accepted);
    } else if (sk_is_range_sense(condition) && is_of_candidate(condition)) {
        emit(program, (SkQueryStep){.operation = SK_KEEP_IN_RANGE, .term = condition});
    } else if (strict || sk_term_is(condition, SK_OP_AT_MOST)) {
        SkQueryStep step = {.operation = strict ? SK_KEEP_BELOW : SK_KEEP_AT_MOST};
        step.a = compute(program, condition->operands[0], 0);
        step.b = compute(program, condition->operands[1], 1);
        emit(program, step);
    } else if (condition->form != SK_CONSTANT || !sk_is_truthy(condition->value.number)) {
        const SkLanesSource values = compute(program, condition, 0);
        emit(program, (SkQueryStep){.operation = SK_KEEP_TRUE, .a = values});
    }
}

static SkQuery *copy_with_program(SkCompiler *compiler, const SkQuery *query, SkTerm *filter) {
    Program program = {
        .compiler = compiler, .batching = compiler->vocabulary->batching, .wants_remembered = true};
    emit_filter(&program, filter);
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
    copy->steps = sk_arena_copy(compiler->arena, program.steps, program.count, sizeof(SkQueryStep));
    for (size_t i = 0; i < program.constant_count; i++) {
        memcpy(copy->constants[i], program.constants[i], sizeof *program.constants);
    }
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

void sk_compile_query(SkCompiler *compiler, SkTerm *term) {
    const int tag_count = (int)term->data, first_tag = term->count - tag_count;
    SkTerm *filter = term->operands[first_tag - 1], *key = first_tag > 1 ? term->operands[0] : NULL;
    sk_compile_tests(compiler, filter);
    if (key && sk_is_logic(key)) {
        sk_compile_tests(compiler, key);
    }
    SkQuery query = {.tag_count = tag_count, .filter = filter->test, .key = key};
    for (int i = 0; i < tag_count; i++) {
        query.tags[i] = term->operands[first_tag + i]->value.tag;
    }
    if (can_use_batches(term, &query)) {
        term->query = copy_with_program(compiler, &query, filter);
        term->evaluate = term->vocabulary->batching->evaluators[term->function - SK_QUERIES];
    } else {
        compiler->work += sizeof query;
        term->query = sk_arena_copy(compiler->arena, &query, 1, sizeof query);
        term->evaluate = term->function->evaluate;
    }
    if (compiler->vocabulary->query_needs) {
        term->needs |= compiler->vocabulary->query_needs(query.tags, tag_count);
    }
}
