// The expression compiler: turns text into terms. The expressions of one compiler share their
// terms, so a common subexpression is computed once a tick.
#pragma once

#include "sim/expr/eval/functions.h"

enum {
    SK_MAX_EXPRESSION_LENGTH = 4096,
    SK_MAX_NAME_LENGTH = 64,
    SK_MAX_TERM_COST = 30000,                 // operations, with queries counted for 16 candidates
    SK_MAX_COMPILER_WORK = 128 * 1024 * 1024, // bytes made
    SK_MAX_COMPILER_TEXT = 8 * 1024 * 1024    // bytes read
};

// A name that the author gave: a parameter, a variable or a named expression. It hides a sense of
// that name.
typedef struct SkBinding {
    const char *name;
    SkTerm *term;
    struct SkDefinition *definition; // for a named expression, in place of `term`
    bool used;
    struct SkBinding *outer;
} SkBinding;

// The distinct terms made so far. Start it zeroed.
typedef struct SkTermTable {
    void *tree;
    int memo_count;
} SkTermTable;

// The terms themselves stay in their arena.
void sk_term_table_free(SkTermTable *table);

// Set the first three, and zero the rest.
typedef struct {
    const SkVocabulary *vocabulary;
    SkArena *arena; // receives the terms
    SkError *error;
    SkBinding *bindings;
    const SkNamedTerm *names;  // of the named expressions parsed so far, the latest first
    struct SkMissing *missing; // may be NULL; see missing_names.h
    uint32_t needs;            // of all finished terms together
    size_t work, text;
    // May be NULL. Replaces `own_terms`, for compilers with one vocabulary and arena.
    SkTermTable *shared_terms;
    SkTermTable own_terms;
} SkCompiler;

void sk_compiler_end(SkCompiler *compiler);
// Notes how the term is written, if it has no text yet. Gives the term to use from here on.
SkTerm *sk_name_term(SkCompiler *compiler, SkTerm *term, const char *text, int length);

static inline bool sk_compiler_is_full(const SkCompiler *compiler) {
    return compiler->work > SK_MAX_COMPILER_WORK || compiler->text > SK_MAX_COMPILER_TEXT;
}

#define SK_ANY_TYPE ((SkType)0)

// A string or a number. NULL on errors.
SkTerm *sk_parse(SkCompiler *compiler, const SkJson *source, SkType type);
// A filter such as `enemy and distance(it) < 5`, as a query for sk_query_matches().
SkTerm *sk_parse_filter(SkCompiler *compiler, const SkJson *source);
// For a string such as "attack(nearest_enemy)": first the name, then the arguments. The second
// gives their number, or -1 on errors. `parameters` is as for an SkFunction, and `texts` gets each
// argument as it is written.
bool sk_parse_callee(SkCompiler *compiler, const SkJson *source, char name[SK_MAX_NAME_LENGTH + 1]);
int sk_parse_arguments(SkCompiler *compiler, const SkJson *source, const char *parameters,
                       const char *usage, SkTerm *arguments[SK_MAX_OPERANDS],
                       const char *texts[SK_MAX_OPERANDS]);
// For a callee that is unknown: reports the unknown names among its arguments too.
void sk_check_argument_names(SkCompiler *compiler, const SkJson *source);
// The innermost binding of the name, from `bindings` outwards; or NULL.
SkBinding *sk_find_binding(SkBinding *bindings, const char *name);
// Whether expressions could refer to this by name.
bool sk_is_name(const char *text);

// Terms without text. Operands must have the right types; constants are folded.
SkTerm *sk_make_constant(SkCompiler *compiler, SkType type, SkValue value, unsigned traits);
SkTerm *sk_make_number(SkCompiler *compiler, float number);
SkTerm *sk_make_call(SkCompiler *compiler, const SkFunction *function, SkTerm *const *operands,
                     int count);
SkTerm *sk_make_operation(SkCompiler *compiler, SkOperator op, SkTerm *left, SkTerm *right);
SkTerm *sk_make_sense(SkCompiler *compiler, const SkSense *sense, SkTerm *const *operands,
                      int count);
SkTerm *sk_make_member(SkCompiler *compiler, const SkMember *member, SkTerm *thing);
// A function without operands that reads the frame's memory at `offset`, and gets `detail` as
// its term's `value.tag`.
SkTerm *sk_make_reader(SkCompiler *compiler, const SkFunction *function, uint32_t offset,
                       int32_t detail);

// Call one of these for each place from which a term will be evaluated.
void sk_finish_value(SkCompiler *compiler, SkTerm *term);
const SkTest *sk_finish_condition(SkCompiler *compiler, SkTerm *term);

// Memoises a costly term that is made of finished ones and will be evaluated several times a tick.
void sk_memoise(SkCompiler *compiler, SkTerm *term);

static inline bool sk_is_truthy(float number) {
    return number < 0 || number > 0;
}
