// Spot checks: plays a few games of many matches on a pool of threads, for their hashes alone.
#pragma once

#include "game/match/match.h"

enum {
    LAB_MOST_SPOT_GAMES = 8
};

typedef struct {
    const SkMatch *match;
    uint64_t seed;
    int count;
    int64_t numbers[LAB_MOST_SPOT_GAMES];
    uint64_t hashes[LAB_MOST_SPOT_GAMES]; // filled in
} LabSpotCheck;

// False on errors and when interrupted.
bool lab_spot_check(LabSpotCheck *checks, size_t count, int jobs, SkError *error);
