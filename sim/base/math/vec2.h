// Plane vectors. Only + - * / and sqrt are used, so results are the same on every machine, and
// nothing branches, so loops over these functions vectorise.
#pragma once

#include <math.h>

typedef struct {
    float x, y;
} SkVec2;

// Lengths below this count as zero.
#define SK_TINY 1e-12f

static inline float sk_min(float a, float b) {
    return a < b ? a : b;
}

static inline float sk_max(float a, float b) {
    return a > b ? a : b;
}

static inline float sk_clamp(float value, float low, float high) {
    return sk_min(sk_max(value, low), high);
}

static inline SkVec2 sk_add(SkVec2 a, SkVec2 b) {
    return (SkVec2){a.x + b.x, a.y + b.y};
}

static inline SkVec2 sk_sub(SkVec2 a, SkVec2 b) {
    return (SkVec2){a.x - b.x, a.y - b.y};
}

static inline SkVec2 sk_scale(SkVec2 v, float factor) {
    return (SkVec2){v.x * factor, v.y * factor};
}

static inline float sk_dot(SkVec2 a, SkVec2 b) {
    return a.x * b.x + a.y * b.y;
}

// Positive when b points to the right of a (y runs down).
static inline float sk_cross(SkVec2 a, SkVec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline SkVec2 sk_right_of(SkVec2 v) {
    return (SkVec2){-v.y, v.x};
}

// Turns v by the angle of the unit vector `turn`.
static inline SkVec2 sk_rotate(SkVec2 v, SkVec2 turn) {
    return (SkVec2){v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}

static inline float sk_length(SkVec2 v) {
    return sqrtf(sk_dot(v, v));
}

static inline float sk_distance2(SkVec2 a, SkVec2 b) {
    return sk_dot(sk_sub(a, b), sk_sub(a, b));
}

static inline float sk_distance(SkVec2 a, SkVec2 b) {
    return sqrtf(sk_distance2(a, b));
}

// The zero vector stays zero.
static inline SkVec2 sk_with_length(SkVec2 v, float length) {
    return sk_scale(v, length / sk_max(sk_length(v), SK_TINY));
}

static inline SkVec2 sk_truncate(SkVec2 v, float longest) {
    return sk_scale(v, sk_min(1, longest / sk_max(sk_length(v), SK_TINY)));
}

// The unit vector at this angle: 0 is +x, 90 is +y. Exact at multiples of 90.
SkVec2 sk_heading(float degrees);
