// A tournament's statistics: scores, intervals, Holm's correction, ratings and standings.
#include "analysis/experiments/compare/tournament.h"

#include "analysis/stats/missing.h"

#include <stdlib.h>

// The distinct `luck` values of all pairs, ascending. Each is one cluster.
typedef struct {
    uint64_t *values;
    size_t count;
} Lucks;

// Results of several matchups, which make one figure.
typedef struct {
    Series *series;
    size_t count;
} SeriesList;

static int by_luck(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static Lucks list_lucks(const Tournament *tournament) {
    Lucks lucks = {sk_alloc(1, sizeof(uint64_t)), 0};
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        Lucks both = {sk_alloc(lucks.count + matchup->count, sizeof(uint64_t)), 0};
        for (size_t i = 0, j = 0; i < lucks.count || j < matchup->count;) {
            const uint64_t known = i < lucks.count ? lucks.values[i] : UINT64_MAX;
            const uint64_t met = j < matchup->count ? matchup->pairs[j].luck : UINT64_MAX;
            both.values[both.count++] = known < met ? known : met;
            i += known <= met;
            j += met <= known;
        }
        free(lucks.values);
        lucks = both;
    }
    return lucks;
}

// The matchup with a's scores, and each pair's luck as its cluster.
static Contest contest_of(const Matchup *matchup, const Lucks *lucks, SkArena *arena) {
    float *scores = SK_NEW(arena, float, matchup->count);
    float *lengths = SK_NEW(arena, float, matchup->count);
    uint32_t *clusters = SK_NEW(arena, uint32_t, matchup->count);
    for (size_t i = 0; i < matchup->count; i++) {
        const uint64_t *found =
            bsearch(&matchup->pairs[i].luck, lucks->values, lucks->count, sizeof *found, by_luck);
        scores[i] = pair_score(&matchup->pairs[i]);
        lengths[i] = matchup->pairs[i].ticks;
        clusters[i] = (uint32_t)(found - lucks->values);
    }
    return (Contest){matchup->a, matchup->b, {scores, clusters, matchup->count, lengths}};
}

static ScoreEstimate estimate_of(const Spread *scores, bool deterministic) {
    const ScoreEstimate estimate = spread_estimate(scores);
    return deterministic ? (ScoreEstimate){estimate.score, {MISSING, MISSING}, MISSING, MISSING}
                         : estimate;
}

static Interval elo_interval_of(ScoreEstimate estimate) {
    return isfinite(estimate.half_width) ? elo_of_interval(estimate.interval)
                                         : (Interval){MISSING, MISSING};
}

static void fill_finding(const Tournament *tournament, Finding *finding) {
    finding->estimate = estimate_of(&finding->scores, finding->deterministic);
    finding->elo = elo_of_score(finding->estimate.score, finding->scores.results);
    finding->elo_interval = elo_interval_of(finding->estimate);
    if (tournament->sprt.used) {
        finding->estimate.p = MISSING; // it is not valid after optional stopping
    }
}

static void count_result(Finding *finding, float result) {
    finding->wins += result > 0.5f;
    finding->draws += result == 0.5f;
    finding->losses += result < 0.5f;
}

static void analyse_matchup(const Tournament *tournament, Matchup *matchup, Series series) {
    series.clusters = NULL;
    Finding finding = {.scores = spread_of(&series, 1, 0),
                       .deterministic = matchup->count > 1,
                       .alike = !tournament->single_candidate};
    for (const Pair *pair = matchup->pairs; pair < matchup->pairs + matchup->count; pair++) {
        finding.deterministic &= pair->repeats;
        finding.alike &= pair->mirrored;
        for (int game = 0; game < 2; game++) {
            finding.forfeits[game] += pair->forfeits[game] & 1;
            finding.forfeits[matchup->swapped ? 1 - game : 2] += pair->forfeits[game] >> 1;
        }
        if (matchup->swapped) {
            count_result(&finding, pair->results[0]);
            count_result(&finding, 1 - pair->results[1]);
        } else {
            count_result(&finding, pair_score(pair));
        }
    }
    fill_finding(tournament, &finding);
    matchup->finding = finding;
}

// Adds their head-to-head result, if the two met.
static void add_head_to_head(Tournament *tournament, size_t a, size_t b, const Lucks *lucks,
                             const Contest *contests, SeriesList pool) {
    Finding finding = {.deterministic = true, .alike = true};
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        if (matchup->a != a || matchup->b != b) {
            continue;
        }
        pool.series[pool.count++] = contests[m].series;
        finding.wins += matchup->finding.wins;
        finding.draws += matchup->finding.draws;
        finding.losses += matchup->finding.losses;
        for (size_t who = 0; who < SK_COUNT(finding.forfeits); who++) {
            finding.forfeits[who] += matchup->finding.forfeits[who];
        }
        finding.deterministic &= matchup->finding.deterministic;
        finding.alike &= matchup->finding.alike;
    }
    if (pool.count > 0) {
        finding.scores = spread_of(pool.series, pool.count, lucks->count);
        fill_finding(tournament, &finding);
        tournament->head_to_heads[tournament->head_to_head_count++] = (HeadToHead){a, b, finding};
    }
}

// Matchups are one family of tests, and head-to-head results another.
static void apply_holm(Tournament *tournament, SkArena *scratch) {
    double *p = SK_NEW(scratch, double, tournament->matchup_count);
    for (size_t i = 0; i < tournament->matchup_count; i++) {
        p[i] = tournament->matchups[i].finding.estimate.p;
    }
    holm_adjust(p, p, tournament->matchup_count);
    for (size_t i = 0; i < tournament->matchup_count; i++) {
        tournament->matchups[i].finding.p_holm = p[i];
    }
    for (size_t i = 0; i < tournament->head_to_head_count; i++) {
        p[i] = tournament->head_to_heads[i].finding.estimate.p;
    }
    holm_adjust(p, p, tournament->head_to_head_count);
    for (size_t i = 0; i < tournament->head_to_head_count; i++) {
        tournament->head_to_heads[i].finding.p_holm = p[i];
    }
}

static Cost cost_of_lineup(const Tournament *tournament, size_t lineup) {
    CostTotals totals = {0};
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        if (matchup->a == lineup || matchup->b == lineup) {
            cost_add(&totals, &matchup->costs[matchup->b == lineup]);
        }
    }
    const Cost cost = cost_of(&totals);
    cost_free(&totals);
    return cost;
}

// One side's own results: on fixed sides, those against the opponent.
static Series series_of_side(const Matchup *matchup, Series series, int side, SkArena *arena) {
    float *scores = SK_NEW(arena, float, matchup->count);
    for (size_t i = 0; i < matchup->count; i++) {
        const float swapped_score = side ? 1 - series.scores[i] : series.scores[i];
        scores[i] = matchup->swapped ? swapped_score : matchup->pairs[i].results[side];
    }
    series.scores = scores;
    return series;
}

static Standing standing_of(const Tournament *tournament, size_t lineup, Rating rating,
                            const Lucks *lucks, const Contest *contests, SeriesList pool) {
    SkArena scratch = {0};
    bool deterministic = true;
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        if (matchup->a != lineup && matchup->b != lineup) {
            continue;
        }
        const int side = matchup->b == lineup;
        deterministic &= matchup->finding.deterministic;
        // On fixed sides a lineup has the same games in all its matchups, and they count once.
        if (matchup->swapped || (side ? matchup->a : matchup->b) == (lineup == 0 ? 1 : 0)) {
            pool.series[pool.count++] = series_of_side(matchup, contests[m].series, side, &scratch);
        }
    }
    const Spread scores = spread_of(pool.series, pool.count, lucks->count);
    sk_arena_free(&scratch);
    const ScoreEstimate estimate = estimate_of(&scores, deterministic);
    if (tournament->opponent) {
        rating = (Rating){elo_of_score(estimate.score, scores.results), elo_interval_of(estimate)};
    } else if (deterministic) {
        rating.interval = estimate.interval;
    }
    return (Standing){lineup, estimate, rating, cost_of_lineup(tournament, lineup)};
}

// Ratings that differ only by rounding keep the order in which the lineups were named.
static int by_rating(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    const double gap = round(b->rating.elo * 1e4) - round(a->rating.elo * 1e4);
    return gap != 0 ? (gap > 0) - (gap < 0) : (a->lineup > b->lineup) - (a->lineup < b->lineup);
}

void tournament_analyse(Tournament *tournament) {
    SkArena scratch = {0};
    const size_t lineups = tournament->lineup_count;
    const Lucks lucks = list_lucks(tournament);
    Contest *contests = SK_NEW(&scratch, Contest, tournament->matchup_count);
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        contests[m] = contest_of(&tournament->matchups[m], &lucks, &scratch);
        analyse_matchup(tournament, &tournament->matchups[m], contests[m].series);
    }
    const SeriesList empty = {SK_NEW(&scratch, Series, tournament->matchup_count), 0};
    tournament->head_to_heads = SK_NEW(&tournament->arena, HeadToHead, tournament->matchup_count);
    for (size_t a = 0; a < lineups; a++) {
        for (size_t b = a + 1; b < lineups; b++) {
            add_head_to_head(tournament, a, b, &lucks, contests, empty);
        }
    }
    apply_holm(tournament, &scratch);

    Rating *ratings = SK_NEW(&scratch, Rating, lineups);
    if (!tournament->opponent) {
        rate_players(contests, tournament->matchup_count, lucks.count, ratings, lineups);
    }
    tournament->standings = SK_NEW(&tournament->arena, Standing, lineups);
    for (size_t i = 0; i < lineups; i++) {
        tournament->standings[i] = standing_of(tournament, i, ratings[i], &lucks, contests, empty);
    }
    qsort(tournament->standings, lineups, sizeof(Standing), by_rating);
    free(lucks.values);
    sk_arena_free(&scratch);
}

void tournament_free(Tournament *tournament) {
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        matchup_free(&tournament->matchups[m]);
    }
    sk_arena_free(&tournament->arena);
}

Finding finding_reversed(Finding finding) {
    Finding other = finding;
    other.scores.mean = 1 - finding.scores.mean;
    other.estimate.score = 1 - finding.estimate.score;
    other.estimate.interval =
        (Interval){1 - finding.estimate.interval.high, 1 - finding.estimate.interval.low};
    other.elo = -finding.elo;
    other.elo_interval = (Interval){-finding.elo_interval.high, -finding.elo_interval.low};
    other.wins = finding.losses;
    other.losses = finding.wins;
    return other;
}

bool tournament_finding(const Tournament *tournament, size_t a, size_t b, Finding *finding) {
    for (size_t i = 0; i < tournament->head_to_head_count; i++) {
        const HeadToHead *head_to_head = &tournament->head_to_heads[i];
        if ((head_to_head->a == a && head_to_head->b == b) ||
            (head_to_head->a == b && head_to_head->b == a)) {
            *finding = head_to_head->a == a ? head_to_head->finding
                                            : finding_reversed(head_to_head->finding);
            return true;
        }
    }
    return false;
}

bool tournament_nash(const Tournament *tournament, NashAverage averages[MOST_LINEUPS]) {
    const size_t lineups = tournament->lineup_count;
    if (lineups < 3 || tournament->opponent ||
        tournament->head_to_head_count < lineups * (lineups - 1) / 2) {
        return false;
    }
    SkArena scratch = {0};
    const Lucks lucks = list_lucks(tournament);
    Contest *contests = SK_NEW(&scratch, Contest, tournament->matchup_count);
    bool deterministic = true;
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        contests[m] = contest_of(&tournament->matchups[m], &lucks, &scratch);
        deterministic &= tournament->matchups[m].finding.deterministic;
    }
    nash_averages(contests, tournament->matchup_count, lucks.count, averages, lineups);
    for (size_t i = 0; deterministic && i < lineups; i++) {
        averages[i].score_interval = averages[i].weight_interval = (Interval){MISSING, MISSING};
    }
    free(lucks.values);
    sk_arena_free(&scratch);
    return true;
}
