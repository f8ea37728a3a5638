// Builds the JSON of a comparison: matchups, standings, measures and SPRT.
#include "cli/print/compare_json.h"

#include "analysis/experiments/compare/opponent_pool.h"
#include "analysis/experiments/compare/verdict.h"
#include "analysis/report/tournament_tables.h"
#include "cli/print/text.h"

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_add_interval(cJSON *object, const char *key, Interval interval) {
    const double ends[] = {interval.low, interval.high};
    cJSON_AddItemToObject(object, key,
                          isnan(ends[0]) ? cJSON_CreateNull() : cJSON_CreateDoubleArray(ends, 2));
}

cJSON *json_append_lineup(cJSON *array, const char *name, const char *typed, SquadChanges changes) {
    cJSON *object = json_append_object(array);
    cli_json_text(object, "name", name);
    cli_json_text(object, "typed", typed);
    cli_json_text(object, "changes", changes.text);
    return object;
}

// cJSON prints NaN as null.
static void add_finding(cJSON *object, const Tournament *tournament, size_t a, size_t b,
                        const Finding *finding) {
    cJSON_AddStringToObject(object, "a", tournament->lineups[a]);
    cJSON_AddStringToObject(object, "b", tournament->lineups[b]);
    cJSON_AddNumberToObject(object, "pairs", (double)finding->scores.count);
    cJSON_AddNumberToObject(object, "score", finding->estimate.score);
    json_add_interval(object, "ci", finding->estimate.interval);
    cJSON_AddNumberToObject(object, "elo", finding->elo);
    json_add_interval(object, "elo_ci", finding->elo_interval);
    cJSON_AddNumberToObject(object, "p", finding->estimate.p);
    cJSON_AddNumberToObject(object, "p_holm", finding->p_holm);
    cJSON_AddNumberToObject(object, "wins", (double)finding->wins);
    cJSON_AddNumberToObject(object, "draws", (double)finding->draws);
    cJSON_AddNumberToObject(object, "losses", (double)finding->losses);
    cJSON_AddNumberToObject(object, "a_forfeits", (double)finding->forfeits[0]);
    cJSON_AddNumberToObject(object, "b_forfeits", (double)finding->forfeits[1]);
    cJSON_AddNumberToObject(object, "opponent_forfeits", (double)finding->forfeits[2]);
    cJSON_AddBoolToObject(object, "deterministic", finding->deterministic);
}

cJSON *measure_tests_json(const MeasureTest tests[MEASURE_COUNT]) {
    cJSON *all = cJSON_CreateObject();
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const MeasureTest *test = &tests[measure];
        cJSON *object = cJSON_AddObjectToObject(all, MEASURE_NAMES[measure].key);
        cJSON_AddNumberToObject(object, "a", test->means[0]);
        cJSON_AddNumberToObject(object, "b", test->means[1]);
        cJSON_AddNumberToObject(object, "effect", test->test.effect);
        cJSON_AddNumberToObject(object, "statistic", test->test.statistic);
        cJSON_AddNumberToObject(object, "p", test->test.p);
        cJSON_AddNumberToObject(object, "p_holm", test->p_holm);
    }
    return all;
}

static void add_matchups_json(cJSON *array, const Tournament *tournament) {
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        cJSON *object = json_append_object(array);
        cJSON_AddStringToObject(object, "scenario", tournament->scenarios[matchup->scenario]);
        add_finding(object, tournament, matchup->a, matchup->b, &matchup->finding);
        if (matchup->measured) {
            MeasureTest tests[MEASURE_COUNT];
            test_matchup_measures(tournament, matchup, tests);
            cJSON_AddItemToObject(object, "measures", measure_tests_json(tests));
        }
    }
}

static cJSON *nash_json(const NashAverage *average) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "score", average->score);
    json_add_interval(object, "ci", average->score_interval);
    cJSON_AddNumberToObject(object, "weight", average->weight);
    json_add_interval(object, "weight_ci", average->weight_interval);
    return object;
}

static void add_standings_json(cJSON *array, const Tournament *tournament) {
    NashAverage averages[MOST_LINEUPS];
    const bool has_nash = tournament_nash(tournament, averages);
    for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
        const Standing *standing = &tournament->standings[rank];
        cJSON *object = json_append_object(array);
        cJSON_AddStringToObject(object, "lineup", tournament->lineups[standing->lineup]);
        cJSON_AddNumberToObject(object, "score", standing->estimate.score);
        json_add_interval(object, "ci", standing->estimate.interval);
        cJSON_AddNumberToObject(object, "elo", standing->rating.elo);
        json_add_interval(object, "elo_ci", standing->rating.interval);
        cJSON_AddItemToObject(
            object, "nash", has_nash ? nash_json(&averages[standing->lineup]) : cJSON_CreateNull());
        cJSON_AddNumberToObject(object, "decision_ns", standing->cost.mean);
        cJSON_AddNumberToObject(object, "p99_tick_ns", standing->cost.tick_p99);
    }
}

static void add_leads(cJSON *array, const Tournament *gauntlet) {
    Tournament pool = pool_tournament(gauntlet);
    for (const HeadToHead *head_to_head = pool.head_to_heads;
         head_to_head < pool.head_to_heads + pool.head_to_head_count; head_to_head++) {
        const ScoreEstimate *found = &head_to_head->finding.estimate;
        cJSON *object = json_append_object(array);
        cJSON_AddStringToObject(object, "a", pool.lineups[head_to_head->a]);
        cJSON_AddStringToObject(object, "b", pool.lineups[head_to_head->b]);
        cJSON_AddNumberToObject(object, "value", lead_of(found->score));
        json_add_interval(object, "ci",
                          (Interval){lead_of(found->interval.low), lead_of(found->interval.high)});
        cJSON_AddNumberToObject(object, "p", found->p);
        cJSON_AddNumberToObject(object, "p_holm", head_to_head->finding.p_holm);
    }
    tournament_free(&pool);
}

static void add_sprt(cJSON *object, const Sprt *sprt) {
    static const char *const DECISIONS[] = {
        [SPRT_UNDECIDED] = "undecided", [SPRT_LOWER] = "failed", [SPRT_UPPER] = "passed"};
    cJSON_AddNumberToObject(object, "elo0", sprt->elo0);
    cJSON_AddNumberToObject(object, "elo1", sprt->elo1);
    cJSON_AddNumberToObject(object, "llr", sprt->ratio);
    cJSON_AddStringToObject(object, "decision", DECISIONS[sprt->decision]);
}

cJSON *comparison_json(const Comparison *comparison) {
    const Tournament *tournament = &comparison->tournament;
    cJSON *root = cJSON_CreateObject();
    cJSON *matchups = cJSON_AddArrayToObject(root, "matchups");
    cJSON *standings = cJSON_AddArrayToObject(root, "standings");
    cJSON_AddNumberToObject(root, "games", (double)comparison->games);
    cJSON_AddNumberToObject(root, "time_limit_games", (double)comparison->timeouts);
    const Entrants *entrants = &comparison->entrants;
    cJSON *lineups = cJSON_AddArrayToObject(root, "lineups");
    for (size_t i = 0; i < entrants->count; i++) {
        cli_json_text(json_append_lineup(lineups, entrants->names[i], entrants->typed[i],
                                         entrants->changes[i]),
                      "label", entrants->labels[i]);
    }
    if (comparison->games == 0) {
        return root;
    }
    add_matchups_json(matchups, tournament);
    add_standings_json(standings, tournament);
    cJSON *overall = cJSON_AddArrayToObject(root, "overall");
    for (size_t i = 0; i < tournament->head_to_head_count; i++) {
        const HeadToHead *head_to_head = &tournament->head_to_heads[i];
        add_finding(json_append_object(overall), tournament, head_to_head->a, head_to_head->b,
                    &head_to_head->finding);
    }
    if (pool_candidates(tournament) > 1) {
        add_leads(cJSON_AddArrayToObject(root, "leads"), tournament);
    }
    if (tournament->sprt.used) {
        add_sprt(cJSON_AddObjectToObject(root, "sprt"), &tournament->sprt);
    }
    if (comparison->def.precision > 0) {
        cJSON_AddBoolToObject(root, "precision_reached", comparison->precise);
    }
    SkArena arena = {0};
    const Verdict verdict = verdict_of(tournament, &arena);
    cJSON_AddItemToObject(root, "verdict",
                          cJSON_CreateStringArray(verdict.sentences, (int)verdict.count));
    sk_arena_free(&arena);
    return root;
}
