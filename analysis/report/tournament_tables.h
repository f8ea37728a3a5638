// A tournament's tables, as `compare` prints them and `report` writes them.
#pragma once

#include "analysis/document/document.h"
#include "analysis/experiments/compare/tournament.h"

void add_standings(Document *document, const Tournament *tournament);
// The matrix, the matchups over all scenarios, and those of each scenario when there are several.
void add_matchups(Document *document, const Tournament *tournament);
void add_verdict(Document *document, const Tournament *tournament);
// The other measures of each matchup, which must be `measured`.
void add_measures(Document *document, const Tournament *tournament);

// The tests that add_measures() shows.
void test_matchup_measures(const Tournament *tournament, const Matchup *matchup,
                           MeasureTest tests[MEASURE_COUNT]);

// The cells that add_measure_cells() fills.
// clang-format off
#define MEASURE_COLUMNS(a, b) {.title = "measure"}, {a, COLUMN_SIGNIFICANT, 3, false}, \
    {b, COLUMN_SIGNIFICANT, 3, false}, {"effect", COLUMN_SIGNED, 2, false}, \
    {"p (Holm)", COLUMN_P_VALUE, 0, false}
// clang-format on
void add_measure_cells(Table *table, Measure measure, const MeasureTest *test);
