// Runs the report's SQL files, and turns their rows into tables and plots.
#include "analysis/report/queries.h"

#include "analysis/stats/missing.h"
#include "analysis/stats/score.h"
#include "lab/store/engines.h"
#include "sim/base/build_info.h"
#include "sim/base/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *read_sql(const ReportSource *source, const char *name) {
    SkArena *arena = &source->document->arena;
    const char *path = sk_arena_format(arena, "%s/analysis/report/sql/%s.sql", sk_home(), name);
    char *text = lab_failed(source->store) ? NULL : sk_read_text(path, lab_failure(source->store));
    const char *sql = sk_arena_text(arena, text ? text : "");
    free(text);
    return sql;
}

static void choose_epochs(LabStore *store, const ReportScope *scope) {
    lab_script(store, "CREATE TEMP TABLE chosen_epochs (epoch INTEGER PRIMARY KEY)");
    for (size_t i = 0; i < scope->range_count; i++) {
        const EpochRange range = scope->epochs[i];
        const LabValue *ends = LAB_VALUES(lab_int(range.first), lab_int(range.last));
        if (!lab_run(store,
                     "INSERT OR REPLACE INTO chosen_epochs SELECT epoch FROM epochs "
                     "WHERE games > 0 AND epoch BETWEEN ? AND ? RETURNING 1",
                     ends) &&
            !lab_failed(store)) {
            sk_reject(lab_failure(store),
                      "%s: no epoch from %" PRId64 " to %" PRId64
                      " has games; `skirmish list epochs` shows them",
                      lab_path(store), range.first, range.last);
        }
    }
    if (scope->engine) {
        return;
    }
    lab_script(store, "CREATE TEMP TABLE chosen AS "
                      "SELECT DISTINCT engine FROM epochs WHERE epoch IN chosen_epochs");
    if (lab_run(store, "SELECT count(*) FROM chosen", NULL) > 1) {
        sk_reject(lab_failure(store),
                  "%s: these epochs are of several engines, whose games are never pooled; choose "
                  "one with --engine",
                  lab_path(store));
    }
}

static void choose_lineups(LabStore *store, const ReportScope *scope) {
    lab_script(store, "CREATE TEMP TABLE chosen_lineups (label TEXT PRIMARY KEY)");
    for (size_t i = 0; i < scope->lineup_count; i++) {
        lab_run(store, "INSERT OR IGNORE INTO chosen_lineups VALUES (?)",
                LAB_VALUES(lab_text(scope->lineups[i])));
    }
}

static void check_lineups(const ReportSource *source, const ReportScope *scope) {
    NameList labels = {0};
    for (LabQuery *query = source_query(source, "colours"); source_next(query);) {
        name_list_add(&labels, &source->document->arena, lab_text_at(query, 0));
    }
    LabStore *store = source->store;
    for (size_t i = 0; i < scope->lineup_count; i++) {
        const char *typed = scope->lineups[i];
        if (!lab_run(store, "SELECT 1 FROM shown_labels WHERE ? IN (label, shown)",
                     LAB_VALUES(lab_text(typed))) &&
            !lab_failed(store)) {
            SkHint hint = {.typed = typed};
            sk_hint_offer_rows(&hint, labels.names, labels.count, sizeof *labels.names);
            sk_reject(lab_failure(store), "%s: no lineup \"%s\"%s", lab_path(store), typed,
                      sk_hint_text(&hint));
        }
    }
}

void source_prepare(const ReportSource *source, const ReportScope *scope) {
    const char *engine =
        scope->engine || scope->range_count > 0 ? scope->engine : lab_last_engine(source->store);
    // Only temporary tables are written, but SQLite counts those as writing too.
    lab_script(source->store, "PRAGMA query_only = OFF; BEGIN");
    if (engine) {
        lab_run(source->store, "CREATE TEMP TABLE chosen AS SELECT ? AS engine",
                LAB_VALUES(lab_text(engine)));
    }
    if (scope->range_count > 0) {
        choose_epochs(source->store, scope);
    }
    choose_lineups(source->store, scope);
    lab_script(source->store, read_sql(source, "prepare"));
    check_lineups(source, scope);
}

LabQuery *source_query(const ReportSource *source, const char *name) {
    return lab_query(source->store, read_sql(source, name), NULL);
}

bool source_next(LabQuery *query) {
    const bool found = lab_next(query);
    if (!found) {
        lab_end(query);
    }
    return found;
}

double source_number(const LabQuery *query, int column) {
    return sqlite3_column_type(query->statement, column) == SQLITE_NULL
               ? MISSING
               : lab_real_at(query, column);
}

static Interval interval_at(const LabQuery *query, int column) {
    if (column >= sqlite3_column_count(query->statement) || lab_int_at(query, column) == 0) {
        return (Interval){MISSING, MISSING};
    }
    const Scores scores = {(size_t)lab_int_at(query, column), source_number(query, column + 1),
                           source_number(query, column + 2)};
    return scores_estimate(&scores).interval;
}

Table *source_table(const ReportSource *source, const char *name, const char *title,
                    const Column *columns, size_t column_count) {
    Table *table = document_table(source->document, name, title, columns, column_count);
    for (LabQuery *query = source_query(source, name); source_next(query);) {
        int next = 0;
        for (const Column *column = columns; column < columns + column_count; column++) {
            if (column->interval) {
                const Interval interval = interval_at(query, next);
                table_interval(table, interval.low, interval.high);
            } else if (column->kind == COLUMN_TEXT) {
                table_text(table, "%s", lab_text_at(query, next));
            } else {
                table_number(table, source_number(query, next));
            }
            next += column->interval ? 3 : 1;
        }
    }
    return table;
}

const Plot *source_plot(const ReportSource *source, const char *query_name, PlotDef def) {
    Plot *plot = document_plot(source->document, def);
    for (LabQuery *query = source_query(source, query_name); source_next(query);) {
        const Interval interval = interval_at(query, 4);
        plot_add(plot,
                 (PlotPoint){lab_text_at(query, 0), lab_text_at(query, 1), source_number(query, 2),
                             source_number(query, 3), 100 * interval.low, 100 * interval.high});
    }
    return plot;
}
