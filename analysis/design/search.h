// What every optimiser works with: a budget of games, a schedule of fixtures, a measure of fitness,
// and checkpoints, at which the champion is kept and the pool of opponents is reviewed.
#pragma once

#include "analysis/design/schedule.h"
#include "analysis/design/vocabulary/vocabulary.h"
#include "lab/store/checkpoints.h"

enum {
    MOST_CHECKPOINTS = 13
};

// Hears of each batch of the search's games, and whether they came from the journal.
typedef void WatchSearch(void *context, int64_t games, bool recalled);

typedef struct {
    // For the optimiser to read.
    const Evaluator *evaluator;
    SkMatch **matches; // one for each scenario, for its agents, senses and actions
    const Vocabulary *vocabulary;
    Missions missions;
    const cJSON *start; // the user's brain, or NULL
    int max_nodes;
    int64_t budget, games; // the most that it may play, and those played
    Schedule schedule;

    bool pool_grows;
    Playouts *playouts;
    WatchSearch *watch;
    void *context;
    Checkpoint checkpoints[MOST_CHECKPOINTS];
    size_t checkpoint_count, checkpoints_passed;
    SkArena arena;
} Search;

static inline int64_t search_games_left(const Search *search) {
    return search->budget - search->games;
}

// `count` is no more than the games left. False on errors and when interrupted.
bool search_play(Search *search, const Playout *games, size_t count, SkError *error);
// For games that were played in another way.
void search_count_games(Search *search, size_t count, bool recalled);
// The result, with ties broken by health and points, since at first nobody wins and later all do.
double search_fitness(const Search *search, const Fixture *fixture, const Outcome *outcome);
// Tells of the best brain so far. Call it often; at a checkpoint it may play games.
bool search_offer(Search *search, const cJSON *champion, SkError *error);
// Keeps the last checkpoint.
void search_finish(Search *search, const cJSON *champion);

// A brain as the compiler sees it.
typedef struct {
    int nodes; // 0 if it has errors
    int warnings;
} BrainSize;

BrainSize search_measure(const Search *search, const cJSON *brain);
// A brain as a lineup with this label. Release with free().
char *lineup_of_brain(const char *label, const cJSON *brain);
