// Assembles the report, section by section.
#include "analysis/report/report.h"

#include "analysis/report/sections.h"
#include "analysis/report/tournament_tables.h"

enum {
    MOST_IN_MATCHUP_PLOT = 8 // lineups; its height grows with their square
};

typedef struct {
    const char *engine, *other_engines;
    double games, logged, epochs, more_lineups;
    bool stopped_early;
    double searched, unchosen, half_deleted;
} Overview;

static Overview read_overview(const ReportSource *source) {
    Document *document = source->document;
    Overview overview = {.engine = "", .other_engines = ""};
    for (LabQuery *query = source_query(source, "overview"); source_next(query);) {
        overview = (Overview){lab_keep_text_at(query, 0, &document->arena),
                              lab_keep_text_at(query, 5, &document->arena),
                              source_number(query, 1),
                              source_number(query, 2),
                              source_number(query, 3),
                              source_number(query, 4),
                              lab_int_at(query, 6) != 0,
                              source_number(query, 7),
                              source_number(query, 8),
                              source_number(query, 9)};
    }
    return overview;
}

static void pin_lineups(const ReportSource *source) {
    Document *document = source->document;
    for (LabQuery *query = source_query(source, "colours"); source_next(query);) {
        palette_add(&document->style.palette, &document->arena, lab_text_at(query, 0));
    }
    for (LabQuery *query = source_query(source, "lineups"); source_next(query);) {
        document_pin(document, lab_text_at(query, 0));
    }
}

static void add_introduction(const ReportSource *source, const Overview *overview) {
    Document *document = source->document;
    SkArena *arena = &document->arena;
    document_say(document, "Games: %s, of which %s have every action stored. Epochs: %s.",
                 format_number(arena, COLUMN_FIXED, 0, overview->games),
                 format_number(arena, COLUMN_FIXED, 0, overview->logged),
                 format_number(arena, COLUMN_FIXED, 0, overview->epochs));
    if (*overview->other_engines) {
        document_say(document,
                     "Games of other engines are left out; --engine chooses among them: %s.",
                     overview->other_engines);
    }
    if (overview->unchosen > 0) {
        document_say(document, "The %s games that --lineup or --epoch did not choose are left out.",
                     format_number(arena, COLUMN_FIXED, 0, overview->unchosen));
    }
    for (LabQuery *query = source_query(source, "unmet"); source_next(query);) {
        document_say(document, "%s is left out, as it has no game among those chosen.",
                     lab_text_at(query, 0));
    }
    if (overview->half_deleted > 0) {
        document_say(document,
                     "Epochs that an unfinished `delete` has begun on are left out: %.0f.",
                     overview->half_deleted);
    }
    if (overview->searched > 0) {
        document_say(
            document,
            "The %s games by which `tune` or `draft` searched are left out, as they would flatter "
            "what was chosen.",
            format_number(arena, COLUMN_FIXED, 0, overview->searched));
    }
    if (overview->more_lineups > 0) {
        document_say(document,
                     "The %.0f lineups that played least appear only in the table of epochs.",
                     overview->more_lineups);
    }
}

// Warns when a verdict rests mostly on one scenario.
static void note_uneven_matchups(Document *document, const Tournament *tournament) {
    const Matchup *most = tournament->matchups, *least = most;
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        most = matchup->count > most->count ? matchup : most;
        least = matchup->count < least->count ? matchup : least;
    }
    if (most->count > least->count) {
        SkArena *arena = &document->arena;
        document_say(document,
                     "Matchups have from %s games (in %s) to %s (in %s), and figures over several "
                     "lean heavily on those with more. Judge by the single ones, under Matchups.",
                     format_number(arena, COLUMN_FIXED, 0, 2 * (double)least->count),
                     tournament->scenarios[least->scenario],
                     format_number(arena, COLUMN_FIXED, 0, 2 * (double)most->count),
                     tournament->scenarios[most->scenario]);
    }
}

static void note_unranked(Document *document, const Tournament *tournament) {
    const NameList *all = &document->pinned;
    if (all->count > tournament->lineup_count) {
        document_say(document,
                     "The standings have %zu of the %zu lineups. The rest never met an opponent "
                     "from both sides; their scores are in the table of epochs.",
                     tournament->lineup_count, all->count);
    }
}

static void note_unpaired(Document *document, const Overview *overview,
                          const Tournament *tournament) {
    double unpaired = overview->games;
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        unpaired -= 2 * (double)tournament->matchups[m].count;
    }
    if (unpaired > 0) {
        document_say(document,
                     "Standings and matchups leave out %s of the games, which have no partner "
                     "with the sides swapped.",
                     format_number(&document->arena, COLUMN_FIXED, 0, unpaired));
    }
}

static void add_strength(const ReportSource *source, const Overview *overview,
                         const Tournament *tournament) {
    Document *document = source->document;
    document_text(document, PART_HEADING, "Strength");
    if (tournament->matchup_count == 0) {
        const Plot *plot =
            source_plot(source, "red-scores", win_rate_plot("Red's score in each epoch"));
        if ((double)plot->point_count < overview->epochs) {
            document_say(document,
                         "The plot shows the latest %zu epochs; the table of epochs has all.",
                         plot->point_count);
        }
        document_say(document,
                     "No two lineups have played each other from both sides, so there are no "
                     "standings. `skirmish compare` plays such pairs.");
        return;
    }
    add_verdict(document, tournament);
    note_uneven_matchups(document, tournament);
    add_score_plot(document, tournament);
    add_standings(document, tournament);
    note_unranked(document, tournament);
    note_unpaired(document, overview, tournament);
    const size_t lineups = tournament->lineup_count;
    if (tournament->matchup_count < tournament->scenario_count * lineups * (lineups - 1) / 2) {
        document_say(document,
                     "Not every lineup met every other in every scenario, so scores are against "
                     "different opposition, and ratings compare only lineups that games link.");
    }
    if (overview->stopped_early) {
        document_say(document,
                     "Some games come from --sprt, which stops when they favour an answer. "
                     "Intervals and p take no account of that.");
    }
}

// For the sections that pool each lineup's games.
static void note_uneven_scenarios(const ReportSource *source) {
    for (LabQuery *query = source_query(source, "uneven"); source_next(query);) {
        document_say(
            source->document,
            "Figures that name no scenario pool each lineup over those that it played, and those "
            "differ, so a gap may be due to the scenario. Scenarios played, of %s.",
            lab_text_at(query, 0));
    }
}

// Gives the plot of survivors, still empty.
static Plot *add_roles(const ReportSource *source) {
    static const Column COLUMNS[] = {{.title = "scenario"},
                                     {.title = "role"},
                                     {.title = "lineup"},
                                     {"survived", COLUMN_PERCENT, 1, false},
                                     {"damage dealt", COLUMN_FIXED, 1, false},
                                     {"damage taken", COLUMN_FIXED, 1, false},
                                     {"shots that hit", COLUMN_PERCENT, 1, false},
                                     {"healing given", COLUMN_FIXED, 1, false},
                                     {"time stuck", COLUMN_PERCENT, 1, false}};
    document_text(source->document, PART_HEADING, "Roles");
    note_uneven_scenarios(source);
    Plot *plot =
        document_plot(source->document, (PlotDef){.name = "roles",
                                                  .script = "bars",
                                                  .title = "Survival by role",
                                                  .note = "With 95% intervals.",
                                                  .x_label = "agents alive at the end (%)"});
    source_table(source, "roles", "The mean agent in a game", COLUMNS, SK_COUNT(COLUMNS));
    return plot;
}

static void add_roles_and_survival(const ReportSource *source) {
    SurvivalPlots plots = {.roles = add_roles(source)};
    document_text(source->document, PART_HEADING, "Course of a game");
    note_uneven_scenarios(source);
    plots.lengths = document_plot(source->document,
                                  (PlotDef){.name = "lengths",
                                            .script = "lines",
                                            .title = "Game lengths",
                                            .note = "Over each lineup's games, with 95% bands.",
                                            .x_label = "time (s)",
                                            .y_label = "games that have ended (%)"});
    plots.survival = document_plot(
        source->document,
        (PlotDef){.name = "survival",
                  .script = "lines",
                  .title = "Survival",
                  .note = "With 95% bands. An agent that outlives its game stays alive. "
                          "Squads that respawn are left out.",
                  .x_label = "time (s)",
                  .y_label = "agents alive (%)"});
    fill_survival_plots(source, plots);
    if (plots.survival->point_count == 0) {
        document_say(source->document, "Every squad respawns, so none has a curve of survival.");
    }
}

static void add_behaviour(const ReportSource *source, const Overview *overview) {
    static const Column COLUMNS[] = {{.title = "lineup"},
                                     {.title = "action"},
                                     {"share of time", COLUMN_PERCENT, 1, false},
                                     {"one use (s)", COLUMN_FIXED, 1, false}};
    document_text(source->document, PART_HEADING, "Behaviour");
    add_symptoms(source);
    if (overview->logged == 0) {
        document_say(source->document, "Actions, heat maps and games to watch are left out, as "
                                       "they need games that were played with --log all.");
        return;
    }
    if (overview->logged < overview->games) {
        document_say(source->document,
                     "This section leaves out the %s games that were not played with --log all.",
                     format_number(&source->document->arena, COLUMN_FIXED, 0,
                                   overview->games - overview->logged));
    }
    note_uneven_scenarios(source);
    source_plot(source, "action-mix",
                (PlotDef){.name = "actions",
                          .script = "stacked",
                          .title = "The mix of actions",
                          .x_label = "share of agents' time (%)"});
    source_table(source, "actions", "Actions", COLUMNS, SK_COUNT(COLUMNS));
    add_heat_maps(source);
}

static void add_games(const ReportSource *source, const Overview *overview) {
    static const Column EPOCHS[] = {{"epoch", COLUMN_FIXED, 0, false},
                                    {.title = "scenario"},
                                    {.title = "red"},
                                    {.title = "blue"},
                                    {.title = "seed"},
                                    {"red wins", COLUMN_FIXED, 0, false},
                                    {"draws", COLUMN_FIXED, 0, false},
                                    {"blue wins", COLUMN_FIXED, 0, false},
                                    {"length (s)", COLUMN_FIXED, 1, false},
                                    {"time limit", COLUMN_PERCENT, 1, false},
                                    {"red's score", COLUMN_PERCENT, 1, false},
                                    {"95% interval", COLUMN_PERCENT, 1, true}};
    document_text(source->document, PART_HEADING, "Games");
    if (overview->logged > 0) {
        add_games_to_watch(source);
    }
    source_table(source, "epochs", "Epochs", EPOCHS, SK_COUNT(EPOCHS));
}

static void add_labels(const ReportSource *source) {
    static const Column COLUMNS[] = {{.title = "lineup"}, {.title = "stored as"}};
    LabQuery *query = source_query(source, "labels");
    if (source_next(query)) {
        lab_end(query);
        source_table(source, "labels", "Lineups that go by another label here", COLUMNS,
                     SK_COUNT(COLUMNS));
    }
}

static void add_reproduction(const ReportSource *source, const Overview *overview) {
    static const Column COLUMNS[] = {
        {.title = "scenario"}, {.title = "content"}, {.title = "seeds"}, {.title = "settings"}};
    document_text(source->document, PART_HEADING, "Reproducing this");
    source_table(source, "setups", "Scenarios", COLUMNS, SK_COUNT(COLUMNS));
    add_labels(source);
    document_say(
        source->document,
        "With engine %s, as `skirmish --version` names it, these commands play the same games on "
        "any machine. Only the times will differ.",
        overview->engine);
    for (LabQuery *query = source_query(source, "commands"); source_next(query);) {
        document_text(source->document, PART_COMMAND, lab_text_at(query, 0));
    }
}

static void add_sections(const ReportSource *source, const Overview *overview,
                         const Tournament *tournament) {
    Document *document = source->document;
    pin_lineups(source);
    add_introduction(source, overview);
    add_strength(source, overview, tournament);
    document_text(document, PART_HEADING, "Cost");
    note_uneven_scenarios(source);
    add_timing(source);
    if (tournament->matchup_count > 0) {
        add_value_plot(document, tournament);
        document_text(document, PART_HEADING, "Matchups");
        if (tournament->lineup_count <= MOST_IN_MATCHUP_PLOT) {
            add_matchup_plot(document, tournament);
        } else {
            document_say(document,
                         "The plot of matchups is left out, as it takes at most %d lineups; "
                         "--lineup chooses them.",
                         MOST_IN_MATCHUP_PLOT);
        }
        add_matchups(document, tournament);
    }
    add_roles_and_survival(source);
    add_behaviour(source, overview);
    if (tournament->matchup_count > 0) {
        document_text(document, PART_HEADING, "Measures");
        add_measures(document, tournament);
    }
    add_games(source, overview);
    add_reproduction(source, overview);
}

bool report_build(Document *document, LabStore *store, const ReportScope *scope,
                  WriteReplayPage *write_replay, SkError *error) {
    const ReportSource source = {store, document, write_replay};
    source_prepare(&source, scope);
    const Overview overview = read_overview(&source);
    if (!lab_failed(store) && overview.epochs == 0 && overview.unchosen > 0) {
        return sk_reject(error, "%s: %s; `skirmish list epochs` shows who played whom",
                         lab_path(store),
                         overview.searched > 0
                             ? "the chosen games are all of a search, which a report leaves out"
                             : "no games of this engine fit the chosen lineups and epochs");
    }
    if (!lab_failed(store) && overview.epochs == 0 && overview.searched > 0) {
        return sk_reject(error, "%s: only games of an unfinished search; run its command again",
                         lab_path(store));
    }
    if (!lab_failed(store) && overview.epochs == 0) {
        return *overview.other_engines
                   ? sk_reject(error, "%s: no games of engine \"%s\"; use one of: %s",
                               lab_path(store), scope->engine, overview.other_engines)
                   : sk_reject(error, "%s: no games yet; play some with `skirmish compare arena`",
                               lab_path(store));
    }
    Tournament tournament = read_tournament(&source);
    if (!lab_failed(store)) {
        add_sections(&source, &overview, &tournament);
    }
    tournament_free(&tournament);
    return lab_check(store, error);
}
