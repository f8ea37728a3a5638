// How to write a sense. Define its function, and give it a row in the table of senses.c, or of
// rule_senses.c if it is about objectives, props or abilities:
//
//     SK_SENSE(read_wounds) {
//         return sk_as_number(SK_STAT(percept->self, max_health) - SK_NOW(percept->self, health));
//     }
//
// tests/unit/game/senses/fog_of_war_test.c checks every row for leaks of hidden state.
#pragma once

#include "game/loop/controller.h"
#include "sim/expr/eval/batching.h"

// The body has `percept`, the sense's `arguments`, and the `data` of its row.
#define SK_SENSE(name)                                                                             \
    static inline SkValue name##_from(const SkPercept *percept, const SkValue *arguments,          \
                                      uint32_t data);                                              \
    static SkValue name(void *host, const SkValue *arguments, uint32_t data) {                     \
        return name##_from(sk_percept_of(host), arguments, data);                                  \
    }                                                                                              \
    static inline SkValue name##_from(const SkPercept *percept,                                    \
                                      __attribute__((unused)) const SkValue *arguments,            \
                                      __attribute__((unused)) uint32_t data)

// A sense that gives a number for one or two things also gets `name##_batch`, the same body in a
// loop over a query's candidates. List it with SK_BATCHED_FORM() in its file's SkBatchedSense
// table.
#define SK_BATCHED_SENSE(name)                                                                     \
    static inline SkValue name##_from(const SkPercept *percept, const SkValue *arguments,          \
                                      uint32_t data);                                              \
    __attribute__((flatten)) static void name##_batch(                                             \
        void *host, const SkValue *arguments, uint32_t data, const SkCandidates *candidates,       \
        int position, float *out) {                                                                \
        const SkValue first = arguments[0], second = arguments[1];                                 \
        for (uint32_t left = candidates->lanes; left; left &= left - 1) {                          \
            const int lane = __builtin_ctz(left);                                                  \
            const SkValue it = {.thing = sk_candidate(candidates, lane)};                          \
            out[lane] =                                                                            \
                position ? name##_from(sk_percept_of(host), (SkValue[]){first, it}, data).number   \
                         : name##_from(sk_percept_of(host), (SkValue[]){it, second}, data).number; \
        }                                                                                          \
    }                                                                                              \
    SK_SENSE(name)
#define SK_BATCHED_FORM(name) .read = (name), .read_batch = name##_batch

static inline SkValue sk_as_thing(SkThing thing) {
    return (SkValue){.thing = thing};
}

static inline SkValue sk_as_number(float number) {
    return (SkValue){.number = number};
}

static inline SkValue sk_as_truth(bool truth) {
    return sk_as_number(truth ? 1 : 0);
}
