// Plays a lineup's rounds on the ladder, and finds its rating, worst scenario and a lost game.
#include "analysis/experiments/ladder/rate.h"

enum {
    LEAST_ROUND_PAIRS = 10, // over all scenarios
    ROUND_GROWTH = 6        // a round adds this fraction of the games so far
};

// Each level and scenario has a seed of its own, so all their results are independent.
static bool load_level(LadderRating *rating, size_t level, int64_t pairs, SkError *error) {
    const RateDef *def = &rating->def;
    const char **lineups = SK_NEW(&rating->arena, const char *, 2);
    lineups[0] = def->lineup;
    lineups[1] = rating->ladder.levels[level].path;
    CompareDef meeting = {.scenarios = def->scenarios,
                          .scenario_count = def->scenario_count,
                          .lineups = lineups,
                          .lineup_count = 2,
                          .pattern = def->pattern,
                          .seed_per_scenario = true};
    meeting.pattern.seed += level * def->scenario_count;
    meeting.pattern.games = pairs;
    compare_free(&rating->comparisons[level]);
    return compare_load(&rating->comparisons[level], &meeting, rating->loader, error);
}

// The lineup's epoch and side in one game of a scenario's pairs.
static Seat seat_in(const Comparison *comparison, size_t scenario, int game) {
    return (Seat){comparison->epochs[comparison->seat_epochs[scenario][game]],
                  game == 0 ? SK_RED : SK_BLUE};
}

static bool check_plain(LadderRating *rating, const Comparison *comparison, SkError *error) {
    for (size_t i = 0; i < 2 * rating->def.scenario_count; i++) {
        const Seat seat = seat_in(comparison, i / 2, (int)(i % 2));
        const char *changes =
            squad_changes_of(seat.epoch.match->outline, seat.squad, &rating->arena).text;
        if (changes) {
            return sk_reject(error,
                             "rate: the ladder ranks brains alone, but in %s \"%s\" has %s; drop "
                             "that, or use `skirmish compare`",
                             seat.epoch.match->scenario_label, rating->def.lineup, changes);
        }
    }
    return true;
}

bool rate_load(LadderRating *rating, const RateDef *def, SkLoader *loader, SkError *error) {
    *rating = (LadderRating){.def = *def, .loader = loader};
    SkArena *arena = &rating->arena;
    if (!sk_loader_expand_suites(loader, &rating->def.scenarios, &rating->def.scenario_count,
                                 error) ||
        !ladder_read(&rating->ladder, arena, error)) {
        return false;
    }
    const size_t smallest = 2 * rating->def.scenario_count;
    rating->games = ((size_t)def->pattern.games + smallest - 1) / smallest * smallest;
    rating->comparisons = SK_NEW(arena, Comparison, rating->ladder.count);
    rating->anchors = SK_NEW(arena, Anchor, rating->ladder.count);
    for (size_t level = 0; level < rating->ladder.count; level++) {
        rating->anchors[level].elo = rating->ladder.levels[level].elo;
    }
    const size_t first = next_anchor(rating->anchors, rating->ladder.count);
    if (!load_level(rating, first, 0, error)) {
        return false;
    }
    const Comparison *comparison = &rating->comparisons[first];
    rating->name = sk_arena_text(arena, seat_in(comparison, 0, 0).epoch.match->labels[SK_RED]);
    return check_plain(rating, comparison, error);
}

// The levels that it met on either side of its rating; beyond them all, the nearest.
static void find_near_levels(LadderRating *rating) {
    Share shares[2];
    anchors_around(rating->anchors, rating->ladder.count, rating->rating.elo, true, shares);
    rating->first_near = shares[0].anchor;
    rating->last_near = shares[1].anchor;
}

static ScoreEstimate score_near(const LadderRating *rating, size_t scenario) {
    SkArena scratch = {0};
    const size_t levels[] = {rating->first_near, rating->last_near};
    const size_t count = levels[0] == levels[1] ? 1 : 2;
    Series series[2];
    for (size_t i = 0; i < count; i++) {
        const Matchup *matchup = &rating->comparisons[levels[i]].tournament.matchups[scenario];
        float *scores = SK_NEW(&scratch, float, matchup->count);
        for (size_t pair = 0; pair < matchup->count; pair++) {
            scores[pair] = pair_score(&matchup->pairs[pair]);
        }
        series[i] = (Series){.scores = scores, .count = matchup->count};
    }
    const Spread spread = spread_of(series, count, 0);
    sk_arena_free(&scratch);
    return spread_estimate(&spread);
}

// A lost game of the scenario's worst pair, as one side of an uneven game may always lose; and of
// equals, one against the weaker level.
static bool find_lost_game(LadderRating *rating, size_t scenario, LabStore *store, SkError *error) {
    const Pair *worst = NULL;
    size_t level = 0;
    for (size_t near = rating->first_near; near <= rating->last_near; near++) {
        if (rating->anchors[near].count == 0) {
            continue;
        }
        const Matchup *matchup = &rating->comparisons[near].tournament.matchups[scenario];
        for (const Pair *pair = matchup->pairs; pair < matchup->pairs + matchup->count; pair++) {
            if ((pair->results[0] == 0 || pair->results[1] == 1) &&
                (!worst || pair_score(pair) < pair_score(worst))) {
                worst = pair;
                level = near;
            }
        }
    }
    if (!worst) {
        return true;
    }
    const Seat seat = seat_in(&rating->comparisons[level], scenario, worst->results[0] != 0);
    LabResults *results =
        lab_results_open(store, &seat.epoch, (uint32_t)worst->luck, LAB_WITHOUT_AGENTS);
    const LabResult *game = lab_results_next(results);
    rating->lost = (LostGame){game ? game->game : 0, level, scenario, seat.squad};
    return lab_results_close(results, error);
}

static bool analyse(LadderRating *rating, LabStore *store, SkError *error) {
    rating->rating = place_among(rating->anchors, rating->ladder.count);
    for (size_t level = 0; level < rating->ladder.count; level++) {
        const Comparison *comparison = &rating->comparisons[level];
        rating->levels_reached += rating->anchors[level].elo <= rating->rating.elo;
        if (comparison->games > 0) {
            rating->forfeits += comparison->tournament.head_to_heads[0].finding.forfeits[0];
        }
    }
    find_near_levels(rating);
    const size_t count = rating->def.scenario_count;
    ScoreEstimate *scores = rating->scenario_scores = SK_NEW(&rating->arena, ScoreEstimate, count);
    rating->scenario_names = rating->comparisons[rating->first_near].tournament.scenarios;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        scores[i] = score_near(rating, i);
        if (scores[i].score < scores[rating->worst_scenario].score) {
            rating->worst_scenario = i;
        }
        if (!rating->lost.game || scores[i].score < scores[rating->lost.scenario].score) {
            ok = find_lost_game(rating, i, store, error);
        }
    }
    return ok;
}

bool rate_play(LadderRating *rating, LabStore *store, PlayEpochs *play, void *context,
               SkError *error) {
    // These count the pairs of one scenario.
    const int64_t scenarios = (int64_t)rating->def.scenario_count;
    const int64_t total = (int64_t)rating->games / (2 * scenarios);
    const int64_t least = (LEAST_ROUND_PAIRS + scenarios - 1) / scenarios;
    for (int64_t played = 0, round = 0; played < total; played += round) {
        round = played / ROUND_GROWTH > least ? played / ROUND_GROWTH : least;
        round = round < total - played ? round : total - played;
        const size_t level = next_anchor(rating->anchors, rating->ladder.count);
        Anchor *anchor = &rating->anchors[level];
        Comparison *comparison = &rating->comparisons[level];
        rating->repeated_games = 2 * (int64_t)anchor->count;
        if (!load_level(rating, level, (int64_t)anchor->count / scenarios + round, error) ||
            !compare_play(comparison, store, play, context, error)) {
            return false;
        }
        const Spread *scores = &comparison->tournament.head_to_heads[0].finding.scores;
        anchor->count = scores->results;
        anchor->estimate = spread_estimate(scores);
    }
    return analyse(rating, store, error);
}

void rate_free(LadderRating *rating) {
    for (size_t level = 0; rating->comparisons && level < rating->ladder.count; level++) {
        compare_free(&rating->comparisons[level]);
    }
    sk_arena_free(&rating->arena);
}
