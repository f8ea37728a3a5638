// Compares lineups that never met, by how they did against one pool of opponents.
#pragma once

#include "analysis/experiments/compare/tournament.h"

// How many of a tournament's first lineups each met a pool in swapped pairs; 0 for any other kind.
static inline size_t pool_candidates(const Tournament *tournament) {
    return tournament->pool_size > 0 && !tournament->opponent
               ? tournament->lineup_count - tournament->pool_size
               : 0;
}

// An analysed tournament of those candidates alone, two or more, as if on fixed sides, with a
// scenario for each scenario and opponent. It borrows the names; release it with tournament_free().
Tournament pool_tournament(const Tournament *gauntlet);

// From a score in that tournament, the difference of the two lineups' scores against the pool.
static inline double lead_of(double score) {
    return 2 * score - 1;
}
