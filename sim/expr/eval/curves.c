// Response curves. The C library's exp and pow differ between machines, so these are series in
// double precision that use only + - * /.
#include "sim/expr/eval/functions.h"

#define LN2 0.6931471805599453

static double exponential(double x) {
    // Beyond this, a float is 0 or infinite.
    x = x < -200 ? -200 : x > 200 ? 200 : x;
    const int64_t binary_exponent = (int64_t)(x * (1 / LN2) + (x < 0 ? -0.5 : 0.5));
    const double r = x - (double)binary_exponent * LN2, r2 = r * r;
    const double low = (1 + r) + r2 * (1 / 2. + r * (1 / 6.));
    const double high = (1 / 24. + r * (1 / 120.)) + r2 * (1 / 720. + r * (1 / 5040.));
    const uint64_t bits = (uint64_t)(binary_exponent + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return (low + r2 * r2 * high) * scale;
}

// For positive, finite x.
static double logarithm(double x) {
    int binary_exponent;
    double fraction = frexp(x, &binary_exponent);
    if (fraction < 0.7071) {
        fraction *= 2;
        binary_exponent--;
    }
    const double s = (fraction - 1) / (fraction + 1), s2 = s * s;
    return binary_exponent * LN2 +
           2 * s * (1 + s2 * (1 / 3. + s2 * (1 / 5. + s2 * (1 / 7. + s2 * (1 / 9.)))));
}

static float linear(const SkTerm *term, SkFrame *frame) {
    const float x = sk_operand(term, 0, frame);
    const float from = sk_operand(term, 1, frame), to = sk_operand(term, 2, frame);
    if (SK_RARELY(from == to)) {
        return isnan(x) ? x : sk_as_number(x >= to);
    }
    const float share = (x - from) / (to - from);
    return sk_min(1, sk_max(0, share)); // in this order, NaN stays
}

static float power(const SkTerm *term, SkFrame *frame) {
    const float base = linear(term, frame), exponent = sk_operand(term, 3, frame);
    if (isnan(base) || !(exponent >= 0)) {
        return NAN;
    }
    if (exponent == 0 || base == 1) {
        return 1;
    }
    if (exponent == 2 || base == 0) {
        return base * base;
    }
    return (float)exponential((double)exponent * logarithm((double)base));
}

static float logistic(const SkTerm *term, SkFrame *frame) {
    const float x = sk_operand(term, 0, frame), midpoint = sk_operand(term, 1, frame);
    const float steepness = sk_operand(term, 2, frame), lead = x - midpoint;
    if (isnan(lead) || isnan(steepness)) {
        return NAN;
    }
    const double rise = lead == 0 || steepness == 0 ? 0 : (double)steepness * (double)lead;
    return (float)(1 / (1 + exponential(-rise)));
}

static float step(const SkTerm *term, SkFrame *frame) {
    const float x = sk_operand(term, 0, frame), threshold = sk_operand(term, 1, frame);
    return isnan(x) || isnan(threshold) ? NAN : sk_as_number(x >= threshold);
}

static float piecewise(const SkTerm *term, SkFrame *frame) {
    const float x = sk_operand(term, 0, frame);
    SkVec2 left = {0};
    for (int i = 1; i < term->count; i += 2) {
        SkVec2 right;
        right.x = sk_operand(term, i, frame);
        right.y = sk_operand(term, i + 1, frame);
        if (isnan(x) || isnan(right.x)) {
            return NAN;
        }
        if (x < right.x) {
            return i == 1 ? right.y
                          : left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x);
        }
        left = right;
    }
    return left.y;
}

const SkFunction SK_CURVES[] = {
    {"linear",
     "nnn",
     SK_NUMBER,
     0,
     {linear},
     "linear(x, from, to)",
     "0 at from, 1 at to, level outside; from may be the greater"},
    {"power",
     "nnnn",
     SK_NUMBER,
     SK_COSTLY,
     {power},
     "power(x, from, to, exponent)",
     "linear(x, from, to) raised to an exponent of 0 or more"},
    {"logistic",
     "nnn",
     SK_NUMBER,
     SK_COSTLY,
     {logistic},
     "logistic(x, midpoint, steepness)",
     "an S from 0 to 1, through 0.5 at the midpoint; it falls if the steepness is negative"},
    {"step", "nn", SK_NUMBER, 0, {step}, "step(x, threshold)", "1 from the threshold up, else 0"},
    {"piecewise",
     "nnnnn+",
     SK_NUMBER,
     SK_COSTLY,
     {piecewise},
     "piecewise(x, x1, y1, x2, y2, ...)",
     "straight lines through the points, in order of x; level outside"},
    {0},
};
