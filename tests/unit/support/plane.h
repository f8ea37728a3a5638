// Random points, and plane geometry in double precision as complex numbers, for oracles.
#pragma once

#include "sim/base/math/pcg.h"

#include <skirmish/math.h>

#include <complex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef double complex Point;

static inline Point point(SkVec2 v) {
    return (double)v.x + (double)v.y * (Point)I;
}

static inline Point polar(double length, double radians) {
    return length * cexp(radians * (Point)I);
}

static inline float between(SkPcg *pcg, float low, float high) {
    return low + (high - low) * sk_pcg_unit(pcg);
}

static inline SkVec2 within(SkPcg *pcg, float size) {
    const float x = between(pcg, -size, size);
    return (SkVec2){x, between(pcg, -size, size)};
}

static inline SkVec2 any_heading(SkPcg *pcg) {
    return sk_heading(between(pcg, 0, 360));
}

#define assert_at(vector, expected, margin)                                                        \
    do {                                                                                           \
        const Point got_ = point(vector), wanted_ = (expected);                                    \
        if (!(cabs(got_ - wanted_) <= (margin))) {                                                 \
            fail_msg("%s is (%g, %g), not (%g, %g)", #vector, creal(got_), cimag(got_),            \
                     creal(wanted_), cimag(wanted_));                                              \
        }                                                                                          \
    } while (0)

#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        const double got_ = (double)(value), low_ = (double)(low), high_ = (double)(high);         \
        if (!(got_ >= low_ && got_ <= high_)) {                                                    \
            fail_msg("%s is %g, not from %g to %g", #value, got_, low_, high_);                    \
        }                                                                                          \
    } while (0)
