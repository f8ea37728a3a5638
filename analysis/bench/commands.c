// `bench commands`: how long users wait for the commands that read a database, by its size.
#include "analysis/bench/process_timer.h"

enum {
    ONE_GAME_REPEATS = PROCESS_TIMER_MOST_REPEATS,
    QUICK_DIVISOR = 50
};

// Short games that fill a database quickly. The second lineup differs so that they form pairs.
#define DUELS "compare duel --ai stand-and-fire --ai stand-and-fire,all.aim=0.9 --quiet"

static const int ONE_GAME_SIZES[] = {100, 1000000}, ALL_GAMES_SIZES[] = {10000, 100000};

// Each of these commands is given a game's number.
static const struct {
    const char *label, *verb, *rest;
} LOOKS[] = {
    {"log", "log", " --quiet"},
    {"replay --tick", "replay", " --tick 100"},
    {"replay --html", "replay", " --html game.html --quiet"},
    {"explain", "explain", " red.tank1 100"},
    {"verify", "verify", " --quiet"},
};

static int sized(const ProcessTimer *timer, int games) {
    return timer->bench->quick ? games / QUICK_DIVISOR : games;
}

static bool fill(const ProcessTimer *timer, const char *database, int games) {
    return process_timer_run(
        timer, PROCESS_TIMER_FORMAT(timer, DUELS " --games %d --db %s", games, database));
}

typedef struct {
    Table *table;
    Plot *plot;
    int games;
} Section;

static Section add_section(const ProcessTimer *timer, const char *name, const char *title,
                           const char *unit, const char *note) {
    const Column columns[] = {{.title = "command"},
                              {"stored games", COLUMN_FIXED, 0, false},
                              TIMING_COLUMNS(unit),
                              {"peak MB", COLUMN_FIXED, 0, false}};
    Document *document = timer->bench->document;
    Table *table = document_table(document, name, title, columns, SK_COUNT(columns));
    table->note = note;
    return (Section){
        table,
        document_plot(document,
                      (PlotDef){.name = name, .script = "bars", .title = title, .x_label = unit}),
        0};
}

static bool add_row(const ProcessTimer *timer, const Section *section, const char *label,
                    TimedCommand job, double factor) {
    ProcessCost cost;
    if (!process_timer_measure(timer, job, &cost)) {
        return false;
    }
    const Timing time = timing_scaled(cost.wall, factor);
    table_text(section->table, "%s", label);
    table_number(section->table, section->games);
    table_timing(timer->bench, section->table, time);
    table_number(section->table, cost.peak_bytes / 1e6);
    const char *games = format_number(section->table->arena, COLUMN_FIXED, 0, section->games);
    plot_timing(section->plot, PROCESS_TIMER_FORMAT(timer, "%s games", games), label, 0, time);
    return true;
}

static bool add_one_game_row(const ProcessTimer *timer, const Section *section, const char *label,
                             const char *command, const char *set_up) {
    const char *database = PROCESS_TIMER_FORMAT(timer, " --db one-%d.db", section->games);
    const TimedCommand job = {
        .command = PROCESS_TIMER_FORMAT(timer, "%s%s", command, database),
        .set_up = set_up ? PROCESS_TIMER_FORMAT(timer, "%s%s", set_up, database) : NULL,
        .repeats = ONE_GAME_REPEATS};
    return add_row(timer, section, label, job, 1e3);
}

static bool time_one_game(const ProcessTimer *timer, const Section *section) {
    const char *database = PROCESS_TIMER_FORMAT(timer, "one-%d.db", section->games);
    // The duels are epochs 1 and 2. What is timed as epoch 3 or 4 is deleted before each repeat.
    const char *play = "run yardstick-5v5 --games 1 --quiet";
    const int game = section->games + 1;
    const char *fork = PROCESS_TIMER_FORMAT(timer, "fork %d --tick 100 --quiet", game);
    bool ok = fill(timer, database, section->games) &&
              process_timer_run(timer, PROCESS_TIMER_FORMAT(timer, "%s --db %s", play, database)) &&
              add_one_game_row(timer, section, "run --games 1", play, "delete 3") &&
              process_timer_run(timer, PROCESS_TIMER_FORMAT(timer, "%s --db %s", fork, database)) &&
              add_one_game_row(timer, section, "fork", fork, "delete 4") &&
              add_one_game_row(timer, section, "list", "list", NULL);
    for (size_t i = 0; ok && i < SK_COUNT(LOOKS); i++) {
        ok = add_one_game_row(
            timer, section, LOOKS[i].label,
            PROCESS_TIMER_FORMAT(timer, "%s %d%s", LOOKS[i].verb, game, LOOKS[i].rest), NULL);
    }
    return ok;
}

static bool time_all_games(const ProcessTimer *timer, const Section *section) {
    const char *database = PROCESS_TIMER_FORMAT(timer, "all-%d.db", section->games);
    const char *merge = PROCESS_TIMER_FORMAT(timer, "merge %s --db copy.db --quiet", database);
    const struct {
        const char *label;
        TimedCommand job;
    } rows[] = {
        {"compare, with nothing left to play",
         {.command =
              PROCESS_TIMER_FORMAT(timer, DUELS " --games %d --db %s", section->games, database)}},
        {"list games", {.command = PROCESS_TIMER_FORMAT(timer, "list games --db %s", database)}},
        {"report",
         {.command = PROCESS_TIMER_FORMAT(timer, "report --out report --quiet --db %s", database)}},
        {"merge", {.command = merge, .fresh = "copy.db"}},
        {"delete", {.command = "delete 1 2 --db copy.db", .set_up = merge}},
    };
    bool ok = fill(timer, database, section->games);
    for (size_t i = 0; ok && i < SK_COUNT(rows); i++) {
        TimedCommand job = rows[i].job;
        job.repeats = LEAST_REPEATS;
        ok = add_row(timer, section, rows[i].label, job, 1e6 / section->games);
    }
    return ok;
}

static bool measure_all(const ProcessTimer *timer) {
    bool ok = true;
    Section section =
        add_section(timer, "commands-one", "Commands on one game", "time (ms)",
                    "Wall-clock time of the whole process, on a game of yardstick-5v5. The other "
                    "games are duels, with every action stored.");
    for (size_t i = 0; ok && i < SK_COUNT(ONE_GAME_SIZES); i++) {
        section.games = sized(timer, ONE_GAME_SIZES[i]);
        ok = time_one_game(timer, &section);
    }
    section = add_section(timer, "commands-all", "Commands on all games", "time a game (µs)",
                          "Wall-clock time of the whole process, over the number of games. They "
                          "are duels, with every action stored.");
    for (size_t i = 0; ok && i < SK_COUNT(ALL_GAMES_SIZES); i++) {
        section.games = sized(timer, ALL_GAMES_SIZES[i]);
        ok = time_all_games(timer, &section);
    }
    return ok;
}

static bool run(Bench *bench) {
    return process_timer_run_suite(bench, measure_all);
}

const BenchSuite BENCH_COMMANDS = {
    .name = "commands", .meaning = "looking at games, on a small and a large database", .run = run};
