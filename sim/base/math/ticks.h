// Time is counted in ticks.
#pragma once

#include <stdint.h>

enum {
    SK_TICKS_PER_SECOND = 10,
    SK_FOREVER = 1 << 30
};
#define SK_TICK_SECONDS 0.1f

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
