// Compares numbers within a margin. cmocka's assert_float_equal() passes NaN and infinity as equal
// to anything.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static inline void check_near(double found, double expected, double margin, const char *file,
                              int line) {
    if (found != expected && !(fabs(found - expected) <= margin)) {
        print_error("%.12g is not within %g of %.12g\n", found, margin, expected);
        _fail(file, line);
    }
}

#define assert_near(found, expected, margin)                                                       \
    check_near((double)(found), (double)(expected), (double)(margin), __FILE__, __LINE__)
