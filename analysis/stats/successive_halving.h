// Finds the best combination of choices on a fixed budget of noisy samples. Each round gets an
// equal share, and most combinations are dropped after each. One is judged by its own samples and,
// while those are few, by how each of its choices has done in all others.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_RACERS = 1 << 18,
    MOST_HALVING_ROUNDS = 16,
    MOST_HALVING_FACTORS = 18,
    LEAST_HALVING_BUDGET = 8
};

// A racer is a number whose digits are its choices; the first factor's is the lowest.
typedef struct {
    size_t factor_count, levels[MOST_HALVING_FACTORS];
    int64_t budget;
    uint64_t seed;
} HalvingDef;

typedef struct {
    size_t racer;
    size_t heat; // those in one heat meet the same conditions; heats may differ at will
    int64_t samples;
    double score; // their mean
} Lap;

typedef struct {
    size_t racers;
    int64_t samples; // each
} HalvingRound;

typedef struct {
    HalvingRound rounds[MOST_HALVING_ROUNDS];
    size_t round_count;
    int64_t samples; // in all: no more than the budget
} HalvingPlan;

// MOST_RACERS + 1 stands for any more than the limit.
size_t halving_size(const HalvingDef *def);
size_t halving_choice(const HalvingDef *def, size_t racer, size_t factor);
HalvingPlan halving_plan(const HalvingDef *def);

// Fills in the laps' scores. False ends the race.
typedef bool RunLaps(void *context, Lap *laps, size_t count);
bool halving_run(const HalvingDef *def, RunLaps *run, void *context, size_t *winner);
