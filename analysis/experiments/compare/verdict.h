// The verdict: a tournament's conclusions in plain sentences.
#pragma once

#include "analysis/experiments/compare/tournament.h"

typedef struct {
    const char **sentences;
    size_t count, capacity;
} Verdict;

Verdict verdict_of(const Tournament *tournament, SkArena *arena);

// Fills `members` with a shortest cycle of lineups that starts at `first`, in which each is shown
// to beat the next. Returns its length, or 0.
size_t find_cycle(const Tournament *tournament, size_t first, size_t members[MOST_LINEUPS]);
// Over all scenarios. A deterministic win counts too.
bool beats_significantly(const Tournament *tournament, size_t a, size_t b);
