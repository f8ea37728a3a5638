// Fills a document from the queries in analysis/report/sql/.
#pragma once

#include "analysis/document/document.h"
#include "analysis/report/scope.h"
#include "lab/store/read/history.h"
#include "lab/store/sql.h"

// Writes the page that replays a logged game.
typedef bool WriteReplayPage(FILE *out, const LabHistory *history, SkError *error);

// Failures are remembered in the store. The document holds the SQL, so it outlives the store.
typedef struct {
    LabStore *store;
    Document *document;
    WriteReplayPage *write_replay;
} ReportSource;

// Begins one consistent reading of the database, and runs prepare.sql. Rejects a scope that names
// what the database lacks.
void source_prepare(const ReportSource *source, const ReportScope *scope);
// Runs NAME.sql: `for (LabQuery *query = source_query(...); source_next(query);) { ... }`.
LabQuery *source_query(const ReportSource *source, const char *name);
// Moves to the next row, or ends the query.
bool source_next(LabQuery *query);
// NaN for NULL.
double source_number(const LabQuery *query, int column);

// The table NAME from NAME.sql. An interval takes three of the query's columns: the count, sum and
// sum of squares of independent results from 0 to 1.
Table *source_table(const ReportSource *source, const char *name, const char *title,
                    const Column *columns, size_t column_count);
// The query gives series, category, x and a percentage, and may add an interval as for a table.
const Plot *source_plot(const ReportSource *source, const char *query_name, PlotDef def);
