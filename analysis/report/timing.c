// The report's timings: each lineup's mean decision cost and 99th-percentile tick, and the phases.
#include "analysis/report/cost_columns.h"
#include "analysis/report/sections.h"

#include <string.h>

// The columns of timing.sql.
enum {
    SCENARIO,
    LINEUP,
    EPOCH,
    SQUAD,
    AGENT_TICKS,
    FIRST_SHARED_PHASE
};

enum {
    SHARED_PHASE_COUNT = 3
};

static const char *const SHARED_PHASES[SHARED_PHASE_COUNT] = {"perceive", "act", "resolve"};

typedef struct {
    CostTotals deciding;
    double shared_nanoseconds[SHARED_PHASE_COUNT], shared_agent_ticks;
} Times;

static void add_epoch(Times *times, LabStore *store, const LabQuery *row) {
    const SkSquad squad = strcmp(lab_text_at(row, SQUAD), "red") == 0 ? SK_RED : SK_BLUE;
    const LabEpoch epoch = {.id = lab_int_at(row, EPOCH), .games = LAB_MAX_GAMES};
    LabResults *results = lab_results_open(store, &epoch, 1, LAB_ONLY_TIMED);
    for (const LabResult *game; (game = lab_results_next(results));) {
        cost_add_game(&times->deciding, game, squad);
    }
    lab_results_close(results, &(SkError){0}); // the store remembers a failure
    times->shared_agent_ticks += lab_real_at(row, AGENT_TICKS);
    for (int phase = 0; phase < SHARED_PHASE_COUNT; phase++) {
        times->shared_nanoseconds[phase] += lab_real_at(row, FIRST_SHARED_PHASE + phase);
    }
}

static void add_times(Times *times, const Times *other) {
    cost_add(&times->deciding, &other->deciding);
    times->shared_agent_ticks += other->shared_agent_ticks;
    for (int phase = 0; phase < SHARED_PHASE_COUNT; phase++) {
        times->shared_nanoseconds[phase] += other->shared_nanoseconds[phase];
    }
}

static double shared_mean(const Times *times, int phase) {
    return times->shared_nanoseconds[phase] / times->shared_agent_ticks;
}

// Adds a row to the table for each scenario and lineup. Returns the times of each pinned lineup
// over all scenarios, and a spare for any other.
static Times *read_times(const ReportSource *source, Table *table) {
    Document *document = source->document;
    Times *all = SK_NEW(&document->arena, Times, document->pinned.count + 1);
    const char **methods = SK_NEW(&document->arena, const char *, document->pinned.count + 1);
    for (LabQuery *query = source_query(source, "methods"); source_next(query);) {
        methods[name_list_find(&document->pinned, lab_text_at(query, 0))] =
            lab_keep_text_at(query, 1, &document->arena);
    }
    LabQuery *row = source_query(source, "timing");
    for (bool more = source_next(row); more;) {
        const char *scenario = lab_keep_text_at(row, SCENARIO, &document->arena);
        const char *lineup = lab_keep_text_at(row, LINEUP, &document->arena);
        const size_t index = name_list_find(&document->pinned, lineup);
        Times times = {0};
        do {
            add_epoch(&times, source->store, row);
            more = source_next(row);
        } while (more && strcmp(lab_text_at(row, SCENARIO), scenario) == 0 &&
                 strcmp(lab_text_at(row, LINEUP), lineup) == 0);
        table_text(table, "%s", scenario);
        table_text(table, "%s", lineup);
        table_text(table, "%s", methods[index] ? methods[index] : "");
        add_cost_cells(table, cost_of(&times.deciding));
        for (int phase = 0; phase < SHARED_PHASE_COUNT; phase++) {
            table_number(table, shared_mean(&times, phase));
        }
        add_times(&all[index], &times);
        cost_free(&times.deciding);
    }
    return all;
}

void add_timing(const ReportSource *source) {
    static const Column COLUMNS[] = {{.title = "scenario"},
                                     {.title = "lineup"},
                                     {.title = "method"},
                                     COST_COLUMNS,
                                     {"perceive", COLUMN_FIXED, 0, false},
                                     {"act", COLUMN_FIXED, 0, false},
                                     {"resolve", COLUMN_FIXED, 0, false}};
    Document *document = source->document;
    Plot *means =
        document_plot(document, (PlotDef){.name = "timing",
                                          .script = "bars",
                                          .title = "What deciding costs",
                                          .note = "The brain alone: the mean over the timed games.",
                                          .x_label = "decision cost (ns an agent-tick)"});
    Plot *ticks = document_plot(
        document, (PlotDef){.name = "p99-tick",
                            .script = "bars",
                            .title = "What a frame must allow for",
                            .note = "The whole squad decides within this time in 99 ticks of 100.",
                            .x_label = "99th-percentile tick (ns)"});
    Plot *phases = document_plot(document, (PlotDef){.name = "phases",
                                                     .script = "stacked",
                                                     .title = "Time by phase",
                                                     .x_label = "time (ns an agent-tick)"});
    Table *table = document_table(document, "timing", "Time by phase, in nanoseconds", COLUMNS,
                                  SK_COUNT(COLUMNS));
    table->note = COST_NOTE " The other phases are means for one agent-tick too, and are shared "
                            "with the opponent. Acting covers routes and steering.";
    Times *times = read_times(source, table);
    for (size_t i = 0; i < document->pinned.count; i++) {
        const char *lineup = document->pinned.names[i];
        const Cost cost = cost_of(&times[i].deciding);
        plot_add(means, (PlotPoint){lineup, lineup, .value = cost.mean});
        plot_add(ticks, (PlotPoint){lineup, lineup, .value = cost.tick_p99});
        plot_add(phases, (PlotPoint){"decide", lineup, .value = cost.mean});
        for (int phase = 0; phase < SHARED_PHASE_COUNT; phase++) {
            plot_add(phases, (PlotPoint){SHARED_PHASES[phase], lineup,
                                         .value = shared_mean(&times[i], phase)});
        }
    }
    for (size_t i = 0; i <= document->pinned.count; i++) {
        cost_free(&times[i].deciding);
    }
}
