// The condition compiler: turns a term into a chain of tests that jump to each other.
#pragma once

#include "sim/expr/compile/bounds.h"
#include "sim/expr/compile/compiler.h"

// Sets `term->test`, unless it is set.
void sk_compile_tests(SkCompiler *compiler, SkTerm *term);
const SkTest *sk_final_test(bool result);
// The tests of "the term and `rest`".
const SkTest *sk_prepend_tests(SkCompiler *compiler, const SkTerm *term, const SkTest *rest);
