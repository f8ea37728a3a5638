// Detects the processor's widest SIMD instruction set.
#include "sim/base/math/isa.h"

#include "sim/base/error.h"

#include <stdlib.h>

static const char *const NAMES[] = {"baseline", "avx2", "avx512"};

static SkIsa widest(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
        return SK_ISA_AVX512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        return SK_ISA_AVX2;
    }
#endif
    return SK_ISA_BASELINE;
}

SkIsa sk_isa(void) {
    const char *name = getenv("SKIRMISH_ISA");
    const int asked = name ? sk_find_row(name, NAMES, SK_COUNT(NAMES), sizeof *NAMES) : -1;
    return asked >= 0 && (SkIsa)asked < widest() ? (SkIsa)asked : widest();
}

const char *sk_isa_name(SkIsa isa) {
    return NAMES[isa];
}
