// Runs a test once for each instruction set, and reports one that the processor lacks as skipped.
#pragma once

#include "sim/base/math/isa.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static inline void run_with_isa(SkIsa isa, CMUnitTestFunction test, void **state) {
    setenv("SKIRMISH_ISA", sk_isa_name(isa), 1);
    if (sk_isa() != isa) {
        skip();
    }
    test(state);
    unsetenv("SKIRMISH_ISA");
}

// Defines test_baseline(), test_avx2() and test_avx512().
#define FOR_EACH_ISA(test)                                                                         \
    static void test##_baseline(void **state) {                                                    \
        run_with_isa(SK_ISA_BASELINE, test, state);                                                \
    }                                                                                              \
    static void test##_avx2(void **state) {                                                        \
        run_with_isa(SK_ISA_AVX2, test, state);                                                    \
    }                                                                                              \
    static void test##_avx512(void **state) {                                                      \
        run_with_isa(SK_ISA_AVX512, test, state);                                                  \
    }

#define ISA_TESTS(test)                                                                            \
    cmocka_unit_test(test##_baseline), cmocka_unit_test(test##_avx2),                              \
        cmocka_unit_test(test##_avx512)
