// The study: all shipped methods on a suite, as written, tuned, mixed, and thinking less often.
#pragma once

#include "analysis/experiments/search/draft.h"
#include "analysis/experiments/search/sweep.h"
#include "analysis/experiments/search/tune.h"

typedef enum {
    AS_WRITTEN,
    AS_TUNED,
    CONTROLS,
    STUDY_ROUND_ROBINS
} StudyRoundRobin;

// Start with the first four fields, and the rest zeroed.
typedef struct {
    Evaluator *evaluator;
    int64_t games;      // for each matchup and scenario; all other sizes follow from it
    const char *folder; // gets the tuned brains and the drafted lineup
    LabOutput saving;

    Texts methods; // those that have a shipped brain of their name
    Tuning *tunings;
    Comparison comparisons[STUDY_ROUND_ROBINS];
    Evaluator finals_evaluator; // against the finalists
    Draft draft;
    Sweep thinking;
    SkArena arena;
} Study;

// Checks all input. Returns how many games it asks for, or 0 on errors.
int64_t study_plan(Study *study, SkError *error);
bool study_play(Study *study, SkError *error);
void study_free(Study *study);
