// Racing: candidates play the champion's latest fixtures, in the missions where they differ from
// it, and each is dropped as soon as a sequential test shows that it is unlikely to be better.
#pragma once

#include "analysis/design/search.h"

// A zeroed one has no brain.
typedef struct {
    cJSON *brain;
    char *lineup;
    BrainSize size;
    LiveParts live;
    uint64_t mutation;                // the seed that made it from its parent
    Outcome *outcomes[MOST_MISSIONS]; // by fixture of each mission's window
    double merit;                     // by how much it won its last race
    int parts;                        // its leaves, clauses and the like
    bool won;
} Candidate;

// The fixtures that a champion has played in one mission, newest first.
typedef struct {
    Fixture *fixtures;
    size_t count;
} Window;

typedef struct {
    Candidate candidate;
    Window windows[MOST_MISSIONS];
} Champion;

typedef enum {
    RACE_TO_IMPROVE,  // a candidate must do better, or as well if it is smaller
    RACE_TO_SIMPLIFY, // it must do nearly as well
    RACE_TO_MATCH     // it must play the very same games
} RaceGoal;

// Takes over the brain.
Candidate candidate_of(const Search *search, cJSON *brain);
void candidate_free(Candidate *candidate);

// Has the champion play `fresh` new fixtures of the mission, and drops the oldest past `size`. A
// champion that won by luck thus soon loses its lead. It plays no more than `most_games`.
bool slide_window(Champion *champion, Search *search, size_t mission, size_t fresh, size_t size,
                  int64_t most_games, SkError *error);
// The mean over its windows, each weighed by its mission's share; -INFINITY before any game.
double champion_fitness(const Champion *champion, const Search *search);
// Its mean result in one window.
double champion_score(const Champion *champion, size_t mission);
void champion_free(Champion *champion);

// Sets `won` and `merit`, in no more than `most_games`. Winners have all the windows' outcomes.
bool race(const Champion *champion, Search *search, RaceGoal goal, Candidate *candidates,
          size_t count, int64_t most_games, SkError *error);
