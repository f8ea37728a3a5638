// Inserts a game's result, agents, actions, events and track.
#include "lab/store/write/writer.h"

#include "lab/store/read/results.h"
#include "lab/store/write/epochs.h"

#include <string.h>

enum {
    ITEMS_AT_ONCE = 4096
};

LabWriter lab_writer(LabStore *store) {
    return (LabWriter){.store = store,
                       .agents = {.table = "agent_rows", .columns = 7},
                       .actions = {.table = "action_rows (head, span, deed)", .columns = 3},
                       .events = {.table = "event_rows (head, amount, subject)", .columns = 3},
                       .heat = lab_heat_inserts()};
}

void lab_writer_begin(LabWriter *writer) {
    lab_begin(writer->store);
    // A row without an id gets the one after the highest.
    writer->last_action = lab_run(writer->store, "SELECT max(id) FROM action_rows", NULL);
    writer->last_event = lab_run(writer->store, "SELECT max(id) FROM event_rows", NULL);
}

static void put_agents(LabWriter *writer, int64_t game, const LabRecord *record) {
    for (int i = 0; i < record->agent_count; i++) {
        const SkAgentResult *agent = &record->agents[i];
        LabValue *next = lab_inserts_add(&writer->agents, writer->store);
        *next++ = lab_int(lab_key(game, i));
        *next++ = lab_int(lab_pack_life(agent));
        *next++ = lab_int(lab_pack_fire(agent));
        *next++ = lab_real(lab_round_amount(agent->damage_dealt));
        *next++ = lab_real(lab_round_amount(agent->damage_taken));
        *next++ = lab_real(lab_round_amount(agent->healing_given));
        *next = lab_int(agent->dither_ticks);
    }
}

static void put_actions(LabWriter *writer, LabSpool *spool) {
    const void *items = NULL;
    for (size_t count;
         (count = lab_spool_take(spool, sizeof(LabActionRow), ITEMS_AT_ONCE, &items));) {
        const LabActionRow *rows = items;
        for (size_t i = 0; i < count; i++) {
            LabValue *next = lab_inserts_add(&writer->actions, writer->store);
            *next++ = lab_int(rows[i].head);
            *next++ = lab_int(rows[i].span);
            *next = lab_int(rows[i].deed);
        }
        writer->last_action += (int64_t)count;
        lab_totals_add_actions(&writer->totals, rows, count);
    }
}

static void put_events(LabWriter *writer, LabSpool *spool) {
    const void *items = NULL;
    for (size_t count;
         (count = lab_spool_take(spool, sizeof(LabEventRow), ITEMS_AT_ONCE, &items));) {
        const LabEventRow *rows = items;
        for (size_t i = 0; i < count; i++) {
            LabValue *next = lab_inserts_add(&writer->events, writer->store);
            *next++ = lab_int(rows[i].head);
            *next++ = lab_real(rows[i].amount);
            *next = rows[i].subject ? lab_int(rows[i].subject) : lab_text(NULL);
        }
        writer->last_event += (int64_t)count;
    }
}

static void put_chunks(LabWriter *writer, int64_t game, LabSpool *spool) {
    for (const void *bytes = NULL; lab_spool_take(spool, sizeof(LabChunkHead), 1, &bytes);) {
        LabChunkHead head;
        memcpy(&head, bytes, sizeof head);
        const size_t size = lab_spool_take(spool, 1, head.size, &bytes);
        lab_run(writer->store, "INSERT INTO tracks VALUES (?, ?)",
                LAB_VALUES(lab_int(lab_key(game, head.first_tick)), lab_blob(bytes, size)));
    }
}

static void put_log(LabWriter *writer, int64_t game, LabRecord *record) {
    LabSpool *spools = record->spools;
    for (int i = 0; i < LAB_SPOOL_COUNT; i++) {
        lab_spool_rewind(&spools[i]);
    }
    const int64_t first_action = writer->last_action + 1, first_event = writer->last_event + 1;
    put_actions(writer, &spools[LAB_ACTIONS]);
    put_events(writer, &spools[LAB_EVENTS]);
    put_chunks(writer, game, &spools[LAB_CHUNKS]);
    const void *marks = NULL;
    for (size_t count; (count = lab_spool_take(&spools[LAB_HEAT_SAMPLES], sizeof(LabHeatSample),
                                               ITEMS_AT_ONCE, &marks));) {
        lab_totals_add_heat_samples(&writer->totals, marks, count);
    }
    const LabHex map =
        record->map ? lab_store_game_map(writer->store, record->epoch, record->map) : (LabHex){0};
    lab_run(writer->store, "INSERT INTO logs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            LAB_VALUES(lab_int(game), lab_int(record->epoch), lab_int(record->legend),
                       lab_int(first_action), lab_int(writer->last_action), lab_int(first_event),
                       lab_int(writer->last_event), lab_text(record->map ? map.text : NULL)));
    writer->totals.logged++;
    for (int i = 0; i < LAB_SPOOL_COUNT; i++) {
        if (spools[i].failure && !lab_failed(writer->store)) {
            sk_fail(lab_failure(writer->store),
                    "%s: can't keep a large game beside it: %s; make room, or use --log results",
                    lab_path(writer->store), strerror(spools[i].failure));
        }
    }
}

// The new game's id, or 0 if its number is taken.
static int64_t put_result(LabWriter *writer, const LabRecord *record) {
    const SkGameResult *result = &record->result;
    const SkTickTimes *ticks = result->timing.tick_times;
    int64_t timing[LAB_TIMING_COLUMNS];
    lab_timing_columns(&result->timing, timing);
    lab_run(writer->store,
            "INSERT OR IGNORE INTO game_rows "
            "VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            LAB_VALUES(lab_int(record->epoch), lab_int(record->number), lab_int(result->winner),
                       lab_text(result->reason), lab_int(result->ticks),
                       lab_int(result->agent_ticks), lab_int((int64_t)result->hash),
                       lab_int(timing[0]), lab_int(timing[1]), lab_int(timing[2]),
                       lab_int(timing[3]), lab_int(timing[4]), lab_int(timing[5]),
                       lab_int(timing[6]), lab_real(lab_round_amount(result->scores[SK_RED])),
                       lab_real(lab_round_amount(result->scores[SK_BLUE])),
                       lab_blob(ticks[SK_RED].bytes, ticks[SK_RED].size),
                       lab_blob(ticks[SK_BLUE].bytes, ticks[SK_BLUE].size)));
    sqlite3 *db = lab_connection(writer->store);
    return sqlite3_changes(db) ? sqlite3_last_insert_rowid(db) : 0;
}

LabPresence lab_writer_find(LabWriter *writer, const LabRecord *record, int64_t *game) {
    LabQuery *row = lab_query(writer->store,
                              "SELECT game, hash, legend FROM game_rows AS g LEFT JOIN logs "
                              "USING (game) WHERE g.epoch = ? AND number = ?",
                              LAB_VALUES(lab_int(record->epoch), lab_int(record->number)));
    LabPresence presence = LAB_ABSENT;
    if (lab_next(row)) {
        *game = lab_int_at(row, 0);
        presence = (uint64_t)lab_int_at(row, 1) != record->result.hash ? LAB_CONFLICTING
                   : lab_int_at(row, 2)                                ? LAB_LOGGED
                                                                       : LAB_UNLOGGED;
    }
    lab_end(row);
    return presence;
}

LabPresence lab_writer_put(LabWriter *writer, LabRecord *record) {
    LabTotals *totals = &writer->totals;
    if (totals->epoch != record->epoch || (record->legend && totals->legend != record->legend)) {
        lab_totals_store(totals, writer->store, &writer->heat);
        lab_require_epoch(writer->store, record->epoch); // it may have been deleted meanwhile
        *totals = lab_totals(writer->store, record->epoch, record->legend);
    }
    int64_t game = put_result(writer, record);
    const LabPresence before = game ? LAB_ABSENT : lab_writer_find(writer, record, &game);
    if (before == LAB_ABSENT) {
        put_agents(writer, game, record);
        lab_totals_add_game(totals, record);
    }
    if (record->legend && (before == LAB_ABSENT || before == LAB_UNLOGGED)) {
        put_log(writer, game, record);
    }
    return before;
}

void lab_writer_flush(LabWriter *writer) {
    lab_inserts_flush(&writer->agents, writer->store);
    lab_inserts_flush(&writer->actions, writer->store);
    lab_inserts_flush(&writer->events, writer->store);
    lab_totals_store(&writer->totals, writer->store, &writer->heat);
}

bool lab_writer_commit(LabWriter *writer, SkError *error) {
    lab_writer_flush(writer);
    return lab_commit(writer->store, error);
}
