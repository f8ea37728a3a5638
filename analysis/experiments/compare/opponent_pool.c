// Builds the paired tournament of candidates that each played one pool of opponents.
#include "analysis/experiments/compare/opponent_pool.h"

// Two candidates' matchups with one opponent hold the same game numbers, so they pair up in order.
static Matchup pair_up(const Matchup *of_a, const Matchup *of_b, size_t instance) {
    const size_t count = of_a->count < of_b->count ? of_a->count : of_b->count;
    Matchup matchup = {instance,       of_a->a,
                       of_b->a,        .pairs = sk_alloc(count, sizeof(Pair)),
                       .count = count, .capacity = count};
    for (size_t i = 0; i < count; i++) {
        const Pair *a = &of_a->pairs[i], *b = &of_b->pairs[i];
        matchup.pairs[i] = (Pair){.luck = a->luck,
                                  .results = {pair_score(a), pair_score(b)},
                                  .ticks = a->ticks + b->ticks,
                                  .repeats = a->repeats && b->repeats,
                                  .mirrored = a->hash == b->hash};
    }
    return matchup;
}

Tournament pool_tournament(const Tournament *gauntlet) {
    const size_t candidates = pool_candidates(gauntlet), opponents = gauntlet->pool_size;
    Tournament pool = {.lineups = gauntlet->lineups,
                       .lineup_count = candidates,
                       .scenario_count = gauntlet->scenario_count * opponents,
                       .opponent = "the pool",
                       .results_are_pairs = true};
    pool.matchups =
        SK_NEW(&pool.arena, Matchup, pool.scenario_count * candidates * (candidates - 1) / 2);
    // The gauntlet's matchups go by scenario, then candidate, then opponent.
    for (size_t instance = 0; instance < pool.scenario_count; instance++) {
        const Matchup *first =
            &gauntlet
                 ->matchups[instance / opponents * candidates * opponents + instance % opponents];
        for (size_t a = 0; a < candidates; a++) {
            for (size_t b = a + 1; b < candidates; b++) {
                pool.matchups[pool.matchup_count++] =
                    pair_up(&first[a * opponents], &first[b * opponents], instance);
            }
        }
    }
    tournament_analyse(&pool);
    return pool;
}
