// Standalone expressions: compiling and evaluating one outside a brain.
#include "sim/expr/expr.h"

#include "sim/expr/compile/compiler.h"

const SkExpr *sk_expr_compile(const SkJson *source, const SkVocabulary *vocabulary, SkArena *arena,
                              SkError *error) {
    SkCompiler compiler = {.vocabulary = sk_arena_copy(arena, vocabulary, 1, sizeof *vocabulary),
                           .arena = arena,
                           .error = error};
    SkTerm *term = sk_parse(&compiler, source, SK_NUMBER);
    SkExpr *expr = NULL;
    if (term) {
        expr = SK_NEW(arena, SkExpr, 1);
        *expr = (SkExpr){.test = sk_finish_condition(&compiler, term), .term = term};
    }
    sk_compiler_end(&compiler);
    return expr;
}

uint32_t sk_expr_needs(const SkExpr *expr) {
    return expr->term->needs;
}

float sk_expr_number(const SkExpr *expr, const SkSubject *subject) {
    SkFrame frame;
    sk_frame_begin(&frame, subject, NULL, 0);
    return sk_term_number(expr->term, &frame);
}

bool sk_expr_true(const SkExpr *expr, const SkSubject *subject) {
    SkFrame frame;
    sk_frame_begin(&frame, subject, NULL, 0);
    return sk_tests_hold(expr->test, &frame);
}
