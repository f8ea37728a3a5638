// Successive halving: finds the best combination of choices on a fixed budget of noisy samples.
// Each round gets an equal share, and most candidates are dropped after each. One is judged by its
// own samples and, while those are few, by how each of its choices has done in all others.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_HALVING_CANDIDATES = 1 << 18,
    MOST_HALVING_ROUNDS = 16,
    MOST_HALVING_FACTORS = 18,
    LEAST_HALVING_BUDGET = 8
};

// A candidate is a number whose digits are its choices; the first factor's is the lowest.
typedef struct {
    size_t factor_count, levels[MOST_HALVING_FACTORS];
    int64_t budget;
    uint64_t seed;
} HalvingDef;

// One candidate's samples in one round.
typedef struct {
    size_t candidate;
    size_t block; // those in one block meet the same conditions; blocks may differ at will
    int64_t samples;
    double score; // their mean
} Evaluation;

typedef struct {
    size_t candidates;
    int64_t samples; // each
} HalvingRound;

typedef struct {
    HalvingRound rounds[MOST_HALVING_ROUNDS];
    size_t round_count;
    int64_t samples; // in all: no more than the budget
} HalvingPlan;

// MOST_HALVING_CANDIDATES + 1 stands for any more than the limit.
size_t halving_size(const HalvingDef *def);
size_t halving_choice(const HalvingDef *def, size_t candidate, size_t factor);
HalvingPlan halving_plan(const HalvingDef *def);

// Fills in the evaluations' scores. False ends the search.
typedef bool RunEvaluations(void *context, Evaluation *evaluations, size_t count);
bool halving_run(const HalvingDef *def, RunEvaluations *run, void *context, size_t *winner);
