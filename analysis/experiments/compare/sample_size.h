// Sample size: how many more games would show a difference that a tournament leaves open.
#pragma once

#include "analysis/experiments/compare/tournament.h"

// The score gap that is assumed when none was observed.
#define SMALL_GAP 0.01

typedef struct {
    double games;      // the value for --games
    double more_games; // that this plays, over all matchups and scenarios
} SampleSize;

// How many games a matchup's pair stands for: on fixed sides, a game may serve in several.
double games_per_pair(const Tournament *tournament);
// For 80% power at the observed gap between two lineups that met.
SampleSize sample_size_for(const Tournament *tournament, size_t a, size_t b);
