// Writes the study's sections, summary and limits.
#include "analysis/report/study_report.h"

#include "analysis/bench/machine.h"
#include "analysis/report/experiment_tables.h"
#include "analysis/report/sections.h"
#include "analysis/report/tournament_tables.h"

// Sections use the same tables, whose files need different names.
static void prefix_names(Document *document, size_t first, const char *prefix) {
    for (const Part *part = document->parts + first; part < document->parts + document->part_count;
         part++) {
        if (part->kind == PART_TABLE || part->kind == PART_PLOT) {
            const char **name =
                part->kind == PART_TABLE ? &part->table->name : &part->plot->def.name;
            *name = sk_arena_format(&document->arena, "%s-%s", prefix, *name);
        }
    }
}

// A method has one colour, tuned or not, so its plots call it by its own name.
static Tournament by_method(const Study *study, StudyRoundRobin which) {
    Tournament tournament = study->comparisons[which].tournament;
    tournament.lineups = (const char **)study->methods.items;
    return tournament;
}

static void add_scenario_scores(Document *document, const Tournament *tournament) {
    Column columns[MOST_LINEUPS + 1] = {{.title = "scenario"}};
    for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
        columns[rank + 1] = (Column){tournament->lineups[tournament->standings[rank].lineup],
                                     COLUMN_PERCENT, 0, false};
    }
    Table *table = document_table(document, "by-scenario", "Score in each scenario", columns,
                                  tournament->lineup_count + 1);
    for (size_t scenario = 0; scenario < tournament->scenario_count; scenario++) {
        double sums[MOST_LINEUPS] = {0};
        for (size_t m = 0; m < tournament->matchup_count; m++) {
            const Matchup *matchup = &tournament->matchups[m];
            if (matchup->scenario == scenario) {
                sums[matchup->a] += matchup->finding.estimate.score;
                sums[matchup->b] += 1 - matchup->finding.estimate.score;
            }
        }
        table_text(table, "%s", tournament->scenarios[scenario]);
        for (size_t rank = 0; rank < tournament->lineup_count; rank++) {
            table_number(table, sums[tournament->standings[rank].lineup] /
                                    (double)(tournament->lineup_count - 1));
        }
    }
}

static void add_round_robin(Document *document, const Study *study, StudyRoundRobin which,
                            const char *prefix) {
    const Tournament tournament = by_method(study, which);
    const size_t first = document->part_count;
    add_standings(document, &tournament);
    add_value_plot(document, &tournament);
    add_scenario_scores(document, &tournament);
    add_verdict(document, &tournament);
    prefix_names(document, first, prefix);
}

// Returns how many gained.
static size_t correct_tunings(const Study *study, Gain gains[MOST_LINEUPS]) {
    for (size_t i = 0; i < study->methods.count; i++) {
        gains[i] = study->tunings[i].gain;
    }
    gains_correct(gains, study->methods.count);
    size_t gained = 0;
    for (size_t i = 0; i < study->methods.count; i++) {
        gained += gain_is_significant(gains[i]) && gains[i].value > 0;
    }
    return gained;
}

static void add_tunings(Document *document, const Study *study) {
    static const Column COLUMNS[] = {{.title = "method"},
                                     {"parameters", COLUMN_FIXED, 0, false},
                                     {"search games", COLUMN_FIXED, 0, false},
                                     {"as written", COLUMN_PERCENT, 1, false},
                                     {"tuned", COLUMN_PERCENT, 1, false},
                                     GAIN_COLUMNS("gain")};
    Gain gains[MOST_LINEUPS];
    correct_tunings(study, gains);
    document_say(document,
                 "Each brain had a budget of %lld games against all %zu as written. The scores are "
                 "against those too, on seeds and generated maps that no search saw.",
                 (long long)study->tunings->budget, study->methods.count);
    Table *table =
        document_table(document, "tuning", "What tuning gained", COLUMNS, SK_COUNT(COLUMNS));
    for (size_t i = 0; i < study->methods.count; i++) {
        const Tuning *tuning = &study->tunings[i];
        table_text(table, "%s", tuning->label);
        table_number(table, (double)tuning->parameter_count);
        table_number(table, (double)tune_search_games(tuning));
        table_number(table, tally_estimate(&tuning->before).score);
        table_number(table, tally_estimate(&tuning->after).score);
        add_gain_cells(table, gains[i]);
    }
}

static void add_controls(Document *document, const Tournament *controls) {
    const size_t first = document->part_count;
    bool alike = true;
    for (size_t i = 0; i < controls->head_to_head_count; i++) {
        alike &= controls->head_to_heads[i].finding.alike;
    }
    document_say(document, "The control brains are one policy, written in four methods. On %s %s",
                 controls->scenarios[0],
                 alike
                     ? "they played exactly the same games, so only the cost of the method differs."
                     : "their games were not all the same, so their costs compare only roughly.");
    add_standings(document, controls);
    prefix_names(document, first, "controls");
}

static void add_thinking(Document *document, const Sweep *sweep) {
    const size_t first = document->part_count;
    document_say(document,
                 "The same finalists, deciding only every so many seconds (ai.all.think), "
                 "against all of them at their own pace. Actions carry on in between.");
    add_sweep_scores(document, sweep);
    Plot *plot = document_plot(document, (PlotDef){.name = "cost",
                                                   .script = "lines",
                                                   .title = "What thinking less often saves",
                                                   .x_label = "seconds between decisions",
                                                   .y_label = "decision cost (ns an agent-tick)"});
    for (size_t cell = 0; cell < sweep->point_count * sweep->lineups.count; cell++) {
        const double cost = cost_of(&sweep->tallies[cell].costs).mean;
        plot_add(plot, (PlotPoint){sweep->labels[cell % sweep->lineups.count], NULL,
                                   sweep->axes[0].numbers[cell / sweep->lineups.count], cost, cost,
                                   cost});
    }
    prefix_names(document, first, "thinking");
}

static void say_ranking(Document *document, const Tournament *tournament, const char *when) {
    const Standing *best = tournament->standings, *worst = best + tournament->lineup_count - 1;
    size_t beaten = 0;
    for (const Standing *other = best + 1; other <= worst; other++) {
        Finding finding;
        beaten += tournament_finding(tournament, best->lineup, other->lineup, &finding) &&
                  is_significant(&finding) && finding.estimate.score > 0.5;
    }
    document_say(
        document,
        "%s, %s leads with a score of %.1f%% and is shown to beat %zu of the other %zu; %s "
        "is last with %.1f%%.",
        when, tournament->lineups[best->lineup], 100 * best->estimate.score, beaten,
        tournament->lineup_count - 1, tournament->lineups[worst->lineup],
        100 * worst->estimate.score);
}

static void say_control_costs(Document *document, const Tournament *controls) {
    const Standing *cheapest = controls->standings, *costliest = cheapest;
    for (size_t i = 1; i < controls->lineup_count; i++) {
        const Standing *other = &controls->standings[i];
        cheapest = other->cost.mean < cheapest->cost.mean ? other : cheapest;
        costliest = other->cost.mean > costliest->cost.mean ? other : costliest;
    }
    document_say(document,
                 "One simple policy costs from %.0f ns a decision as %s to %.0f ns as %s.",
                 cheapest->cost.mean, controls->lineups[cheapest->lineup], costliest->cost.mean,
                 controls->lineups[costliest->lineup]);
}

static void add_summary(Document *document, const Study *study) {
    const Tournament written = by_method(study, AS_WRITTEN), tuned = by_method(study, AS_TUNED);
    const Sweep *sweep = &study->thinking;
    Gain gains[MOST_LINEUPS];
    document_say(
        document,
        "One shipped brain for each of %zu methods, on %zu scenario%s, with %lld games for "
        "each matchup in each. A win scores 1 and a draw 0.5.",
        study->methods.count, written.scenario_count, written.scenario_count == 1 ? "" : "s",
        (long long)study->games);
    say_ranking(document, &written, "As written");
    say_ranking(document, &tuned, "After equal tuning");
    document_say(
        document, "On a budget of %lld games each, tuning is shown to help %zu of the %zu.",
        (long long)study->tunings->budget, correct_tunings(study, gains), study->methods.count);
    add_draft_verdict(document, &study->draft);
    say_control_costs(document, &study->comparisons[CONTROLS].tournament);
    const size_t middle = sweep->point_count / 2, cell = middle * sweep->lineups.count;
    const Cost fast = cost_of(&sweep->tallies[0].costs),
               slow = cost_of(&sweep->tallies[cell].costs);
    document_say(document,
                 "Deciding every %s s and not every %s s changes the score of %s by %s, and its "
                 "decision cost from %.0f to %.0f ns an agent-tick; its squad's 99th-percentile "
                 "tick goes from %.0f to %.0f ns.",
                 sweep->axes[0].values[middle], sweep->axes[0].values[0], sweep->labels[0],
                 gain_text(&document->arena, sweep->gains[cell]), fast.mean, slow.mean,
                 fast.tick_p99, slow.tick_p99);
}

static void add_limits(Document *document) {
    document_say(document,
                 "It ranks these brains, not the methods for all time. Each method has one brain "
                 "here, written by a language model, and any of them could express a better one. "
                 "Equal tuning evens out the choice of numbers, but not of structure, nor of which "
                 "numbers were made parameters.");
    document_say(document,
                 "It holds for this game, these scenarios and these opponents. Where no difference "
                 "is shown, a small one may remain: the intervals say how large. A larger budget "
                 "could find more in tuning and drafting.");
    document_say(document,
                 "It says nothing of how easy a method is to write, read or change. Costs are "
                 "medians of sampled clock times; they vary from run to run, and scores don't. %s",
                 describe_machine(&document->arena));
}

void add_study(Document *document, const Study *study) {
    for (size_t i = 0; i < study->methods.count; i++) {
        document_pin(document, study->methods.items[i]);
    }
    document_text(document, PART_HEADING, "What it shows");
    add_summary(document, study);
    document_text(document, PART_HEADING, "What it can't show");
    add_limits(document);
    document_text(document, PART_HEADING, "As written");
    add_round_robin(document, study, AS_WRITTEN, "written");
    document_text(document, PART_HEADING, "After equal tuning");
    add_tunings(document, study);
    add_round_robin(document, study, AS_TUNED, "tuned");
    document_text(document, PART_HEADING, "Pure cost");
    add_controls(document, &study->comparisons[CONTROLS].tournament);
    document_text(document, PART_HEADING, "The best mixed squad");
    document_say(document, "Drafted from the %zu strongest tuned brains, against all of them.",
                 study->draft.brains.count);
    const size_t first = document->part_count;
    add_draft(document, &study->draft);
    prefix_names(document, first, "draft");
    document_text(document, PART_HEADING, "Thinking less often");
    add_thinking(document, &study->thinking);
}
