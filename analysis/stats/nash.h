// Nash averaging (Balduzzi et al., 2018): each player's score against the unbeatable mix of them
// all. Unlike a rating, it holds in cycles, and copies of a player don't change it.
#pragma once

#include "analysis/stats/ratings.h"

// The Nash equilibrium of greatest entropy in a symmetric zero-sum game. `payoffs` is
// [player][opponent], antisymmetric, and within ±1.
void nash_equilibrium(const double *payoffs, size_t player_count, double *weights);

typedef struct {
    double weight; // in the equilibrium
    double score;  // against the equilibrium: 0.5 for its members, and less for the others
    Interval weight_interval, score_interval; // 95%; NaN from fewer than two clusters
} NashAverage;

// Any two players must have met. The intervals come from a Bayesian bootstrap of the clusters,
// with a fixed seed.
void nash_averages(const Contest *contests, size_t contest_count, size_t cluster_count,
                   NashAverage *averages, size_t player_count);
