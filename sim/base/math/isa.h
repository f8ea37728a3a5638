// One source, several instruction sets. The build compiles each *.simd.c file once for every set
// below, and the widest that the processor has is picked at run time. All give the same bits.
//
//     header:        SK_ISA_DECLARE(void, sk_move, (SkWorld *world))
//     *.simd.c:     void SK_ISA_NAME(sk_move)(SkWorld *world) { ... }
//     anywhere:      SK_ISA_PICK(isa, sk_move)(world);
#pragma once

#include <skirmish/math.h>

const char *sk_isa_name(SkIsa isa);

#ifndef SK_ISA
#define SK_ISA baseline
#endif
#define SK_ISA_PASTE(name, isa) name##_##isa
#define SK_ISA_EXPAND(name, isa) SK_ISA_PASTE(name, isa)
#define SK_ISA_NAME(name) SK_ISA_EXPAND(name, SK_ISA)

#define SK_ISA_DECLARE(Result, name, parameters)                                                   \
    Result name##_baseline parameters;                                                             \
    Result name##_avx2 parameters;                                                                 \
    Result name##_avx512 parameters;

#ifdef __x86_64__
#define SK_ISA_PICK(isa, name)                                                                     \
    ((isa) == SK_ISA_AVX2 ? name##_avx2 : (isa) == SK_ISA_AVX512 ? name##_avx512 : name##_baseline)
#else
#define SK_ISA_PICK(isa, name) ((void)(isa), name##_baseline)
#endif

// A loop whose rounds touch no memory of one another's, and which is left whole to be vectorised.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" // builds with sanitizers do not vectorise
#define SK_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define SK_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define SK_EACH(index, count)                                                                      \
    SK_INDEPENDENT for (int index = 0, index##_end = (count); (index) < index##_end; (index)++)
// NOLINTEND(bugprone-macro-parentheses)

// A function around such a loop. A call left inside would keep the loop scalar, and so, in gcc,
// would the values of its first round being known from the caller.
#define SK_FLAT __attribute__((flatten, noinline))
