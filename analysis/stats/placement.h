// Places a player on a scale that is fixed by opponents of known rating, its anchors.
#pragma once

#include "analysis/stats/ratings.h"

#include <stdbool.h>

// An opponent of fixed rating, and the player's results against it. A list of them has rising
// ratings, and their results are independent of each other.
typedef struct {
    int elo;
    size_t count; // of results; 0 if they have not met
    ScoreEstimate estimate;
} Anchor;

// One anchor's part in the test of a rating.
typedef struct {
    size_t anchor;
    double weight;
} Share;

// The two anchors around a rating, the lower first. Beyond the ends, both are the nearest one.
void anchors_around(const Anchor *anchors, size_t count, double elo, bool only_met,
                    Share shares[2]);

// The lowest whole rating at which the player does no better than expected against the two anchors
// around it, each weighted by its nearness. So a player that is an anchor's equal gets just its
// rating, however it fares against far ones. The interval spans every rating that the results
// allow, and an end that they leave open is infinite. Anchors that it has not met are left out, and
// it must have met one.
Rating place_among(const Anchor *anchors, size_t count);

// The anchor against which further results would tell the most.
size_t next_anchor(const Anchor *anchors, size_t count);
