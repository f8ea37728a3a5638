// Searches a brain's parameters on a budget of games, then checks the result on held-out seeds.
#pragma once

#include "ai/brain/outline.h"
#include "analysis/experiments/search/evaluator.h"

// Start with the first five fields, and the rest zeroed.
typedef struct {
    Evaluator *evaluator;
    const char *brain;
    Texts chosen;          // the parameters to tune; none means all that have a range
    int64_t budget, games; // for the search; and for each of the two brains afterwards

    const char *label;
    SkParameter *parameters;
    size_t parameter_count, dimensions, population, generations;
    int64_t samples; // for each member of a generation
    cJSON *document; // the brain, which gets the tuned values

    double *centres; // where the search stood after each generation, as shares of the ranges
    double *tuned;   // the values
    Tally before, after;
    Gain gain;
    SkArena arena;
} Tuning;

// Checks all input. Returns how many games it asks for, or 0 on errors.
int64_t tune_plan(Tuning *tuning, SkError *error);
bool tune_play(Tuning *tuning, SkError *error);
void tune_free(Tuning *tuning);

int64_t tune_search_games(const Tuning *tuning);
