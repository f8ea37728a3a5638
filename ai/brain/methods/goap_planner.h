// The GOAP planner: finds the cheapest sequence of steps from a world state to a goal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SK_MAX_STEPS = 64, // to choose from
    SK_MAX_PLAN_LENGTH = 11,
    SK_MAX_SEARCH = 1024
};

// Each fact is a bit. Those in `mask` are as in `values`.
typedef struct {
    uint64_t mask, values;
} SkFacts;

typedef struct {
    SkFacts needs, gives;
} SkStep;

typedef struct {
    uint8_t length;
    uint8_t steps[SK_MAX_PLAN_LENGTH];
} SkScenarioSpec;

typedef struct {
    const SkStep *steps;
    const float *costs; // of 0 or more
    uint64_t usable;    // a bit for each step
    uint64_t world;
    SkFacts goal;
    int limit; // of worlds to consider, up to SK_MAX_SEARCH
} SkPlanningProblem;

static inline bool sk_facts_hold(SkFacts facts, uint64_t world) {
    return (world & facts.mask) == facts.values;
}

static inline uint64_t sk_facts_apply(SkFacts facts, uint64_t world) {
    return (world & ~facts.mask) | facts.values;
}

// An empty plan if there is none within the limits. Past `limit`, a plan may not be the cheapest.
SkScenarioSpec sk_plan(const SkPlanningProblem *problem);
