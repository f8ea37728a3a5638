// Racing: candidates play the champion's latest fixtures, and each is dropped as soon as a
// sequential test shows that it is unlikely to be better.
#pragma once

#include "analysis/design/search.h"

// A zeroed one has no brain.
typedef struct {
    cJSON *brain;
    char *lineup;
    BrainSize size;
    uint64_t mutation; // the seed that made it from its parent
    Outcome *outcomes; // by fixture of the window
    double merit;      // by how much it won its last race
    int parts;         // its leaves, clauses and the like
    bool won;
} Candidate;

// A champion and its window: the fixtures that it has played, newest first.
typedef struct {
    Candidate champion;
    Fixture *fixtures;
    size_t count;
} Window;

typedef enum {
    RACE_TO_IMPROVE,  // a candidate must do better, or as well if it is smaller
    RACE_TO_SIMPLIFY, // it must do nearly as well
    RACE_TO_MATCH     // it must play the very same games
} RaceGoal;

// Takes over the brain.
Candidate candidate_of(const Search *search, cJSON *brain);
void candidate_free(Candidate *candidate);

// Has the champion play `fresh` new fixtures, and drops the oldest past `size`. A champion that won
// by luck thus soon loses its lead. It plays no more than `most_games`.
bool window_slide(Window *window, Search *search, size_t fresh, size_t size, int64_t most_games,
                  SkError *error);
// The champion's mean.
double window_fitness(const Window *window, const Search *search);
void window_free(Window *window);

// Sets `won` and `merit`, in no more than `most_games`. Winners have all the window's outcomes.
bool race(const Window *window, Search *search, RaceGoal goal, Candidate *candidates, size_t count,
          int64_t most_games, SkError *error);
