// The report's win rates and their plots, by the same statistics as `compare`.
#include "analysis/experiments/compare/display_names.h"
#include "analysis/experiments/compare/stored_lineup.h"
#include "analysis/report/sections.h"

#include <string.h>

static Seat red_seat(int64_t epoch) {
    return (Seat){{.id = epoch, .games = LAB_MAX_GAMES}, SK_RED};
}

// Whether two labels differ at most in the suffix that the database gave, as x and x#2 do.
static bool differ_only_in_suffix(const char *a, const char *b) {
    const size_t length = strcspn(a, "#");
    return length == strcspn(b, "#") && strncmp(a, b, length) == 0;
}

static void describe_lineups(Tournament *tournament, const StoredLineup *stored) {
    SkArena *arena = &tournament->arena;
    const char *const *labels = tournament->lineups;
    const char *same_name_note[MOST_LINEUPS];
    SquadChanges changes[MOST_LINEUPS];
    size_t count = 0;
    for (size_t i = 0; i < tournament->lineup_count; i++) {
        bool shares_name = false;
        for (size_t j = 0; j < tournament->lineup_count; j++) {
            shares_name |= j != i && differ_only_in_suffix(labels[i], labels[j]);
        }
        if (shares_name) {
            same_name_note[count++] = label_with_source(labels[i], stored[i].typed, arena);
        }
        changes[i] = stored[i].changes;
    }
    if (count > 0) {
        tournament->same_name_note = sk_arena_format(
            arena, "Different lineups of one name are numbered as they were stored: %s.",
            list_in_words(arena, same_name_note, count));
    }
    tournament->squad_changes_note =
        squad_changes_sentence(labels, changes, tournament->lineup_count, arena);
}

Tournament read_tournament(const ReportSource *source) {
    Tournament tournament = {0};
    SkArena *arena = &tournament.arena;
    NameList lineups = {0}, scenarios = {0};
    StoredLineup stored[MOST_LINEUPS] = {0};
    size_t capacity = 0;
    Matchup *last = NULL;
    SkError reported_later = {0}; // by the store, which remembers its failure
    for (LabQuery *query = source_query(source, "pairs"); source_next(query);) {
        const size_t scenario = name_list_add(&scenarios, arena, lab_text_at(query, 0));
        const size_t one = name_list_add(&lineups, arena, lab_text_at(query, 1));
        const size_t other = name_list_add(&lineups, arena, lab_text_at(query, 2));
        const int turned = one > other;
        const size_t a = turned ? other : one, b = turned ? one : other;
        if (!last || last->scenario != scenario || last->a != a || last->b != b) {
            tournament.matchups = list_grow(arena, tournament.matchups, tournament.matchup_count,
                                            &capacity, sizeof(Matchup));
            last = &tournament.matchups[tournament.matchup_count++];
            *last = (Matchup){scenario, a, b, .swapped = true, .measured = true};
        }
        const Seat seats[2] = {red_seat(lab_int_at(query, 3 + turned)),
                               red_seat(lab_int_at(query, 4 - turned))};
        for (int seat = 0; seat < 2; seat++) {
            StoredLineup *lineup = &stored[seat ? b : a];
            *lineup = lineup->label ? *lineup : stored_lineup(source->store, &seats[seat], arena);
        }
        matchup_read(last, source->store, seats, (uint32_t)lab_int_at(query, 5), 1,
                     &reported_later);
    }
    tournament.lineups = lineups.names;
    tournament.lineup_count = lineups.count;
    tournament.scenarios = scenarios.names;
    tournament.scenario_count = scenarios.count;
    if (last && !lab_failed(source->store)) {
        describe_lineups(&tournament, stored);
        tournament_analyse(&tournament);
    }
    return tournament;
}

static void plot_score(Plot *plot, const char *series, const char *category, ScoreEstimate found) {
    plot_add(plot, (PlotPoint){series, category, 0, 100 * found.score, 100 * found.interval.low,
                               100 * found.interval.high});
}

PlotDef win_rate_plot(const char *title) {
    return (PlotDef){.name = "win-rate",
                     .script = "bars",
                     .title = title,
                     .note = "With 95% intervals. The dashed line marks even odds.",
                     .x_label = "score (% of games won; a draw counts half)",
                     .marked = true,
                     .mark = 50};
}

void add_score_plot(Document *document, const Tournament *tournament) {
    Plot *plot = document_plot(document, win_rate_plot("Score against all opponents"));
    for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
        const char *label = tournament->lineups[tournament->standings[rank].lineup];
        plot_score(plot, label, label, tournament->standings[rank].estimate);
    }
}

void add_matchup_plot(Document *document, const Tournament *tournament) {
    Plot *plot = document_plot(document, (PlotDef){.name = "matchups",
                                                   .script = "dots",
                                                   .title = "Score against each opponent",
                                                   .note = "With 95% intervals.",
                                                   .x_label = "score (%)",
                                                   .y_label = "opponent",
                                                   .marked = true,
                                                   .mark = 50});
    for (size_t row = 0; row < tournament->lineup_count; row++) {
        for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
            const size_t a = tournament->standings[rank].lineup;
            const size_t b = tournament->standings[row].lineup;
            Finding finding;
            if (tournament_finding(tournament, a, b, &finding)) {
                plot_score(plot, tournament->lineups[a], tournament->lineups[b], finding.estimate);
            }
        }
    }
}

void add_value_plot(Document *document, const Tournament *tournament) {
    Plot *plot = document_plot(
        document, (PlotDef){.name = "strength-and-cost",
                            .script = "scatter",
                            .title = "Strength against decision cost",
                            .note = "Higher is stronger, and further left is cheaper. Ratings have "
                                    "95% intervals.",
                            .x_label = "decision cost (ns an agent-tick)",
                            .y_label = "rating (Elo)"});
    for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
        const Standing *standing = &tournament->standings[rank];
        plot_add(plot, (PlotPoint){tournament->lineups[standing->lineup], NULL, standing->cost.mean,
                                   standing->rating.elo, standing->rating.interval.low,
                                   standing->rating.interval.high});
    }
}
