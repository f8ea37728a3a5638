// The calls behind "Play" and "Test". Their games are kept in memory only.
#include "analysis/experiments/compare/tournament.h"
#include "lab/runner/play.h"
#include "lab/runner/thread_pool.h"
#include "web/server/replay.h"
#include "web/server/studio/calls.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_PAIRS = 4,
    MOST_PAIRS = 20000,
    EDITED = 0,
    SAVED = 1
};

static const double TEST_SECONDS = 0.9;

static SkSquad side_of(const Call *call) {
    const char *side = call_optional_text(call, "side");
    return side && strcmp(side, sk_squad_name(SK_BLUE)) == 0 ? SK_BLUE : SK_RED;
}

// With the drafts of all files but `saved`, which may be NULL.
static SkMatch *load(Call *call, const char *saved) {
    const char *scenario = call_text(call, "scenario"), *lineups[SK_SQUAD_COUNT] = {0};
    lineups[side_of(call)] = call_optional_text(call, "brain");
    lineups[sk_rival(side_of(call))] = call_optional_text(call, "opponent");
    SkLoader *loader = scenario ? call_loader(call, saved) : NULL;
    SkMatch *match =
        loader ? sk_match_load(loader, scenario, lineups[SK_RED], lineups[SK_BLUE], call->error)
               : NULL;
    sk_loader_destroy(loader);
    return match;
}

static void copy_member(cJSON *to, const cJSON *from, const char *section, const char *key) {
    cJSON *object = cJSON_GetObjectItem(to, section);
    const cJSON *member = cJSON_GetObjectItem(cJSON_GetObjectItem(from, section), key);
    cJSON_DeleteItemFromObject(object, key);
    cJSON_AddItemToObject(object, key, cJSON_Duplicate(member, true));
}

// The opponent may use the edited brain too, and has to stay as it was saved.
static SkMatch *with_saved_opponent(Call *call, const SkMatch *edited, const SkMatch *saved) {
    const char *opponent = sk_squad_name(sk_rival(side_of(call)));
    cJSON *mixed = sk_match_document(edited);
    cJSON *old = sk_match_document(saved);
    copy_member(mixed, old, "lineups", opponent);
    copy_member(mixed, old, "labels", opponent);
    const cJSON *brain = NULL;
    cJSON_ArrayForEach(brain, cJSON_GetObjectItem(old, "brains")) {
        copy_member(mixed, old, "brains", brain->string);
    }
    char *definition = sk_allocated(cJSON_PrintUnformatted(mixed));
    SkMatch *match = sk_match_restore(NULL, definition, call->error);
    free(definition);
    cJSON_Delete(mixed);
    cJSON_Delete(old);
    return match;
}

static bool load_versions(Call *call, SkMatch *matches[2]) {
    const char *path = call_text(call, "path");
    matches[EDITED] = path ? load(call, NULL) : NULL;
    if (!matches[EDITED]) {
        return false;
    }
    matches[SAVED] = load(call, path);
    if (!matches[SAVED]) {
        return sk_reject(call->error, "These faults are in the saved version; save over it first.");
    }
    if (call_optional_text(call, "brain")) {
        SkMatch *edited = matches[EDITED];
        matches[EDITED] = with_saved_opponent(call, edited, matches[SAVED]);
        sk_match_destroy(edited);
    }
    return matches[EDITED] != NULL;
}

static bool play(Call *call, LabStore *store, LabDetail detail, LabEpoch *epochs, int count) {
    const LabPlan plan = {.detail = detail, .jobs = call->studio->jobs, .command = "studio"};
    return lab_play(store, &plan, epochs, count, NULL, call->error);
}

// Of the store's one game.
static bool keep_page(Call *call, LabStore *store) {
    size_t size = 0;
    free(call->studio->game_page);
    FILE *out = sk_allocated(open_memstream(&call->studio->game_page, &size));
    LabHistory history;
    const bool ok = lab_history_open(&history, store, 1, call->error) &&
                    web_write_replay(out, &history, NULL, call->error);
    lab_history_close(&history);
    fclose(out);
    return ok;
}

bool call_play(Call *call) {
    const SkJson at = sk_json_get(&call->request, "number");
    int number = 1;
    SkMatch *match =
        sk_json_int(&at, 1, LAB_MAX_GAMES, &number, call->error) ? load(call, NULL) : NULL;
    LabStore *store = match ? lab_open_scratch(call->error) : NULL;
    LabEpoch epoch = {
        .match = match, .seed = STUDIO_SEED, .games = number, .shard = {number, number}};
    const bool ok = store && play(call, store, LAB_LOG_ALL, &epoch, 1) && keep_page(call, store);
    lab_close(store);
    sk_match_destroy(match);
    return ok;
}

// In rounds that grow until the time is up. Only the clock ends it, so the interval holds.
static bool play_for_a_while(Call *call, LabStore *store, LabEpoch epochs[2]) {
    const double start = lab_clock();
    for (int64_t pairs = FIRST_PAIRS; pairs > epochs[0].games;) {
        epochs[EDITED].games = epochs[SAVED].games = pairs;
        if (!play(call, store, LAB_LOG_RESULTS, epochs, 2)) {
            return false;
        }
        const double growth = fmin(TEST_SECONDS / (lab_clock() - start), 8);
        pairs = growth < 1.1 ? pairs : (int64_t)fmin(growth * (double)pairs, MOST_PAIRS);
    }
    return true;
}

// A pair scores a half plus half the difference between its two results.
static double difference_of(double score) {
    return 2 * score - 1;
}

static void write_finding(cJSON *reply, const Matchup *matchup) {
    const Finding *finding = &matchup->finding;
    double totals[2] = {0};
    for (size_t i = 0; i < matchup->count; i++) {
        totals[EDITED] += (double)matchup->pairs[i].results[EDITED];
        totals[SAVED] += (double)matchup->pairs[i].results[SAVED];
    }
    cJSON_AddNumberToObject(reply, "games", (double)matchup->count);
    cJSON_AddNumberToObject(reply, "edited", totals[EDITED] / (double)matchup->count);
    cJSON_AddNumberToObject(reply, "saved", totals[SAVED] / (double)matchup->count);
    cJSON_AddNumberToObject(reply, "difference", difference_of(finding->estimate.score));
    cJSON_AddNumberToObject(reply, "low", difference_of(finding->estimate.interval.low));
    cJSON_AddNumberToObject(reply, "high", difference_of(finding->estimate.interval.high));
    cJSON_AddBoolToObject(reply, "shown", is_significant(finding));
    cJSON_AddBoolToObject(reply, "alike", finding->alike);
    cJSON_AddBoolToObject(reply, "deterministic", finding->deterministic);
}

static bool judge(Call *call, LabStore *store, const LabEpoch epochs[2]) {
    const SkSquad side = side_of(call);
    const Seat seats[2] = {{epochs[EDITED], side}, {epochs[SAVED], side}};
    Matchup matchup = {.a = EDITED, .b = SAVED};
    Tournament tournament = {.lineups = (const char *[]){"edited", "saved"},
                             .lineup_count = 2,
                             .scenarios = (const char *[]){epochs[EDITED].scenario_label},
                             .scenario_count = 1,
                             .matchups = &matchup,
                             .matchup_count = 1,
                             .opponent = epochs[EDITED].labels[sk_rival(side)],
                             .side = side};
    const bool ok = matchup_read(&matchup, store, seats, 0, 1, call->error);
    if (ok) {
        tournament_analyse(&tournament);
        write_finding(call->reply, &matchup);
    }
    tournament_free(&tournament);
    return ok;
}

bool call_test(Call *call) {
    SkMatch *matches[2] = {0};
    LabStore *store = load_versions(call, matches) ? lab_open_scratch(call->error) : NULL;
    LabEpoch epochs[2] = {{.match = matches[EDITED], .seed = STUDIO_SEED},
                          {.match = matches[SAVED], .seed = STUDIO_SEED}};
    const bool ok = store && play_for_a_while(call, store, epochs) && judge(call, store, epochs);
    lab_close(store);
    sk_match_destroy(matches[EDITED]);
    sk_match_destroy(matches[SAVED]);
    return ok;
}
