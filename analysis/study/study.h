// The study: designs brains in each method by independent searches with equal budgets, tests them
// on what no search met, and sets them beside the shipped brains.
#pragma once

#include "analysis/design/design.h"
#include "analysis/experiments/search/draft.h"

enum {
    MOST_STUDY_METHODS = 16,
    MOST_STUDY_SEARCHES = 1000, // of one method
    STUDY_PACES = 4
};

// Seconds between decisions.
extern const double STUDY_PACE_SECONDS[STUDY_PACES];

typedef struct {
    const Evaluator *evaluator; // what the searches meet; its shard is a share of the searches
    Texts test_scenarios;       // none means the evaluator's
    Texts test_opponents;
    const DesignMethod *methods[MOST_STUDY_METHODS];
    size_t method_count, searches; // of each method
    int64_t budget;                // of a search
    int64_t games;                 // of a brain's test; all other sizes follow from it
    const char *folder;            // gets each method's best brain, and the mixed squad
    LabOutput saving;
    int jobs;
    const char *journals;
    WatchSearch *watch;
    void *context;
} StudyDef;

// One search, and the games of its brain.
typedef struct {
    Evaluator evaluator;
    Design design;
    Tally test;
    Tally own_pace, paces[STUDY_PACES];
} StudySearch;

typedef enum {
    DESIGNED_BRAIN,
    WRITTEN_BRAIN,
    LADDER_BRAIN,
    OTHER_BRAIN // a shipped one that searches or was trained
} BrainKind;

// A brain of the plot of strength against cost.
typedef struct {
    BrainKind kind;
    const char *name, *lineup;
    int64_t games;
    Tally tally;
} StudyBrain;

// Start with `def`, and the rest zeroed.
typedef struct {
    StudyDef def;
    StudySearch *searches; // method by method
    Evaluator finals;      // the test, with a seed that chose no brain
    // Of each test scenario: its label, and its objective's name.
    const char **scenario_labels, **objectives;
    size_t generated_maps; // test scenarios that have a new map for each pair of games
    StudyBrain *brains;    // each method's best, and then the shipped ones
    size_t brain_count;
    Draft draft; // from the best brains of the strongest methods
    SkArena arena;
} Study;

// Checks all input. Returns the most games that it may ask for, or 0 on errors.
int64_t study_plan(Study *study, SkError *error);
// A shard plays only its searches and their tests.
bool study_play(Study *study, SkError *error);
void study_free(Study *study);

static inline StudySearch *study_search(const Study *study, size_t method, size_t search) {
    return &study->searches[method * study->def.searches + search];
}

static inline bool study_is_shard(const Study *study) {
    return study->def.evaluator->pattern.shard.count > 1;
}

// The methods' indices, from the highest mean score in the test.
void study_rank_methods(const Study *study, size_t order[MOST_STUDY_METHODS]);
// The method's search with the highest score in the test.
const StudySearch *study_best_search(const Study *study, size_t method);

#define STUDY_MIXED_FILE "mixed.json"
