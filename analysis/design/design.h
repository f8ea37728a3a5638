// Automatic design: searches for a brain in one method on a budget of games, and then checks it on
// held-out seeds. The result follows from the definition alone, whatever `jobs` is.
//
//     Design design = {.def = {...}};
//     ok = design_plan(&design, error) && design_search(&design, error) &&
//          design_check(&design, error);
//     design_free(&design);
#pragma once

#include "analysis/design/methods.h"

enum {
    LEAST_DESIGN_BUDGET = 100,
    MOST_DESIGN_NODES = 200
};

typedef struct {
    // Its seed, scenarios and opponents are those of the search and of the check. Only
    // design_check() needs its store.
    const Evaluator *evaluator;
    const DesignMethod *method;
    int64_t budget;
    int64_t check_games;

    // The rest may be zero.
    const char *label;      // of the brain in the stored games; "METHOD-evolved" by default
    const char *from;       // a brain to start from
    const char *vocabulary; // the user's file
    int max_nodes;
    bool pool_grows; // by its own champions, and by those of `reserves` that beat them
    Texts reserves;
    int64_t curve_games; // for each checkpoint, which without them has no score
    int64_t part_games;  // for the brain without each leaf
    int jobs;
    const char *journals; // a folder, by which a search resumes; each search has its own file
    WatchSearch *watch;
    void *context;
} DesignDef;

// One leaf of the brain, and what the score gains by it.
typedef struct {
    const char *name, *action;
    Gain worth; // NO_GAIN if the brain can't do without it
} DesignPart;

// Start with `def`, and the rest zeroed.
typedef struct {
    DesignDef def;

    // From design_search(). `search` has the games played, the checkpoints and the pool.
    cJSON *brain;
    const char *lineup; // the same, as a lineup
    int nodes;
    Search search;

    // From design_check().
    Tally check, before; // the brain's, and that of `from`
    Tally *by_scenario;  // the check's parts
    Tally curve[MOST_CHECKPOINTS];
    DesignPart *parts;
    size_t part_count;

    Vocabulary vocabulary;
    size_t scenario_count; // so that it can be freed after its evaluator
    cJSON *start;
    const char *journal;
    SkArena arena;
} Design;

// Checks all input. Returns the most games that it may ask for, or 0 on errors.
int64_t design_plan(Design *design, SkError *error);
// Both are false on errors and when interrupted.
bool design_search(Design *design, SkError *error);
bool design_check(Design *design, SkError *error);
// In place of design_search(), once `search` has been given the checkpoints of an earlier one.
bool design_recall(Design *design, SkError *error);
void design_free(Design *design);
