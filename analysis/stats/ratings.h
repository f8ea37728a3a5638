// Bradley-Terry ratings on the Elo scale, with a mean of 0.
#pragma once

#include "analysis/stats/score.h"

// Two players' results in one scenario.
typedef struct {
    size_t a, b;
    Series series; // a's scores, with their clusters
} Contest;

typedef struct {
    double elo;
    Interval interval; // 95%; NaN from fewer than two clusters
} Rating;

// The maximum-likelihood ratings. Where they would be infinite, because some players never took a
// point from the rest, any two who met are each credited with PSEUDO_COUNT. The intervals come from
// the cluster-robust (sandwich) variance. Nothing depends on the order of players or contests.
void rate_players(const Contest *contests, size_t contest_count, size_t cluster_count,
                  Rating *ratings, size_t player_count);
