// `bench decisions`: what each method costs, by the number of agents, their pace and the brain's
// size.
#include "analysis/bench/bench.h"
#include "analysis/bench/decision_workload.h"

#include <malloc.h>

enum {
    USUAL_ACTIONS = 16,
    USUAL_AGENTS = 1000
};

// Each list ends with 0.
static const int AGENT_COUNTS[] = {1, 10, 100, 1000, 100000, 0},
                 QUICK_AGENT_COUNTS[] = {1, 1000, 0};
static const int ACTION_COUNTS[] = {4, 16, 64, 256, 1024, 0}, QUICK_ACTION_COUNTS[] = {4, 1024, 0};

static const char *const PACES[PACE_COUNT] = {"each frame", "every 100 ms, chance 0.5",
                                              "100 a frame"};

typedef struct {
    Timing seconds;                       // a frame
    double decisions, actions, allocated; // a frame
    double agent_bytes, nodes;
} Measurement;

static double heap_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

// Every agent has decided once before the clock starts, so that all have an action to carry on.
static Measurement measure(Bench *bench, const BrainGenerator *kind, Workload workload, int count,
                           DecisionPace pace) {
    DecisionAgents agents;
    Measurement result = {0};
    if (decision_agents_make(&agents, kind, workload, count, bench->error)) {
        const double heap = heap_bytes();
        decision_agents_frame(&agents);
        agents.pace = pace;
        agents.decisions = agents.actions = 0;
        decision_agents_frame(&agents);
        result.allocated = (heap_bytes() - heap) / 2;
        result.seconds = bench_time(bench, decision_agents_frame, &agents);
        result.decisions = (double)agents.decisions / (agents.frame - 1);
        result.actions = (double)agents.actions / (agents.frame - 1);
        result.agent_bytes = (double)agents.agent_bytes;
        result.nodes = sk_brain_node_count(agents.brain);
    }
    sk_arena_free(&agents.arena);
    return result;
}

static void run_targets(Bench *bench) {
    static const Column COLUMNS[] = {{.title = "brain"},
                                     TIMING_COLUMNS("an agent (ns)"),
                                     {"bytes an agent", COLUMN_FIXED, 0, false}};
    Table *table = document_table(bench->document, "decisions", "Deciding for 1,000 agents",
                                  COLUMNS, SK_COUNT(COLUMNS));
    table->note =
        "Actions are empty and conditions are coin flips. An agent's bytes include its 16 of dice.";
    const Measurement rows[] = {
        measure(bench, BRAIN_GENERATORS, (Workload){false, USUAL_ACTIONS}, USUAL_AGENTS,
                EACH_FRAME),
        measure(bench, &RING_FSM_GENERATOR, (Workload){false, 4}, USUAL_AGENTS, EACH_FRAME)};
    for (size_t i = 0; i < SK_COUNT(rows); i++) {
        table_text(table, "%s",
                   i ? "state machine, 4 states in a ring" : "behaviour tree, 16 actions");
        table_timing(bench, table, timing_scaled(rows[i].seconds, 1e9 / USUAL_AGENTS));
        table_number(table, rows[i].agent_bytes);
    }
}

typedef struct {
    Table *table;
    Plot *plot;
} Section;

static Section add_section(Bench *bench, const char *name, const char *title,
                           const char *first_column, const char *note) {
    const Column columns[] = {{.title = first_column},
                              {"agents", COLUMN_FIXED, 0, false},
                              TIMING_COLUMNS("frame (µs)"),
                              {"an agent (ns)", COLUMN_SIGNIFICANT, 3, false},
                              {"decisions", COLUMN_SIGNIFICANT, 2, false},
                              {"action calls", COLUMN_FIXED, 0, false},
                              {"bytes an agent", COLUMN_FIXED, 0, false},
                              {"bytes allocated", COLUMN_FIXED, 0, false}};
    Table *table = document_table(bench->document, name, title, columns, SK_COUNT(columns));
    table->note = note;
    return (Section){table, document_plot(bench->document, (PlotDef){.name = name,
                                                                     .script = "lines",
                                                                     .title = title,
                                                                     .x_label = "agents",
                                                                     .y_label = "time a frame (µs)",
                                                                     .log_x = true,
                                                                     .log_y = true})};
}

static void add_series(Bench *bench, Section section, const char *series,
                       const BrainGenerator *kind, bool heavy, DecisionPace pace) {
    for (const int *count = bench->quick ? QUICK_AGENT_COUNTS : AGENT_COUNTS; *count; count++) {
        const Measurement result =
            measure(bench, kind, (Workload){heavy, USUAL_ACTIONS}, *count, pace);
        const Timing microseconds = timing_scaled(result.seconds, 1e6);
        table_text(section.table, "%s", series);
        table_number(section.table, *count);
        table_timing(bench, section.table, microseconds);
        table_number(section.table, result.seconds.median * 1e9 / *count);
        table_number(section.table, result.decisions);
        table_number(section.table, result.actions);
        table_number(section.table, result.agent_bytes);
        table_number(section.table, result.allocated);
        plot_timing(section.plot, series, NULL, *count, microseconds);
    }
}

static void run_methods(Bench *bench, bool heavy) {
    const Section section =
        add_section(bench, heavy ? "decisions-heavy" : "decisions-empty",
                    heavy ? "Methods, with 100 square roots in every condition and action"
                          : "Methods, with empty conditions and actions",
                    "method",
                    "A balanced tree of 16 actions, with a coin flip at each branch. Counts are "
                    "for one frame.");
    for (const BrainGenerator *kind = BRAIN_GENERATORS; kind->name; kind++) {
        add_series(bench, section, kind->name, kind, heavy, EACH_FRAME);
    }
}

static void run_paces(Bench *bench, bool heavy) {
    const Section section = add_section(
        bench, heavy ? "decisions-paces-heavy" : "decisions-paces-empty",
        heavy ? "Deciding less often, with 100 square roots"
              : "Deciding less often, with empty conditions and actions",
        "decides", "The behaviour tree at 60 frames a second. Actions run on every frame.");
    for (DecisionPace pace = 0; pace < PACE_COUNT; pace++) {
        add_series(bench, section, PACES[pace], BRAIN_GENERATORS, heavy, pace);
    }
}

static void run_sizes(Bench *bench) {
    static const Column COLUMNS[] = {{.title = "method"},
                                     {"actions", COLUMN_FIXED, 0, false},
                                     {"nodes", COLUMN_FIXED, 0, false},
                                     TIMING_COLUMNS("an agent (ns)"),
                                     {"bytes an agent", COLUMN_FIXED, 0, false}};
    const char *name = "decisions-sizes", *title = "Cost by the size of the brain";
    Table *table = document_table(bench->document, name, title, COLUMNS, SK_COUNT(COLUMNS));
    table->note =
        "1,000 agents, with empty conditions and actions. One goap node has at most 64 actions.";
    Plot *plot = document_plot(bench->document, (PlotDef){.name = name,
                                                          .script = "lines",
                                                          .title = title,
                                                          .x_label = "actions",
                                                          .y_label = "time an agent (ns)",
                                                          .log_x = true,
                                                          .log_y = true});
    for (const BrainGenerator *kind = BRAIN_GENERATORS; kind->name; kind++) {
        for (const int *actions = bench->quick ? QUICK_ACTION_COUNTS : ACTION_COUNTS;
             *actions && *actions <= kind->most_actions; actions++) {
            const Measurement result =
                measure(bench, kind, (Workload){false, *actions}, USUAL_AGENTS, EACH_FRAME);
            const Timing nanoseconds = timing_scaled(result.seconds, 1e9 / USUAL_AGENTS);
            table_text(table, "%s", kind->name);
            table_number(table, *actions);
            table_number(table, result.nodes);
            table_timing(bench, table, nanoseconds);
            table_number(table, result.agent_bytes);
            plot_timing(plot, kind->name, NULL, *actions, nanoseconds);
        }
    }
}

static bool run(Bench *bench) {
    run_targets(bench);
    run_methods(bench, false);
    run_methods(bench, true);
    run_paces(bench, false);
    run_paces(bench, true);
    run_sizes(bench);
    return bench->error->count == 0;
}

const BenchSuite BENCH_DECISIONS = {
    .name = "decisions",
    .meaning = "each method's cost, for up to 100,000 agents and 1,024 actions",
    .run = run};
