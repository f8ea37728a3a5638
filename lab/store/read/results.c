// A cursor over the stored results of an epoch's games.
#include "lab/store/read/results.h"

#include "lab/store/packed_rows.h"
#include "lab/store/sql.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FIRST_TIMING_COLUMN = 7,
    FIRST_SCORE_COLUMN = FIRST_TIMING_COLUMN + SK_PHASE_COUNT + SK_SQUAD_COUNT,
    FIRST_TICK_TIMES_COLUMN = FIRST_SCORE_COLUMN + SK_SQUAD_COUNT
};

#define GAMES(columns)                                                                             \
    "SELECT game, number, ticks" columns                                                           \
    " FROM game_rows WHERE epoch = ? AND number BETWEEN ? AND ? AND (number - 1) % ? = ?"          \
    " AND (NOT ? OR timed_red > 0 OR timed_blue > 0) ORDER BY number"
#define GAMES_WITH(tick_times)                                                                     \
    GAMES(", winner, reason, agent_ticks, hash, perceive_ns, decide_red_ns, decide_blue_ns,"       \
          " act_ns, resolve_ns, timed_red, timed_blue, red_score, blue_score, " tick_times)

#define AGENTS(columns) "SELECT id, life" columns " FROM agent_rows WHERE id >= ? ORDER BY id"
#define AGENTS_WITH(dither_ticks)                                                                  \
    AGENTS(", fire, damage_dealt, damage_taken, healing_given, " dither_ticks)

struct LabResults {
    LabStore *store;
    LabReading reading;
    LabQuery *games;      // NULL after the last
    LabQuery *agent_rows; // kept open, as the next game's mostly follow; NULL before the first
    const char *agents_sql;
    LabResult current;
    SkAgentResult *agents;
};

LabResults *lab_results_open(LabStore *store, const LabEpoch *epoch, int64_t first,
                             LabReading reading) {
    LabResults *results = sk_alloc(1, sizeof *results);
    results->store = store;
    results->reading = reading;
    if (reading == LAB_WITH_AGENTS || reading == LAB_ONLY_LIVES) {
        const int64_t count = lab_run(store, "SELECT count(*) FROM roster WHERE epoch = ?",
                                      LAB_VALUES(lab_int(epoch->id)));
        results->agents = sk_alloc((size_t)count, sizeof *results->agents);
        results->current = (LabResult){.agents = results->agents, .agent_count = (int)count};
    }
    const bool format_2 = lab_format(store) == 2;
    results->agents_sql = reading == LAB_ONLY_LIVES ? AGENTS("")
                          : format_2                ? AGENTS_WITH("NULL")
                                                    : AGENTS_WITH("dither_ticks");
    const LabShard shard = epoch->shard.count ? epoch->shard : (LabShard){1, 1};
    results->games = lab_query(store,
                               reading == LAB_ONLY_LIVES ? GAMES("")
                               : format_2                ? GAMES_WITH("NULL, NULL")
                                          : GAMES_WITH("red_tick_times, blue_tick_times"),
                               LAB_VALUES(lab_int(epoch->id), lab_int(first), lab_int(epoch->games),
                                          lab_int(shard.count), lab_int(shard.index - 1),
                                          lab_int(reading == LAB_ONLY_TIMED)));
    return results;
}

static void read_game(LabResult *game, const LabQuery *row, LabReading reading) {
    game->game = lab_int_at(row, 0);
    game->number = lab_int_at(row, 1);
    game->result.ticks = (int32_t)lab_int_at(row, 2);
    if (reading == LAB_ONLY_LIVES) {
        return;
    }
    const int64_t winner = lab_int_at(row, 3);
    game->result = (SkGameResult){
        .winner = winner == SK_RED_WINS || winner == SK_BLUE_WINS ? (SkWinner)winner : SK_DRAW,
        .reason = lab_text_at(row, 4),
        .ticks = game->result.ticks,
        .agent_ticks = lab_int_at(row, 5),
        .hash = (uint64_t)lab_int_at(row, 6)};
    SkTiming *timing = &game->result.timing;
    for (int phase = 0; phase < SK_PHASE_COUNT; phase++) {
        timing->nanoseconds[phase] = lab_real_at(row, FIRST_TIMING_COLUMN + phase);
    }
    for (int squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        timing->agent_ticks[squad] = lab_int_at(row, FIRST_TIMING_COLUMN + SK_PHASE_COUNT + squad);
        game->result.scores[squad] = (float)lab_real_at(row, FIRST_SCORE_COLUMN + squad);
        SkTickTimes *times = &timing->tick_times[squad];
        times->bytes = sqlite3_column_blob(row->statement, FIRST_TICK_TIMES_COLUMN + squad);
        times->size = (size_t)sqlite3_column_bytes(row->statement, FIRST_TICK_TIMES_COLUMN + squad);
    }
}

static void end_query(LabQuery **query) {
    if (*query) {
        lab_end(*query);
    }
    *query = NULL;
}

static bool next_has_key(LabQuery *rows, int64_t key) {
    return lab_next(rows) && lab_int_at(rows, 0) == key;
}

// Whether there is an agent's row with this key, at which `agent_rows` then stands.
static bool find_agent_row(LabResults *results, int64_t key) {
    if (results->agent_rows && next_has_key(results->agent_rows, key)) {
        return true;
    }
    end_query(&results->agent_rows);
    results->agent_rows = lab_query(results->store, results->agents_sql, LAB_VALUES(lab_int(key)));
    return next_has_key(results->agent_rows, key);
}

static SkAgentResult read_agent(const LabQuery *row, LabReading reading) {
    if (reading == LAB_ONLY_LIVES) {
        return lab_unpack_agent(lab_int_at(row, 1), 0);
    }
    SkAgentResult agent = lab_unpack_agent(lab_int_at(row, 1), lab_int_at(row, 2));
    agent.damage_dealt = (float)lab_real_at(row, 3);
    agent.damage_taken = (float)lab_real_at(row, 4);
    agent.healing_given = (float)lab_real_at(row, 5);
    agent.dither_ticks = (int32_t)lab_int_at(row, 6);
    return agent;
}

static void read_agents(LabResults *results) {
    const LabResult *game = &results->current;
    for (int agent = 0; agent < game->agent_count; agent++) {
        if (!find_agent_row(results, lab_key(game->game, agent))) {
            lab_damaged(results->store, "game", game->game);
            return;
        }
        results->agents[agent] = read_agent(results->agent_rows, results->reading);
    }
}

static void end_games(LabResults *results) {
    end_query(&results->games);
    end_query(&results->agent_rows);
}

const LabResult *lab_results_next(LabResults *results) {
    if (!results->games || !lab_next(results->games)) {
        end_games(results);
        return NULL;
    }
    read_game(&results->current, results->games, results->reading);
    if (results->agents) {
        read_agents(results);
    }
    return lab_failed(results->store) ? NULL : &results->current;
}

bool lab_results_close(LabResults *results, SkError *error) {
    LabStore *store = results->store;
    end_games(results);
    free(results->agents);
    free(results);
    return lab_check(store, error);
}

bool lab_require_game(LabStore *store, int64_t game, SkError *error) {
    if (lab_run(store, "SELECT 1 FROM game_rows WHERE game = ?", LAB_VALUES(lab_int(game)))) {
        return true;
    }
    const int64_t last = lab_run(store, "SELECT max(game) FROM game_rows", NULL);
    return lab_check(store, error) &&
           sk_reject(error,
                     last ? "%s: no game %" PRId64 "; the last is %" PRId64
                            ", and `skirmish list games` shows all"
                          : "%s: no game %" PRId64 "; play some with `skirmish run`",
                     lab_path(store), game, last);
}

bool lab_require_epoch(LabStore *store, int64_t epoch) {
    return lab_run(store, "SELECT 1 FROM epoch_rows WHERE epoch = ?", LAB_VALUES(lab_int(epoch))) ||
           (!lab_failed(store) &&
            sk_reject(lab_failure(store),
                      "%s: no epoch %" PRId64 "; `skirmish list epochs` shows all", lab_path(store),
                      epoch));
}
