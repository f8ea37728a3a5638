// Deletes epochs or their logs in small transactions, and shrinks the file.
#include "lab/store/delete.h"

#include "lab/runner/interrupt.h"
#include "lab/store/definitions.h"
#include "lab/store/packed_rows.h"
#include "lab/store/read/results.h"
#include "lab/store/sql.h"

#include <inttypes.h>

enum {
    ROWS_AT_ONCE = 50000
};

typedef struct {
    LabStore *store;
    LabRemoval what;
    int64_t committed; // the connection's count of changed rows, at the last commit
    int64_t games;
} Remover;

// Row ids; none if `first` is past `last`.
typedef struct {
    int64_t first, last;
} Range;

// Games that were stored one after another, so that their rows are one range of each table.
typedef struct {
    Range games, actions, events;
    int64_t lowest_number;
} GameRun;

static bool may_continue(LabStore *store) {
    if (lab_interrupted() && !lab_failed(store)) {
        sk_fail(lab_failure(store), "Interrupted; the same command deletes the rest.");
    }
    return !lab_failed(store);
}

// Moves pages from the file's end into the holes, and cuts it short.
static void commit_and_shrink(Remover *remover) {
    lab_script(remover->store, "PRAGMA incremental_vacuum");
    lab_commit(remover->store, &(SkError){0});
    lab_script(remover->store, "PRAGMA wal_checkpoint(RESTART)");
    remover->committed = sqlite3_total_changes64(lab_connection(remover->store));
}

// Call it only between whole games. False when the work must stop.
static bool commit_if_due(Remover *remover) {
    LabStore *store = remover->store;
    if (sqlite3_total_changes64(lab_connection(store)) - remover->committed >= ROWS_AT_ONCE) {
        commit_and_shrink(remover);
        may_continue(store);
        lab_begin(store);
    }
    return !lab_failed(store);
}

static Range range_at(const LabQuery *row, int column) {
    return (Range){lab_int_at(row, column), lab_int_at(row, column + 1)};
}

static double size_of(Range range) {
    return (double)range.last - (double)range.first + 1;
}

static bool leads_to(Range earlier, Range later) {
    return earlier.last == later.first - 1;
}

// The last games below that number. `lowest_number` is 0 if there is none.
static GameRun last_game_run(const Remover *remover, int64_t epoch, int64_t below) {
    const int64_t agents =
        lab_run(remover->store, "SELECT max(agent) + 1 FROM roster WHERE epoch = ?",
                LAB_VALUES(lab_int(epoch)));
    LabQuery *row = lab_query(
        remover->store,
        "SELECT number, game, game, coalesce(first_action, 1), last_action,"
        " coalesce(first_event, 1), last_event "
        "FROM game_rows AS g LEFT JOIN logs USING (game) WHERE g.epoch = ?"
        " AND number > 0 AND number < ? AND (? OR legend) ORDER BY number DESC",
        LAB_VALUES(lab_int(epoch), lab_int(below), lab_int(remover->what == LAB_WHOLE_EPOCH)));
    GameRun run = {0};
    for (double rows = 0; rows < ROWS_AT_ONCE && lab_next(row);) {
        const GameRun game = {range_at(row, 1), range_at(row, 3), range_at(row, 5),
                              lab_int_at(row, 0)};
        if (!run.lowest_number) {
            run = game;
        } else if (leads_to(game.games, run.games) && leads_to(game.actions, run.actions) &&
                   leads_to(game.events, run.events)) {
            run.games.first = game.games.first;
            run.actions.first = game.actions.first;
            run.events.first = game.events.first;
            run.lowest_number = game.lowest_number;
        } else {
            break;
        }
        rows += (double)agents + size_of(game.actions) + size_of(game.events);
    }
    lab_end(row);
    return run;
}

static void run_over_range(LabStore *store, const char *sql, Range range) {
    lab_run(store, sql, LAB_VALUES(lab_int(range.first), lab_int(range.last)));
}

static Range keys_of(Range games) {
    return (Range){lab_key(games.first, 0), lab_key(games.last, LAB_KEY_MASK)};
}

static void delete_logs(LabStore *store, const GameRun *run) {
    run_over_range(store, "DELETE FROM logs WHERE game BETWEEN ? AND ?", run->games);
    run_over_range(store, "DELETE FROM action_rows WHERE id BETWEEN ? AND ?", run->actions);
    run_over_range(store, "DELETE FROM event_rows WHERE id BETWEEN ? AND ?", run->events);
    run_over_range(store, "DELETE FROM tracks WHERE id BETWEEN ? AND ?", keys_of(run->games));
}

static void delete_results(LabStore *store, Range games) {
    run_over_range(
        store,
        "UPDATE epoch_totals AS t SET (games, red_wins, blue_wins, draws, ticks, agent_ticks,"
        " perceive_ns, decide_red_ns, decide_blue_ns, act_ns, resolve_ns, timed_red, timed_blue)"
        " = (SELECT t.games - count(*), t.red_wins - sum(winner = 0),"
        " t.blue_wins - sum(winner = 1), t.draws - sum(winner = 2), t.ticks - sum(ticks),"
        " t.agent_ticks - sum(agent_ticks), t.perceive_ns - sum(perceive_ns),"
        " t.decide_red_ns - sum(decide_red_ns), t.decide_blue_ns - sum(decide_blue_ns),"
        " t.act_ns - sum(act_ns), t.resolve_ns - sum(resolve_ns), t.timed_red - sum(timed_red),"
        " t.timed_blue - sum(timed_blue) FROM game_rows WHERE game BETWEEN ?1 AND ?2) "
        "WHERE epoch = (SELECT epoch FROM game_rows WHERE game = ?1)",
        games);
    run_over_range(store, "DELETE FROM game_rows WHERE game BETWEEN ? AND ?", games);
    run_over_range(store, "DELETE FROM agent_rows WHERE id BETWEEN ? AND ?", keys_of(games));
}

// From the last, as the newest rows lie at the file's end, where nothing has to move.
static void delete_games(Remover *remover, int64_t epoch) {
    GameRun run = {.lowest_number = INT64_MAX};
    while (commit_if_due(remover) &&
           (run = last_game_run(remover, epoch, run.lowest_number)).lowest_number) {
        delete_logs(remover->store, &run);
        if (remover->what == LAB_WHOLE_EPOCH) {
            delete_results(remover->store, run.games);
        }
        remover->games += run.games.last - run.games.first + 1;
    }
}

// These say how many games they cover, so they stay true whichever games are left.
static void forget_totals(const Remover *remover, int64_t epoch) {
    LabStore *store = remover->store;
    const LabValue *key = LAB_VALUES(lab_int(epoch));
    lab_run(store, "DELETE FROM action_totals WHERE epoch = ?", key);
    if (remover->what == LAB_WHOLE_EPOCH) {
        lab_run(store, "DELETE FROM agent_totals WHERE epoch = ?", key);
    }
    lab_run(store, "DELETE FROM heat WHERE epoch = ?", key);
    lab_run(store,
            "UPDATE epoch_totals SET logged = 0, deleting = max(deleting, ?) WHERE epoch = ?",
            LAB_VALUES(lab_int(remover->what), lab_int(epoch)));
}

void lab_refuse_half_removed(LabStore *store, int64_t epoch) {
    const int64_t deleting = lab_run(store, "SELECT deleting FROM epoch_totals WHERE epoch = ?",
                                     LAB_VALUES(lab_int(epoch)));
    if (deleting) {
        sk_fail(lab_failure(store),
                "%s: deleting from epoch %" PRId64 " was interrupted; finish with `skirmish "
                "delete %" PRId64 "%s` on this file, then give this command again",
                lab_path(store), epoch, epoch, deleting == LAB_LOGS_ONLY ? " --actions" : "");
    }
}

static void finish_epoch(const Remover *remover, int64_t epoch) {
    static const char *const THE_REST[] = {
        "DELETE FROM settings WHERE epoch = ?", "DELETE FROM request_rows WHERE epoch = ?",
        "DELETE FROM roster WHERE epoch = ?", "DELETE FROM epoch_totals WHERE epoch = ?",
        "DELETE FROM epoch_rows WHERE epoch = ?"};
    lab_run(remover->store, "UPDATE epoch_totals SET deleting = 0 WHERE epoch = ? AND deleting = ?",
            LAB_VALUES(lab_int(epoch), lab_int(remover->what)));
    for (size_t i = 0; remover->what == LAB_WHOLE_EPOCH && i < SK_COUNT(THE_REST); i++) {
        lab_run(remover->store, THE_REST[i], LAB_VALUES(lab_int(epoch)));
    }
}

static void forget_unused(LabStore *store) {
    lab_forget_unused_parts(store);
    lab_script(store,
               "DELETE FROM maps WHERE map NOT IN (SELECT map FROM epoch_rows)"
               " AND map NOT IN (SELECT map FROM logs WHERE map IS NOT NULL);"
               "DELETE FROM commands WHERE command_id NOT IN (SELECT command_id FROM request_rows);"
               "DELETE FROM labels WHERE (kind, label) IN (SELECT kind, label FROM labels"
               " EXCEPT SELECT 'scenario', scenario FROM epoch_rows"
               " EXCEPT SELECT 'lineup', red FROM epoch_rows"
               " EXCEPT SELECT 'lineup', blue FROM epoch_rows)");
}

bool lab_remove(LabStore *store, const int64_t *epochs, int epoch_count, LabRemoval what,
                LabRemoved *removed, SkError *error) {
    for (int i = 0; i < epoch_count; i++) {
        lab_require_epoch(store, epochs[i]);
    }
    const int64_t bytes = lab_bytes(store);
    Remover remover = {store, what, .committed = sqlite3_total_changes64(lab_connection(store))};
    lab_begin(store);
    // All are marked first, and their own rows go last, so the same command works when given again.
    for (int i = 0; i < epoch_count && commit_if_due(&remover); i++) {
        forget_totals(&remover, epochs[i]);
    }
    for (int i = epoch_count - 1; i >= 0; i--) {
        delete_games(&remover, epochs[i]);
    }
    for (int i = 0; i < epoch_count; i++) {
        finish_epoch(&remover, epochs[i]);
    }
    forget_unused(store);
    commit_and_shrink(&remover);
    *removed = (LabRemoved){remover.games, bytes - lab_bytes(store)};
    return lab_check(store, error);
}
