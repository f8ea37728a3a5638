// `bench games`: whole games, timed as one `skirmish run` process from start to exit.
#include "analysis/bench/large_brains.h"
#include "analysis/bench/process_timer.h"
#include "lab/output/output.h"
#include "lab/store/sql.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGE_BRAIN_SEED = 1,
    SHORTER = 10 // times: a warm-up against a run, and --quick against the full suite
};

static const char DATABASE[] = "games.db";
// A brain of this name and then a method's is generated.
#define LARGE "large-"

typedef struct {
    const char *scenario;
    const char *brain; // for both squads; NULL for the scenario's own
    const char *detail;
    int games;
    size_t repeats;
} Workload;

// Not a shipped scenario, but the one of 1,000 a side with ten times the agents. One game takes
// too long for --quick.
static const char LARGEST[] = "yardstick-10000v10000";
static const char LARGEST_ARGUMENTS[] =
    "yardstick-1000v1000 --set red.agents.0.count=6000 --set red.agents.1.count=2000 --set "
    "red.agents.2.count=2000 "
    "--set blue.agents.0.count=6000 --set blue.agents.1.count=2000 --set blue.agents.2.count=2000";

// The first two are also timed on two cores.
static const Workload WORKLOADS[] = {
    {"yardstick-5v5", NULL, "results", 5000, 5},
    {"yardstick-5v5", NULL, "all", 5000, 5},
    {"yardstick-100v100", NULL, "results", 50, 3},
    {"yardstick-100v100", NULL, "all", 50, 3},
    {"yardstick-1000v1000", NULL, "results", 2, 3},
    {"yardstick-1000v1000", NULL, "all", 2, 3},
    {"arena", "bt", "results", 600, 3},
    {"arena", "bt", "all", 600, 3},
    {"arena", "fsm", "results", 600, 3},
    {"arena", "decision_tree", "results", 600, 3},
    {"arena", "utility", "results", 600, 3},
    {"arena", "rules", "results", 600, 3},
    {"arena", "fuzzy", "results", 600, 3},
    {"arena", "goap", "results", 600, 3},
    {"arena", "decider", "results", 600, 3},
    {"arena", "tactician", "results", 200, 3},
    {"arena", LARGE "bt", "results", 300, 3},
    {"arena", LARGE "fsm", "results", 300, 3},
    {"arena", LARGE "decision_tree", "results", 300, 3},
    {"arena", LARGE "utility", "results", 300, 3},
    {"arena", LARGE "rules", "results", 300, 3},
    {"arena", LARGE "fuzzy", "results", 300, 3},
    {"arena", LARGE "goap", "results", 300, 3},
    {"arena", LARGE "decider", "results", 300, 3},
    {"battle", "bt", "results", 40, 3},
    {"battle", "tactician", "results", 20, 3},
    {"battle", LARGE "bt", "results", 20, 3},
    {"yardstick-100v100", "bt", "results", 10, 3},
    {"yardstick-1000v1000", "bt", "results", 1, 3},
    {LARGEST, "bt", "results", 1, 3},
};

typedef struct {
    ProcessCost cost;
    double file_bytes, games, agent_ticks, shots, time_limits;
} Outcome;

static bool read_totals(const ProcessTimer *timer, Outcome *outcome) {
    SkError *error = timer->bench->error;
    LabStore *store =
        lab_open(PROCESS_TIMER_FORMAT(timer, "%s/%s", timer->folder, DATABASE), LAB_READ, error);
    if (!store) {
        return false;
    }
    const char *sql = "SELECT count(*), sum(agent_ticks), (SELECT sum(shots) FROM agents), "
                      "sum(reason = 'time_limit') FROM games";
    LabQuery *query = lab_query(store, sql, NULL);
    if (lab_next(query)) {
        outcome->games = lab_real_at(query, 0);
        outcome->agent_ticks = lab_real_at(query, 1);
        outcome->shots = lab_real_at(query, 2);
        outcome->time_limits = lab_real_at(query, 3);
    }
    lab_end(query);
    outcome->file_bytes = (double)lab_bytes(store);
    const bool read = lab_check(store, error);
    lab_close(store);
    return read;
}

static int scaled_down(int games) {
    return (games - 1) / SHORTER + 1;
}

// Commands run in the timer's folder, so they find the brain there by its name.
static bool write_large_brain(const ProcessTimer *timer, const char *name) {
    const char *path = PROCESS_TIMER_FORMAT(timer, "%s/%s.json", timer->folder, name);
    char *text = large_brain_text(name + strlen(LARGE), LARGE_BRAIN_SEED);
    const LabOutput output = {.purpose = "generated brains", .overwrite = true};
    const bool written = lab_write_output(output, path, text, strlen(text), timer->bench->error);
    free(text);
    return written;
}

static bool measure(const ProcessTimer *timer, Workload workload, int jobs, Outcome *outcome) {
    if (workload.brain && strncmp(workload.brain, LARGE, strlen(LARGE)) == 0 &&
        !write_large_brain(timer, workload.brain)) {
        return false;
    }
    const int games = timer->bench->quick ? scaled_down(workload.games) : workload.games;
    const char *lineups = workload.brain ? PROCESS_TIMER_FORMAT(timer, " --red %s --blue %s",
                                                                workload.brain, workload.brain)
                                         : "";
    const char *start =
        PROCESS_TIMER_FORMAT(timer, "run %s%s --db %s --log %s --jobs %d --quiet --games",
                             workload.scenario == LARGEST ? LARGEST_ARGUMENTS : workload.scenario,
                             lineups, DATABASE, workload.detail, jobs);
    const TimedCommand job = {PROCESS_TIMER_FORMAT(timer, "%s %d", start, games),
                              PROCESS_TIMER_FORMAT(timer, "%s %d", start, scaled_down(games)),
                              DATABASE, NULL, workload.repeats};
    *outcome = (Outcome){0};
    return process_timer_measure(timer, job, &outcome->cost) && read_totals(timer, outcome);
}

static bool measure_workloads(const ProcessTimer *timer) {
    static const Column COLUMNS[] = {{.title = "workload"},
                                     {.title = "log"},
                                     TIMING_COLUMNS("M agent-ticks/s"),
                                     {"games/s", COLUMN_SIGNIFICANT, 3, false},
                                     {"shots/game", COLUMN_FIXED, 0, false},
                                     {"time limit", COLUMN_PERCENT, 1, false},
                                     {"bytes/agent-tick", COLUMN_SIGNIFICANT, 2, false},
                                     {"peak MB", COLUMN_FIXED, 0, false}};
    Document *document = timer->bench->document;
    Table *table = document_table(document, "games", "Whole games", COLUMNS, SK_COUNT(COLUMNS));
    table->note =
        "CPU time of a whole `skirmish run --jobs 1`, with its start-up and its database. "
        "Idle agents are cheap, so a rate counts only when under 5% of games end on the "
        "time limit. A `large-` brain is one generated list of 30 rules, written in that method.";
    Plot *plot = document_plot(document, (PlotDef){.name = "games",
                                                   .script = "bars",
                                                   .title = "Speed of whole games",
                                                   .x_label = "million agent-ticks a CPU-second"});
    for (size_t i = 0; i < SK_COUNT(WORKLOADS); i++) {
        const Workload workload = WORKLOADS[i];
        const char *detail = workload.detail;
        if (workload.scenario == LARGEST && timer->bench->quick) {
            continue;
        }
        Outcome outcome;
        if (!measure(timer, workload, 1, &outcome)) {
            return false;
        }
        const char *name = workload.brain ? sk_arena_format(&document->arena, "%s, %s",
                                                            workload.scenario, workload.brain)
                                          : workload.scenario;
        const Timing rate = timing_rate(outcome.cost.cpu, outcome.agent_ticks / 1e6);
        table_text(table, "%s", name);
        table_text(table, "%s", detail);
        table_timing(timer->bench, table, rate);
        table_number(table, outcome.games / outcome.cost.cpu.median);
        table_number(table, outcome.shots / outcome.games);
        table_number(table, outcome.time_limits / outcome.games);
        table_number(table, outcome.file_bytes / outcome.agent_ticks);
        table_number(table, outcome.cost.peak_bytes / 1e6);
        plot_timing(plot, sk_arena_format(&document->arena, "--log %s", detail), name, 0, rate);
    }
    return true;
}

static bool measure_scaling(const ProcessTimer *timer) {
    static const Column COLUMNS[] = {{.title = "log"},
                                     TIMING_COLUMNS("1 core (games/s)"),
                                     TIMING_COLUMNS("2 cores (games/s)"),
                                     {"speed-up", COLUMN_FIXED, 2, false}};
    cpu_set_t allowed, one;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2) {
        return true;
    }
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    Table *table = document_table(timer->bench->document, "games-scaling",
                                  "yardstick-5v5 on two cores", COLUMNS, SK_COUNT(COLUMNS));
    table->note = "Wall-clock time. The single core serves the database's writer too.";
    for (size_t i = 0; i < 2; i++) {
        Workload workload = WORKLOADS[i];
        workload.repeats = LEAST_REPEATS;
        Outcome alone, together;
        sched_setaffinity(0, sizeof one, &one);
        const bool measured = measure(timer, workload, 1, &alone);
        sched_setaffinity(0, sizeof allowed, &allowed);
        if (!measured || !measure(timer, workload, 2, &together)) {
            return false;
        }
        table_text(table, "%s", workload.detail);
        table_timing(timer->bench, table, timing_rate(alone.cost.wall, alone.games));
        table_timing(timer->bench, table, timing_rate(together.cost.wall, together.games));
        table_number(table, alone.cost.wall.median / together.cost.wall.median);
    }
    return true;
}

static bool measure_all(const ProcessTimer *timer) {
    return measure_workloads(timer) && measure_scaling(timer);
}

static bool run(Bench *bench) {
    return process_timer_run_suite(bench, measure_all);
}

const BenchSuite BENCH_GAMES = {
    .name = "games",
    .meaning = "whole games: the yardsticks, the shipped brains and large ones",
    .run = run};
