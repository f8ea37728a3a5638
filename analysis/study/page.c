// Lays out the study's page.
#include "analysis/study/page.h"

#include "analysis/bench/machine.h"
#include "analysis/experiments/compare/display_names.h"
#include "analysis/report/cost_columns.h"
#include "analysis/report/experiment_tables.h"
#include "analysis/study/answers.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <inttypes.h>

// clang-format off
#define MEAN_COLUMNS(title, kind, digits) {title, kind, digits, false}, {title " interval", kind, digits, true}
// clang-format on

enum {
    CURVE_STEPS = 10
};

static const char OVER_SEARCHES[] = "Means over each method's searches, with 95% intervals.";

static const char *method_name(const Study *study, size_t method) {
    return study->def.methods[method]->name;
}

static const char *searched_scenario(const Study *study, size_t scenario) {
    return study->searches->design.search.matches[scenario]->scenario_label;
}

static const char *count_text(Document *document, int64_t count) {
    return format_number(&document->arena, COLUMN_FIXED, 0, (double)count);
}

static Estimate mean_of(Document *document, const Study *study, MeasureSearch *measure,
                        size_t argument, size_t method) {
    return group_mean(measure_searches(study, measure, argument, &document->arena).groups[method]);
}

static Estimate clipped(Estimate score) {
    return (Estimate){score.value, {fmax(0, score.interval.low), fmin(100, score.interval.high)}};
}

static void add_estimate(Table *table, Estimate estimate) {
    table_number(table, estimate.value);
    table_interval(table, estimate.interval.low, estimate.interval.high);
}

static PlotPoint point_of(const char *series, const char *category, double x, Estimate estimate) {
    return (PlotPoint){
        series, category, x, estimate.value, estimate.interval.low, estimate.interval.high};
}

static void say_design(Document *document, const Study *study) {
    SkArena *arena = &document->arena;
    const Design *first = &study->searches->design;
    const Evaluator *met = first->def.evaluator, *test = &study->finals;
    const char **labels = SK_NEW(arena, const char *, met->scenarios.count);
    for (size_t i = 0; i < met->scenarios.count; i++) {
        labels[i] = searched_scenario(study, i);
    }
    document_say(document,
                 "Each of %zu methods was designed from nothing in %zu independent searches of %s "
                 "games, in %s, against %s.",
                 study->def.method_count, study->def.searches,
                 count_text(document, study->def.budget),
                 list_in_words(arena, labels, met->scenarios.count),
                 list_in_words(arena, met->opponents.items, met->opponents.count));
    document_say(
        document,
        "Each brain was then tested in %s games with new seeds, against %s, in %s; %zu of "
        "these %zu have a new map for each pair of games. A score is wins and half the "
        "draws, and a point is 1%% of the games. The search is the sample, and the "
        "intervals of the differences between methods hold for all pairs at once.",
        count_text(document, (int64_t)study->searches->test.scores.count * evaluator_seats(test)),
        list_in_words(arena, test->opponents.items, test->opponents.count),
        list_in_words(arena, study->scenario_labels, test->scenarios.count), study->generated_maps,
        test->scenarios.count);
}

static void say_limits(Document *document, const Study *study) {
    SkArena *arena = &document->arena;
    const Samples half = measure_searches(study, curve_score, (size_t)study->def.budget / 2, arena),
                  end = measure_searches(study, check_score, 0, arena);
    double widest = 0;
    for (size_t i = 0; i < study->def.method_count * study->def.searches; i++) {
        widest = fmax(widest, tally_estimate(&study->searches[i].test).half_width);
    }
    document_say(document,
                 "It compares these grammars under this search, not the methods for all time. "
                 "Another vocabulary, other mutations or a person could do better with any of "
                 "them. A network has its own optimiser, senses and actions, and shares only the "
                 "budget of games.");
    document_say(document,
                 "The searches start from random brains, but not from no knowledge: the "
                 "vocabulary's phrases and a network's actions and rewards were written after the "
                 "shipped brains' tactics, and chosen by trials on the standard suite.");
    document_say(document,
                 "It holds for this budget. The mean score moved by %+.1f points in the second "
                 "half of the searches, and longer ones may rank the methods otherwise.",
                 samples_mean(&end).value - samples_mean(&half).value);
    document_say(document,
                 "It holds for this game, these scenarios and these opponents. A test tells two "
                 "brains apart from about %.1f points; only more searches narrow the intervals "
                 "between methods. The shipped brains had other budgets or an author, and may have "
                 "met the test's opponents.",
                 100 * M_SQRT2 * widest);
    document_say(document,
                 "It says nothing of how easy a method is to write, read or change. Costs are "
                 "sampled clock times; they vary from run to run, and scores don't. %s",
                 describe_machine(arena));
}

void add_study_answers(Document *document, const Study *study) {
    say_design(document, study);
    document_text(document, PART_HEADING, "1. Which method is strongest?");
    say_strongest(document, study);
    document_text(document, PART_HEADING, "2. Which learns fastest, is smallest, and costs least?");
    say_costs(document, study);
    document_text(document, PART_HEADING, "3. Does the objective matter? Does mixing help?");
    say_objectives_and_mixing(document, study);
    document_text(document, PART_HEADING, "4. What does thinking less often cost?");
    say_thinking(document, study);
    document_text(document, PART_HEADING, "What it can't show");
    say_limits(document, study);
}

static void add_strength(Document *document, const Study *study, const size_t *order) {
    static const Column METHODS[] = {{.title = "method"},
                                     MEAN_COLUMNS("test (%)", COLUMN_FIXED, 1),
                                     MEAN_COLUMNS("as searched (%)", COLUMN_FIXED, 1),
                                     {.title = "best brain"}};
    static const Column PAIRS[] = {
        {.title = "method"}, {.title = "less"}, MEAN_COLUMNS("points", COLUMN_SIGNED, 1)};
    Plot *plot = document_plot(
        document, (PlotDef){.name = "strength",
                            .script = "samples",
                            .title = "Strength of each method's designed brains",
                            .note = "A ring is one search. The dot is their mean, with its 95% "
                                    "interval.",
                            .x_label = "score in the test (%)"});
    Table *methods = document_table(document, "methods", "Methods", METHODS, SK_COUNT(METHODS));
    methods->note = "As searched: on new seeds, but in the searches' scenarios and against their "
                    "opponents.";
    Table *pairs = document_table(document, "differences", "Differences", PAIRS, SK_COUNT(PAIRS));
    pairs->note = "All of these intervals hold together, 95 times in 100.";
    const Samples scores = measure_searches(study, test_score, 0, &document->arena);
    for (size_t rank = 0; rank < scores.count; rank++) {
        const size_t method = order[rank];
        const char *name = method_name(study, method);
        const Group group = scores.groups[method];
        plot_add(plot, point_of(name, name, 0, clipped(group_mean(group))));
        for (size_t i = 0; i < group.count; i++) {
            const double score = group.values[i];
            plot_add(plot, (PlotPoint){name, name, 1, score, score, score});
        }
        table_string(methods, name);
        add_estimate(methods, clipped(group_mean(group)));
        add_estimate(methods, clipped(mean_of(document, study, check_score, 0, method)));
        const char *file = sk_arena_format(&document->arena, "%s.json", study->brains[method].name);
        table_string(methods, file);
        table_link(methods, file);
        for (size_t below = rank + 1; below < scores.count; below++) {
            table_string(pairs, name);
            table_string(pairs, method_name(study, order[below]));
            add_estimate(pairs, samples_difference(&scores, method, order[below]));
        }
    }
}

static double median_of(Document *document, const Study *study, MeasureSearch *measure,
                        size_t argument, size_t method) {
    double *values = SK_NEW(&document->arena, double, study->def.searches);
    for (size_t i = 0; i < study->def.searches; i++) {
        values[i] = measure(study, study_search(study, method, i), argument);
    }
    return gsl_stats_median(values, 1, study->def.searches);
}

static void add_medians(Document *document, const Study *study, const size_t *order) {
    static const Column COLUMNS[] = {{.title = "method"},
                                     {"median (%)", COLUMN_FIXED, 1, false},
                                     {.title = "worst scenario"},
                                     {"median there (%)", COLUMN_FIXED, 1, false}};
    Table *table = document_table(document, "searched", "As searched", COLUMNS, SK_COUNT(COLUMNS));
    table->note = "Medians over each method's searches, in all their scenarios and in the one "
                  "where that is lowest.";
    const size_t count = study->def.evaluator->scenarios.count;
    double *medians = SK_NEW(&document->arena, double, count);
    for (size_t rank = 0; rank < study->def.method_count; rank++) {
        for (size_t i = 0; i < count; i++) {
            medians[i] = median_of(document, study, scenario_score, i, order[rank]);
        }
        const size_t worst = gsl_stats_min_index(medians, 1, count);
        table_string(table, method_name(study, order[rank]));
        table_number(table, median_of(document, study, check_score, 0, order[rank]));
        table_string(table, searched_scenario(study, worst));
        table_number(table, medians[worst]);
    }
}

static void add_costs(Document *document, const Study *study, const size_t *order) {
    static const Column COLUMNS[] = {{.title = "method"},
                                     MEAN_COLUMNS("curve (%)", COLUMN_FIXED, 1),
                                     MEAN_COLUMNS("nodes", COLUMN_FIXED, 1),
                                     MEAN_COLUMNS("decision (ns)", COLUMN_FIXED, 0),
                                     MEAN_COLUMNS("p99 tick (ns)", COLUMN_FIXED, 0)};
    Plot *curves = document_plot(
        document, (PlotDef){.name = "learning",
                            .script = "lines",
                            .title = "Learning curves, against the searches' opponents",
                            .note = OVER_SEARCHES,
                            .x_label = "games of the search",
                            .y_label = "score (%)"});
    Plot *sizes = document_plot(document, (PlotDef){.name = "size",
                                                    .script = "dots",
                                                    .title = "Size of the designed brains",
                                                    .note = OVER_SEARCHES,
                                                    .x_label = "nodes"});
    Table *table =
        document_table(document, "costs", "Learning, size and cost", COLUMNS, SK_COUNT(COLUMNS));
    table->note = "Curve: the learning curve's mean. Times are geometric means. " COST_NOTE;
    for (size_t rank = 0; rank < study->def.method_count; rank++) {
        const size_t method = order[rank];
        const char *name = method_name(study, method);
        for (size_t step = 1; step <= CURVE_STEPS; step++) {
            const size_t games = (size_t)study->def.budget * step / CURVE_STEPS;
            plot_add(curves,
                     point_of(name, NULL, (double)games,
                              clipped(mean_of(document, study, curve_score, games, method))));
        }
        const Estimate nodes = study->def.methods[method]->grammar
                                   ? mean_of(document, study, node_count, 0, method)
                                   : (Estimate){UNKNOWN, {UNKNOWN, UNKNOWN}};
        plot_add(sizes, point_of(name, name, 0, nodes));
        table_string(table, name);
        add_estimate(table, clipped(mean_of(document, study, learning_score, 0, method)));
        add_estimate(table, nodes);
        add_estimate(table, estimate_exp(mean_of(document, study, log_decision_cost, 0, method)));
        add_estimate(table, estimate_exp(mean_of(document, study, log_tick_cost, 0, method)));
    }
}

static void add_brains(Document *document, const Study *study) {
    static const char *const KINDS[] = {[DESIGNED_BRAIN] = "designed here",
                                        [WRITTEN_BRAIN] = "written",
                                        [LADDER_BRAIN] = "ladder",
                                        [OTHER_BRAIN] = "searching or trained"};
    static const Column COLUMNS[] = {{.title = "brain"},
                                     {.title = "kind"},
                                     {"games", COLUMN_FIXED, 0, false},
                                     SCORE_COLUMNS,
                                     COST_COLUMNS};
    Plot *plot = document_plot(
        document, (PlotDef){.name = "strength-and-cost",
                            .script = "labelled",
                            .title = "Strength against cost",
                            .note = "Each method's best brain plays again, on seeds that didn't "
                                    "choose it. Bars are 95% intervals.",
                            .x_label = "decision cost (ns an agent-tick)",
                            .y_label = "score in the test (%)",
                            .log_x = true});
    Table *table = document_table(document, "brains", "Every brain", COLUMNS, SK_COUNT(COLUMNS));
    table->note = COST_NOTE;
    double *losses = SK_NEW(&document->arena, double, study->brain_count);
    size_t *order = SK_NEW(&document->arena, size_t, study->brain_count);
    for (size_t i = 0; i < study->brain_count; i++) {
        losses[i] = -tally_estimate(&study->brains[i].tally).score;
    }
    gsl_sort_index(order, losses, 1, study->brain_count);
    for (size_t rank = 0; rank < study->brain_count; rank++) {
        const StudyBrain *brain = &study->brains[order[rank]];
        const Cost cost = cost_of(&brain->tally.costs);
        plot_add(plot,
                 score_point(KINDS[brain->kind], brain->name, fmax(1, cost.mean), &brain->tally));
        table_string(table, brain->name);
        table_string(table, KINDS[brain->kind]);
        table_number(table, (double)brain->tally.scores.count * evaluator_seats(&study->finals));
        add_score_cells(table, &brain->tally);
        add_cost_cells(table, cost);
    }
}

static void add_objectives(Document *document, const Study *study, const size_t *order) {
    Plot *plot = document_plot(document, (PlotDef){.name = "objectives",
                                                   .script = "dots",
                                                   .title = "Strength by objective",
                                                   .note = OVER_SEARCHES,
                                                   .x_label = "score in the test (%)"});
    for (size_t i = 0; i < study->finals.scenarios.count; i++) {
        for (size_t rank = 0; is_first_of_objective(study, i) && rank < study->def.method_count;
             rank++) {
            plot_add(plot,
                     point_of(method_name(study, order[rank]), study->objectives[i], 0,
                              clipped(mean_of(document, study, objective_score, i, order[rank]))));
        }
    }
}

static void add_squads(Document *document, const Draft *draft) {
    Plot *plot = document_plot(
        document,
        (PlotDef){.name = "squads",
                  .script = "dots",
                  .title = "Mixed squads and single brains",
                  .note = "Drafted from the best brains of the strongest methods, in the test's "
                          "scenarios and against its opponents. These games didn't choose them.",
                  .x_label = "score (%)"});
    plot_add(plot, score_point(NULL, "drafted squad", 0, &draft->lineups->tally));
    plot_add(plot, score_point(NULL, "with its best switch", 0,
                               &draft->lineups[draft->lineup_count - 1].tally));
    for (size_t i = 0; i < draft->brains.count; i++) {
        plot_add(plot, score_point(NULL, draft->labels[i], 0,
                                   &draft->lineups[draft_pure_lineup(i)].tally));
    }
}

static void add_thinking(Document *document, const Study *study, const size_t *order) {
    static const Column COLUMNS[] = {{.title = "method"},
                                     {"every (s)", COLUMN_FIXED, 1, false},
                                     MEAN_COLUMNS("change (points)", COLUMN_SIGNED, 1),
                                     MEAN_COLUMNS("cost", COLUMN_PERCENT, 0)};
    Plot *plot = document_plot(document, (PlotDef){.name = "thinking",
                                                   .script = "lines",
                                                   .title = "What thinking less often costs",
                                                   .note = OVER_SEARCHES,
                                                   .x_label = "seconds between decisions",
                                                   .y_label = "change in score (points)",
                                                   .marked = true});
    Table *table = document_table(document, "paces", "Paces", COLUMNS, SK_COUNT(COLUMNS));
    table->note = "Both beside the same brain at the pace that it was designed for.";
    for (size_t rank = 0; rank < study->def.method_count; rank++) {
        const char *name = method_name(study, order[rank]);
        for (size_t pace = 0; pace < STUDY_PACES; pace++) {
            const Estimate change = mean_of(document, study, pace_change, pace, order[rank]);
            plot_add(plot, point_of(name, NULL, STUDY_PACE_SECONDS[pace], change));
            table_string(table, name);
            table_number(table, STUDY_PACE_SECONDS[pace]);
            add_estimate(table, change);
            add_estimate(table, estimate_exp(mean_of(document, study, log_pace_cost_ratio, pace,
                                                     order[rank])));
        }
    }
}

static void add_designs(Document *document, const Study *study) {
    static const Column COLUMNS[] = {{.title = "method"},
                                     {.title = "seed"},
                                     {"games", COLUMN_FIXED, 0, false},
                                     {"nodes", COLUMN_FIXED, 0, false},
                                     {"score", COLUMN_FIXED, 4, false},
                                     {"decision_ns", COLUMN_FIXED, 0, false},
                                     {"p99_tick_ns", COLUMN_FIXED, 0, false},
                                     {"as_searched", COLUMN_FIXED, 4, false},
                                     {.title = "worst_scenario"},
                                     {"worst_score", COLUMN_FIXED, 4, false}};
    Table *table = document_table(document, "designs", "Every search", COLUMNS, SK_COUNT(COLUMNS));
    table->note = "Games: of the search. Score: in the test, as a share. The last three are of the "
                  "searches' scenarios and opponents. A network is one node.";
    const size_t count = study->def.evaluator->scenarios.count;
    double *scores = SK_NEW(&document->arena, double, count);
    for (size_t i = 0; i < study->def.method_count * study->def.searches; i++) {
        const StudySearch *search = &study->searches[i];
        table_string(table, search->design.def.method->name);
        table_text(table, "%" PRIu64, search->evaluator.pattern.seed);
        table_number(table, (double)search->design.search.games);
        table_number(table, search->design.nodes);
        table_number(table, tally_estimate(&search->test).score);
        add_cost_cells(table, cost_of(&search->test.costs));
        for (size_t scenario = 0; scenario < count; scenario++) {
            scores[scenario] = scenario_score(study, search, scenario) / 100;
        }
        const size_t worst = gsl_stats_min_index(scores, 1, count);
        table_number(table, check_score(study, search, 0) / 100);
        table_string(table, searched_scenario(study, worst));
        table_number(table, scores[worst]);
    }
}

static void add_link(Table *table, const char *name, const char *extension) {
    const char *file = sk_arena_format(table->arena, "%s.%s", name, extension);
    table_string(table, file);
    table_link(table, file);
}

static void add_files(Document *document) {
    static const Column COLUMNS[] = {{.title = "what"}, {.title = "data"}, {.title = "for print"}};
    Table *table = document_table(document, "files", "Files", COLUMNS, SK_COUNT(COLUMNS));
    const bool drawn = gnuplot_installed();
    for (const Part *part = document->parts; part < document->parts + document->part_count;
         part++) {
        if (part->kind == PART_TABLE) {
            table_string(table, part->table->title);
            add_link(table, part->table->name, "csv");
            add_link(table, part->table->name, "tex");
        } else if (part->kind == PART_PLOT && drawn && part->plot->point_count > 0) {
            table_string(table, part->plot->def.title);
            add_link(table, part->plot->def.name, "dat");
            add_link(table, part->plot->def.name, "svg");
        }
    }
    table_string(table, "The drafted squad");
    table_string(table, STUDY_MIXED_FILE);
    table_link(table, STUDY_MIXED_FILE);
    table_string(table, "");
    table_string(table, "This page");
    add_link(table, "index", "md");
    add_link(table, "index", "html");
}

void add_study_evidence(Document *document, const Study *study) {
    size_t order[MOST_STUDY_METHODS];
    study_rank_methods(study, order);
    for (size_t i = 0; i < study->def.method_count; i++) {
        document_pin(document, method_name(study, i));
    }
    document_text(document, PART_HEADING, "Strength");
    add_strength(document, study, order);
    add_medians(document, study, order);
    document_text(document, PART_HEADING, "Learning, size and cost");
    add_costs(document, study, order);
    add_brains(document, study);
    document_text(document, PART_HEADING, "Objectives and mixed squads");
    add_objectives(document, study, order);
    add_squads(document, &study->draft);
    document_text(document, PART_HEADING, "Thinking less often");
    add_thinking(document, study, order);
    document_text(document, PART_HEADING, "Data");
    add_designs(document, study);
    add_files(document);
}
