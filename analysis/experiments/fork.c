// Replays a stored game up to a tick, and saves that moment as a scenario.
#include "analysis/experiments/fork.h"

#include "game/fork/moment.h"
#include "lab/store/definitions.h"
#include "lab/store/sql.h"
#include "sim/load/files/canonical_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool describe(Fork *fork, const SkMatch *match, uint64_t number, SkError *error) {
    const int32_t first = match->moment ? match->moment->tick : 0;
    if (fork->tick < first) {
        return sk_reject(error,
                         "--tick: game %" PRId64 " is itself a fork from tick %d; for an earlier "
                         "tick, fork the game that it came from",
                         fork->game, first);
    }
    SkGame *game = sk_game_create(match, false);
    const bool reached = sk_game_seek(game, fork->seed, number, fork->tick);
    fork->scenario = reached ? sk_moment_describe(game) : NULL;
    // The rest is played only to tell whether the game ends as it was stored.
    while (reached && sk_game_step(game)) {
    }
    const SkGameResult now = sk_game_result(game);
    sk_game_destroy(game);
    fork->differs = now.winner != SK_UNDECIDED && now.hash != fork->stored.hash;
    if (!reached) {
        return sk_reject(error, "--tick: game %" PRId64 " has ticks %d to %d%s", fork->game, first,
                         now.ticks - 1, fork->differs ? " as this engine plays it" : "");
    }
    fork->agent_count = match->scenario.agent_count;
    fork->label = sk_arena_format(&fork->arena, "%s@%d", match->scenario_label, fork->tick);
    return true;
}

bool fork_open(Fork *fork, LabStore *store, int64_t game, int32_t tick,
               const SkExtensions *extensions, SkError *error) {
    *fork = (Fork){.game = game, .tick = tick};
    if (!lab_require_game(store, game, error)) {
        return false;
    }
    LabQuery *row =
        lab_query(store,
                  "SELECT seed, number, winner, ticks, hash, repeatable, "
                  "definition FROM game_rows JOIN epoch_rows USING (epoch) WHERE game = ?",
                  LAB_VALUES(lab_int(game)));
    SkMatch *match = NULL;
    uint64_t number = 0;
    if (lab_next(row) &&
        (lab_int_at(row, 5) ||
         sk_reject(error, "game %" PRId64 " had an outside program, so it can't be played again",
                   game))) {
        fork->seed = (uint64_t)lab_int_at(row, 0);
        number = (uint64_t)lab_int_at(row, 1);
        fork->stored = (SkGameResult){.winner = (SkWinner)lab_int_at(row, 2),
                                      .ticks = (int32_t)lab_int_at(row, 3),
                                      .hash = (uint64_t)lab_int_at(row, 4)};
        match = lab_restore_match(store, extensions, lab_text_at(row, 6), error);
    }
    lab_end(row);
    const bool ok = lab_check(store, error) && match && describe(fork, match, number, error);
    sk_match_destroy(match);
    return ok;
}

static bool read_place(const char *text, double place[2]) {
    char *comma = NULL, *end = NULL;
    place[0] = strtod(text, &comma);
    place[1] = *comma == ',' ? strtod(comma + 1, &end) : 0;
    return comma > text && end && end > comma + 1 && !*end && isfinite(place[0] + place[1]);
}

static cJSON *roster_in(const cJSON *scenario, const char *squad) {
    return cJSON_GetObjectItem(cJSON_GetObjectItem(scenario, squad), "agents");
}

bool fork_add_agent(Fork *fork, const char *text, SkError *error) {
    char *place = sk_arena_text(&fork->arena, text), *type = strsep(&place, "@");
    const char *squad = strsep(&type, ".");
    double at[2];
    cJSON *roster = roster_in(fork->scenario, squad);
    if (!type || (place && !read_place(place, at))) {
        return sk_reject(error, "--add: \"%s\": write red.soldier, or blue.tank@20,12.5", text);
    }
    if (!roster) {
        return sk_reject(error, "--add: \"%s\": the game has no squad \"%s\"; write red.%s", text,
                         squad, type);
    }
    cJSON *group = cJSON_CreateObject();
    cJSON_AddStringToObject(group, "type", type);
    if (place) {
        cJSON_AddItemToObject(group, "at", cJSON_CreateDoubleArray(at, 2));
    }
    cJSON_AddItemToArray(roster, group);
    fork->agent_count++;
    return true;
}

const char *fork_scenario_text(Fork *fork) {
    char *json = sk_canonical_text(fork->scenario);
    const char *text = sk_arena_format(&fork->arena, "%s:%s", fork->label, json);
    free(json);
    return text;
}

void fork_free(Fork *fork) {
    cJSON_Delete(fork->scenario);
    sk_arena_free(&fork->arena);
}
