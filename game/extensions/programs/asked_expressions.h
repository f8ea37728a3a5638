// The expressions that an outside program asks for in its answer to `hello`.
#pragma once

#include "game/extensions/programs/order.h"
#include "sim/expr/eval/term.h"

typedef struct {
    const char *name;
    const SkTerm *term;
} SkAskedExpression;

// A zeroed one asks for nothing.
typedef struct {
    SkAskedExpression *items;
    int count;
    SkArena arena;
} SkAskedExpressions;

// Compiles the table of expressions by name, which may be absent. `language` must outlast them.
bool sk_asked_expressions_read(SkAskedExpressions *asked, const SkJson *table,
                               const SkOrderLanguage *language, SkError *error);
void sk_asked_expressions_clear(SkAskedExpressions *asked);
