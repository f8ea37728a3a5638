// The query compiler: prepares `nearest`, `count` and the other queries for evaluation.
#pragma once

#include "sim/expr/compile/compiler.h"

// Completes a query's term, whose operands are its key if it has one, then what remains of its
// filter, then `data` tags.
void sk_compile_query(SkCompiler *compiler, SkTerm *term);
// Completes the term of a `best_place`, once its filter has tests.
void sk_compile_place_query(SkCompiler *compiler, SkTerm *term);
