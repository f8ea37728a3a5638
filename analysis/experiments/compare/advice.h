// How many more games would show a difference that a tournament leaves open.
#pragma once

#include "analysis/experiments/compare/tournament.h"

// With no gap to go by, the advice is for this one.
#define SMALL_GAP 0.01

typedef struct {
    double games;      // the value for --games
    double more_games; // that this plays, over all matchups and scenarios
} Advice;

// How many games a matchup's pair stands for: on fixed sides, a game may serve in several.
double games_per_pair(const Tournament *tournament);
// Shows a true gap of the observed size between two lineups that met, four times in five.
Advice advice_for(const Tournament *tournament, size_t a, size_t b);
