// Reads two epochs in step, and pairs their games by number.
#include "analysis/experiments/compare/matchup.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    LabResults *results;
    const LabResult *game;
    SkSquad squad;
    Members own, rival;
} Reader;

static Reader open_reader(const Matchup *matchup, LabStore *store, const Seat *seat,
                          int64_t first) {
    Reader reader = {.squad = seat->squad};
    if (matchup->measured) {
        reader.own = members_of(store, seat);
        reader.rival = members_of(store, &(Seat){seat->epoch, sk_rival(seat->squad)});
    }
    reader.results = lab_results_open(store, &seat->epoch, first,
                                      matchup->measured ? LAB_WITH_AGENTS : LAB_WITHOUT_AGENTS);
    reader.game = lab_results_next(reader.results);
    return reader;
}

static Pair pair_of(const Matchup *matchup, const Reader readers[2], uint32_t seed_index) {
    Pair pair = {.luck = (uint64_t)seed_index << 32 | (uint64_t)readers[0].game->number,
                 .repeats = true,
                 .mirrored = readers[0].game->result.hash == readers[1].game->result.hash};
    for (int side = 0; side < 2; side++) {
        const LabResult *game = readers[side].game;
        const SkSquad squad = readers[side].squad;
        pair.results[side] = result_of(game, squad);
        pair.ticks += (float)game->result.ticks;
        pair.hash =
            (uint32_t)XXH3_64bits_withSeed(&game->result.hash, sizeof game->result.hash, pair.hash);
        pair.repeats &= game->result.hash == matchup->first_hashes[side];
        pair.timed_out[side] = strcmp(game->result.reason, "time_limit") == 0;
        pair.forfeits[side] = (uint8_t)(sk_forfeited(&game->result, squad) |
                                        sk_forfeited(&game->result, sk_rival(squad)) << 1);
    }
    return pair;
}

// The mean over the lineup's games in the pair that have a value.
static Measures measure_lineup(const Matchup *matchup, const Reader *own, const Reader *other) {
    const Measures first = measures_of(own->game, own->squad, own->own);
    if (!matchup->swapped) {
        return first;
    }
    const Measures second = measures_of(other->game, sk_rival(other->squad), other->rival);
    return mean_measures(&first, &second);
}

static void add_pair(Matchup *matchup, const Reader readers[2], uint32_t seed_index) {
    const size_t index = matchup->count++;
    for (int side = 0; side < 2; side++) {
        if (index == 0) {
            matchup->first_hashes[side] = readers[side].game->result.hash;
        }
        cost_add_game(&matchup->costs[side], readers[side].game, readers[side].squad);
        if (matchup->swapped) {
            cost_add_game(&matchup->costs[1 - side], readers[side].game,
                          sk_rival(readers[side].squad));
        }
    }
    if (matchup->measured) {
        const Measures a = measure_lineup(matchup, &readers[0], &readers[1]);
        const Measures b = measure_lineup(matchup, &readers[1], &readers[0]);
        paired_measures_add(matchup->measures, &a, &b);
    }
    matchup->pairs = sk_reserve(matchup->pairs, &matchup->capacity, matchup->count, sizeof(Pair));
    matchup->pairs[index] = pair_of(matchup, readers, seed_index);
}

bool matchup_read(Matchup *matchup, LabStore *store, const Seat seats[2], uint32_t seed_index,
                  int64_t first, SkError *error) {
    Reader readers[2] = {open_reader(matchup, store, &seats[0], first),
                         open_reader(matchup, store, &seats[1], first)};
    while (readers[0].game && readers[1].game) {
        // A game whose partner is missing, as after an interrupted run, is no pair.
        const int64_t lead = readers[0].game->number - readers[1].game->number;
        if (lead == 0) {
            add_pair(matchup, readers, seed_index);
        }
        if (lead <= 0) {
            readers[0].game = lab_results_next(readers[0].results);
        }
        if (lead >= 0) {
            readers[1].game = lab_results_next(readers[1].results);
        }
    }
    // Both readers would report the same failure of the store.
    lab_results_close(readers[0].results, &(SkError){0});
    return lab_results_close(readers[1].results, error);
}

void matchup_free(Matchup *matchup) {
    free(matchup->pairs);
    paired_measures_free(matchup->measures);
    for (int side = 0; side < 2; side++) {
        cost_free(&matchup->costs[side]);
    }
}
