// Conversions between seconds and ticks.
#pragma once

#include <skirmish/math.h>

// The nearest number of ticks; at least one if `seconds` is positive.
static inline int32_t sk_ticks(float seconds) {
    const float ticks = seconds * SK_TICKS_PER_SECOND + 0.5f;
    if (!(seconds > 0)) {
        return 0;
    }
    return ticks < 1 ? 1 : ticks < (float)SK_FOREVER ? (int32_t)ticks : SK_FOREVER;
}

static inline float sk_seconds(int32_t ticks) {
    return (float)ticks / SK_TICKS_PER_SECOND;
}
