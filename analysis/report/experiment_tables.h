// The results of sweeps, tunings and drafts, as tables, plots and a verdict.
#pragma once

#include "analysis/document/document.h"
#include "analysis/experiments/search/draft.h"
#include "analysis/experiments/search/sweep.h"
#include "analysis/experiments/search/tune.h"

void add_sweep(Document *document, const Sweep *sweep);
void add_tuning(Document *document, const Tuning *tuning);
void add_draft(Document *document, const Draft *draft);

// The cells that add_score_cells() and add_gain_cells() fill.
// clang-format off
#define SCORE_COLUMNS {"score", COLUMN_PERCENT, 1, false}, {"95% interval", COLUMN_PERCENT, 1, true}
#define GAIN_COLUMNS(title) {title " (points)", COLUMN_SIGNED, 1, false}, \
    {title " interval", COLUMN_SIGNED, 1, true}, {title " p", COLUMN_P_VALUE, 0, false}
// clang-format on
void add_score_cells(Table *table, const Tally *tally);
void add_gain_cells(Table *table, Gain gain);
// "+3.1 points (95% interval +1.0 to +5.2)"
const char *gain_text(SkArena *arena, Gain gain);
// In percent, with its interval.
PlotPoint score_point(const char *series, const char *category, double x, const Tally *tally);
