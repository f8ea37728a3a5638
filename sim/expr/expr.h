// Expressions: compiled once against a host's vocabulary, then evaluated for any agent.
#pragma once

#include "sim/base/json.h"
#include "sim/base/math/pcg.h"
#include "sim/expr/vocabulary.h"

// Compiles the string at `source`, which must give a number. NULL on errors.
const SkExpr *sk_expr_compile(const SkJson *source, const SkVocabulary *vocabulary, SkArena *arena,
                              SkError *error);
uint32_t sk_expr_needs(const SkExpr *expr);
float sk_expr_number(const SkExpr *expr, const SkSubject *subject);
bool sk_expr_true(const SkExpr *expr, const SkSubject *subject);
