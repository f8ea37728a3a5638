// Lays a condition out as tests that jump to each other.
#pragma once

#include "sim/expr/compile/bounds.h"
#include "sim/expr/compile/compiler.h"

// Sets `term->test`, unless it is set.
void sk_lay_out_tests(SkCompiler *compiler, SkTerm *term);
const SkTest *sk_end_of_tests(bool result);
