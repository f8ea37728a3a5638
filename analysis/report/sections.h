// The parts of the report that take more than a query.
#pragma once

#include "analysis/experiments/compare/tournament.h"
#include "analysis/report/queries.h"

// Every pair of games with swapped sides, analysed. It has no matchups if there is none.
Tournament read_tournament(const ReportSource *source);

PlotDef win_rate_plot(const char *title);
void add_score_plot(Document *document, const Tournament *tournament);
void add_matchup_plot(Document *document, const Tournament *tournament);
void add_value_plot(Document *document, const Tournament *tournament);

// Decision cost by lineup, and time by phase. The lineups must be pinned in the document.
void add_timing(const ReportSource *source);

typedef struct {
    Plot *roles, *lengths, *survival;
} SurvivalPlots;

// In percent, for each lineup: survivors by type; games that have ended, and agents alive, by time.
void fill_survival_plots(const ReportSource *source, SurvivalPlots plots);

// Adds nothing if no agent dithers or is stuck to a notable degree.
void add_symptoms(const ReportSource *source);
void add_heat_maps(const ReportSource *source);
// Attaches the page that replays a logged game, and gives its name.
const char *attach_replay(const ReportSource *source, int64_t game);
void add_games_to_watch(const ReportSource *source);
