// A tournament's tables: standings, matchups, measures, and the verdict.
#include "analysis/report/tournament_tables.h"

#include "analysis/experiments/compare/verdict.h"
#include "analysis/report/cost_columns.h"
#include "analysis/stats/missing.h"

#include <string.h>

enum {
    WIDEST_MATRIX_LABELS = 60 // in all; beyond it, ranks head the columns
};

// Whether a lineup is shown to beat one that stands above it, as one in every cycle does.
static bool contradicts_ratings(const Tournament *tournament) {
    const Standing *standings = tournament->standings;
    for (size_t low = 1; low < tournament->lineup_count; low++) {
        for (size_t high = 0; high < low; high++) {
            if (beats_significantly(tournament, standings[low].lineup, standings[high].lineup)) {
                return true;
            }
        }
    }
    return false;
}

static void add_nash_averages(Document *document, const Tournament *tournament) {
    static const Column COLUMNS[] = {{.title = "lineup"},
                                     {"Nash average", COLUMN_PERCENT, 1, false},
                                     {"95% interval", COLUMN_PERCENT, 1, true},
                                     {"weight", COLUMN_PERCENT, 0, false},
                                     {"weight interval", COLUMN_PERCENT, 0, true}};
    NashAverage averages[MOST_LINEUPS];
    if (!contradicts_ratings(tournament) || !tournament_nash(tournament, averages)) {
        return;
    }
    Table *table = document_table(document, "nash", "Nash averages", COLUMNS, SK_COUNT(COLUMNS));
    table->note = "A lineup beats one that is rated above it, so strength is not one number here. "
                  "The weights give the mix of lineups that none of them beats. A Nash average is "
                  "the score against that mix: 50% at best, and unmoved by copies of a lineup.";
    // The best first, and equals as in the standings.
    size_t order[MOST_LINEUPS];
    for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
        const size_t lineup = tournament->standings[rank].lineup;
        size_t place = rank;
        for (; place > 0 && averages[order[place - 1]].score < averages[lineup].score; place--) {
            order[place] = order[place - 1];
        }
        order[place] = lineup;
    }
    for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
        const NashAverage *average = &averages[order[rank]];
        table_string(table, tournament->lineups[order[rank]]);
        table_number(table, average->score);
        table_interval(table, average->score_interval.low, average->score_interval.high);
        table_number(table, average->weight);
        table_interval(table, average->weight_interval.low, average->weight_interval.high);
    }
}

void add_standings(Document *document, const Tournament *tournament) {
    static const Column COLUMNS[] = {{"#", COLUMN_FIXED, 0, false},
                                     {.title = "lineup"},
                                     {"score", COLUMN_PERCENT, 1, false},
                                     {"95% interval", COLUMN_PERCENT, 1, true},
                                     {"Elo", COLUMN_SIGNED, 0, false},
                                     {"Elo interval", COLUMN_SIGNED, 0, true},
                                     COST_COLUMNS};
    const char *title = tournament->opponent && !tournament->single_candidate
                            ? sk_arena_format(&document->arena, "Standings, as %s against %s",
                                              sk_squad_name(tournament->side), tournament->opponent)
                            : "Standings";
    Table *table = document_table(document, "standings", title, COLUMNS, SK_COUNT(COLUMNS));
    table->note = "A win scores 1 and a draw 0.5. " COST_NOTE;
    for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
        const Standing *standing = &tournament->standings[rank];
        table_number(table, (double)rank + 1);
        table_text(table, "%s", tournament->lineups[standing->lineup]);
        table_number(table, standing->estimate.score);
        table_interval(table, standing->estimate.interval.low, standing->estimate.interval.high);
        table_number(table, standing->rating.elo);
        table_interval(table, standing->rating.interval.low, standing->rating.interval.high);
        add_cost_cells(table, standing->cost);
    }
    add_nash_averages(document, tournament);
}

static void add_matrix(Document *document, const Tournament *tournament) {
    const size_t count = tournament->lineup_count;
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        width += strlen(tournament->lineups[i]);
    }
    Column columns[MOST_LINEUPS + 2] = {{"#", COLUMN_FIXED, 0, false}, {.title = "lineup"}};
    for (size_t rank = 0; rank < count; rank++) {
        const char *label = tournament->lineups[tournament->standings[rank].lineup];
        const char *title = width <= WIDEST_MATRIX_LABELS
                                ? sk_arena_text(&document->arena, label)
                                : sk_arena_format(&document->arena, "#%zu", rank + 1);
        columns[rank + 2] = (Column){title, COLUMN_PERCENT, 1, false};
    }
    Table *table = document_table(document, "matrix", "Score of each row against each column",
                                  columns, count + 2);
    for (size_t row = 0; row < count; row++) {
        table_number(table, (double)row + 1);
        table_text(table, "%s", tournament->lineups[tournament->standings[row].lineup]);
        for (size_t column = 0; column < count; column++) {
            Finding finding;
            const bool met = tournament_finding(tournament, tournament->standings[row].lineup,
                                                tournament->standings[column].lineup, &finding);
            table_number(table, met ? finding.estimate.score : MISSING);
        }
    }
}

static const Column MATCHUP_COLUMNS[] = {{.title = "scenario"},
                                         {.title = "lineup"},
                                         {.title = "against"},
                                         {"wins", COLUMN_FIXED, 0, false},
                                         {"draws", COLUMN_FIXED, 0, false},
                                         {"losses", COLUMN_FIXED, 0, false},
                                         {"score", COLUMN_PERCENT, 1, false},
                                         {"95% interval", COLUMN_PERCENT, 1, true},
                                         {"Elo", COLUMN_SIGNED, 0, false},
                                         {"p (Holm)", COLUMN_P_VALUE, 0, false}};

static void add_finding(Table *table, const Tournament *tournament, size_t a, size_t b,
                        const Finding *finding) {
    table_text(table, "%s", tournament->lineups[a]);
    table_text(table, "%s", tournament->lineups[b]);
    table_number(table, (double)finding->wins);
    table_number(table, (double)finding->draws);
    table_number(table, (double)finding->losses);
    table_number(table, finding->estimate.score);
    if (finding->deterministic) {
        table_text(table, "deterministic");
    } else {
        table_interval(table, finding->estimate.interval.low, finding->estimate.interval.high);
    }
    table_number(table, finding->elo);
    table_number(table, finding->p_holm);
}

void add_matchups(Document *document, const Tournament *tournament) {
    if (tournament->lineup_count > 2) {
        add_matrix(document, tournament);
    }
    const bool several = tournament->scenario_count > 1;
    Table *table =
        document_table(document, "matchups", several ? "Matchups, over all scenarios" : "Matchups",
                       MATCHUP_COLUMNS + 1, SK_COUNT(MATCHUP_COLUMNS) - 1);
    for (size_t i = 0; i < tournament->head_to_head_count; i++) {
        const HeadToHead *head_to_head = &tournament->head_to_heads[i];
        add_finding(table, tournament, head_to_head->a, head_to_head->b, &head_to_head->finding);
    }
    if (tournament->opponent && !tournament->single_candidate) {
        table->note = "Here a win is a game number on which the lineup did better than the other "
                      "candidate, and a score of 50% means that both did as well.";
    }
    if (!several) {
        return;
    }
    table = document_table(document, "scenarios", "Matchups, by scenario", MATCHUP_COLUMNS,
                           SK_COUNT(MATCHUP_COLUMNS));
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        table_text(table, "%s", tournament->scenarios[matchup->scenario]);
        add_finding(table, tournament, matchup->a, matchup->b, &matchup->finding);
    }
}

void add_verdict(Document *document, const Tournament *tournament) {
    const Verdict verdict = verdict_of(tournament, &document->arena);
    for (size_t i = 0; i < verdict.count; i++) {
        document_text(document, PART_PARAGRAPH, verdict.sentences[i]);
    }
}

void test_matchup_measures(const Tournament *tournament, const Matchup *matchup,
                           MeasureTest tests[MEASURE_COUNT]) {
    test_paired_measures(matchup->measures, tests);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        if (matchup->finding.deterministic || tournament->sprt.used) {
            tests[measure].test.p = tests[measure].p_holm = MISSING;
        }
    }
}

void add_measure_cells(Table *table, Measure measure, const MeasureTest *test) {
    table_text(table, "%s", MEASURE_NAMES[measure].title);
    table_number(table, test->means[0]);
    table_number(table, test->means[1]);
    table_number(table, test->test.effect);
    table_number(table, test->p_holm);
}

void add_measures(Document *document, const Tournament *tournament) {
    static const Column COLUMNS[] = {
        {.title = "scenario"}, {.title = "a"}, {.title = "b"}, MEASURE_COLUMNS("mean a", "mean b")};
    Table *table =
        document_table(document, "measures", "Other measures", COLUMNS, SK_COUNT(COLUMNS));
    table->note = "Wilcoxon's signed-rank test on the pairs. The effect runs from -1, when b's "
                  "value is the higher in every pair, to +1, when a's is.";
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        MeasureTest tests[MEASURE_COUNT];
        test_matchup_measures(tournament, matchup, tests);
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
            // Two lineups that play each other share the length of their games.
            if (measure != MEASURE_LENGTH || !matchup->swapped) {
                table_text(table, "%s", tournament->scenarios[matchup->scenario]);
                table_text(table, "%s", tournament->lineups[matchup->a]);
                table_text(table, "%s", tournament->lineups[matchup->b]);
                add_measure_cells(table, measure, &tests[measure]);
            }
        }
    }
}
