// The two columns in which every table shows what a lineup's decisions cost.
#pragma once

#include "analysis/document/table.h"
#include "analysis/experiments/compare/decision_cost.h"

// clang-format off
#define COST_COLUMNS {"decision (ns)", COLUMN_FIXED, 0, false}, {"p99 tick (ns)", COLUMN_FIXED, 0, false}
// clang-format on
#define COST_NOTE "Decision: an agent's mean tick. p99 tick: the whole squad's."

// The table's note, which must be set, gets the reason for a missing figure.
void add_cost_cells(Table *table, Cost cost);
