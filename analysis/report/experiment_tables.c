// The tables, plots and verdicts of `tune` and `draft`, and the cells that `sweep` shares.
#include "analysis/report/experiment_tables.h"

#include <stdlib.h>

void add_score_cells(Table *table, const Tally *tally) {
    const ScoreEstimate estimate = tally_estimate(tally);
    table_number(table, estimate.score);
    if (tally->varies) {
        table_interval(table, estimate.interval.low, estimate.interval.high);
    } else {
        table_text(table, "deterministic");
    }
}

void add_gain_cells(Table *table, Gain gain) {
    table_number(table, 100 * gain.value);
    table_interval(table, 100 * gain.interval.low, 100 * gain.interval.high);
    table_number(table, gain.p_holm);
}

const char *gain_text(SkArena *arena, Gain gain) {
    return isnan(gain.interval.low)
               ? sk_arena_format(arena, "%+.1f points (chance played no part)", 100 * gain.value)
               : sk_arena_format(arena, "%+.1f points (95%% interval %+.1f to %+.1f)",
                                 100 * gain.value, 100 * gain.interval.low,
                                 100 * gain.interval.high);
}

PlotPoint score_point(const char *series, const char *category, double x, const Tally *tally) {
    const ScoreEstimate estimate = tally_estimate(tally);
    return (PlotPoint){series,
                       category,
                       x,
                       100 * estimate.score,
                       100 * fmin(estimate.score, estimate.interval.low),
                       100 * fmax(estimate.score, estimate.interval.high)};
}

static void add_search_plot(Document *document, const Tuning *tuning) {
    Plot *plot = document_plot(document, (PlotDef){.name = "search",
                                                   .script = "lines",
                                                   .title = "Where the search went",
                                                   .note = "A parameter that never settles matters "
                                                           "little, or needs a larger budget.",
                                                   .x_label = "generation",
                                                   .y_label = "value (% of its range)"});
    for (size_t i = 0; i < (tuning->generations + 1) * tuning->parameter_count; i++) {
        const size_t generation = i / tuning->parameter_count;
        const double share = 100 * tuning->centres[i];
        plot_add(plot, (PlotPoint){tuning->parameters[i % tuning->parameter_count].name, NULL,
                                   (double)generation, share, share, share});
    }
}

static void add_parameter_cells(Table *table, const SkParameter *parameter, double tuned) {
    SkArena arena = {0};
    if (parameter->type == SK_CHOICE_PARAMETER) {
        table_text(table, "%d choices", (int)parameter->high + 1);
    } else if (parameter->type == SK_SWITCH_PARAMETER) {
        table_text(table, "false or true");
    } else {
        table_text(table, "%g to %g", (double)parameter->low, (double)parameter->high);
    }
    if (parameter->type == SK_NUMBER_PARAMETER) {
        table_text(table, "%g", (double)parameter->value);
    } else {
        table_text(table, "%s", sk_parameter_text(parameter, (double)parameter->value, &arena));
    }
    table_text(table, "%s", sk_parameter_text(parameter, tuned, &arena));
    sk_arena_free(&arena);
}

void add_tuning(Document *document, const Tuning *tuning) {
    static const Column VALUES[] = {
        {.title = "parameter"}, {.title = "range"}, {.title = "as written"}, {.title = "tuned"}};
    static const Column SCORES[] = {{.title = "brain"}, SCORE_COLUMNS};
    Table *table = document_table(document, "parameters", "Parameters", VALUES, SK_COUNT(VALUES));
    for (size_t i = 0; i < tuning->parameter_count; i++) {
        const SkParameter *parameter = &tuning->parameters[i];
        table_text(table, "%s", parameter->name);
        add_parameter_cells(table, parameter, tuning->tuned[i]);
    }
    table = document_table(document, "scores", "On seeds that the search never saw", SCORES,
                           SK_COUNT(SCORES));
    table_text(table, "%s, as written", tuning->label);
    add_score_cells(table, &tuning->before);
    table_text(table, "%s, tuned", tuning->label);
    add_score_cells(table, &tuning->after);
    add_search_plot(document, tuning);
    const Gain gain = tuning->gain;
    document_say(document, "%s: %s.",
                 isnan(gain.p)                ? "Tuning changed the score"
                 : !gain_is_significant(gain) ? "No gain from tuning is shown"
                 : gain.value > 0             ? "The tuned brain is stronger"
                                              : "The tuned brain is weaker, so keep the original",
                 gain_text(&document->arena, gain));
}

static void add_lineup(Table *table, const Draft *draft, size_t index) {
    add_score_cells(table, &draft->lineups[index].tally);
    add_gain_cells(table, draft->gains[index]);
}

static void add_squads(Document *document, const Draft *draft) {
    static const Column COLUMNS[] = {{.title = "squad"}, SCORE_COLUMNS, GAIN_COLUMNS("gain")};
    Table *table = document_table(document, "squads", "Squads, on seeds that the race never saw",
                                  COLUMNS, SK_COUNT(COLUMNS));
    table->note = "A gain is over the drafted squad, in points of score. p has Holm's correction.";
    table_text(table, "drafted");
    add_lineup(table, draft, 0);
    if (draft->conditions.count) {
        table_text(table, "drafted, with a switch");
        add_lineup(table, draft, draft->lineup_count - 1);
    }
    for (size_t brain = 0; brain < draft->brains.count; brain++) {
        table_text(table, "all %s", draft->labels[brain]);
        add_lineup(table, draft, draft_pure_lineup(brain));
    }
}

static void add_roles(Document *document, const Draft *draft) {
    static const Column COLUMNS[] = {
        {.title = "role"}, {.title = "drafted"}, {.title = "instead"}, GAIN_COLUMNS("gain")};
    Table *table = document_table(document, "roles", "The drafted squad with one role changed",
                                  COLUMNS, SK_COUNT(COLUMNS));
    Plot *plot = document_plot(document,
                               (PlotDef){.name = "role-gains",
                                         .script = "dots",
                                         .title = "What each role gains from another brain",
                                         .note = "With 95% intervals. The drafted brain is at 0.",
                                         .x_label = "gain over the drafted squad (points of score)",
                                         .y_label = "role",
                                         .marked = true});
    for (size_t role = 0; role < draft->roles.count; role++) {
        for (size_t brain = 0; brain < draft->brains.count; brain++) {
            document_pin(document, draft->labels[brain]);
            const size_t index = draft_swap_lineup(draft, role, brain);
            const Gain gain = index ? draft->gains[index] : (Gain){0};
            plot_add(plot, (PlotPoint){draft->labels[brain], draft->roles.items[role], 0,
                                       100 * gain.value, 100 * fmin(gain.value, gain.interval.low),
                                       100 * fmax(gain.value, gain.interval.high)});
            if (index) {
                table_text(table, "%s", draft->roles.items[role]);
                table_text(table, "%s", draft->labels[draft->picks[role]]);
                table_text(table, "%s", draft->labels[brain]);
                add_gain_cells(table, gain);
            }
        }
    }
}

static void add_mixing_verdict(Document *document, const Draft *draft) {
    SkArena *arena = &document->arena;
    const char *squad = "";
    bool mixed = false;
    for (size_t role = 0; role < draft->roles.count; role++) {
        squad = sk_arena_format(arena, "%s,%s=%s", squad, draft->roles.items[role],
                                draft->labels[draft->picks[role]]);
        mixed |= draft->picks[role] != draft->picks[0];
    }
    size_t best = 0;
    bool beats_all = true;
    for (size_t brain = 0; brain < draft->brains.count; brain++) {
        const Gain gain = draft->gains[draft_pure_lineup(brain)];
        best = gain.value > draft->gains[draft_pure_lineup(best)].value ? brain : best;
        beats_all &= gain_is_significant(gain) && gain.value < 0;
    }
    const Gain lead =
        gain_of(&draft->lineups[0].tally, &draft->lineups[draft_pure_lineup(best)].tally);
    document_say(document, "The draft chose %s.", squad + 1);
    if (mixed) {
        document_say(document, "%s: over the best of them, %s, it gains %s.",
                     beats_all ? "It is stronger than every squad of one brain"
                               : "It is not shown to beat every squad of one brain",
                     draft->labels[best], gain_text(arena, lead));
    }
}

static void add_draft_verdict(Document *document, const Draft *draft) {
    add_mixing_verdict(document, draft);
    const DraftSwitch change = draft->best_switch;
    if (draft->conditions.count && draft_switch_is_idle(draft)) {
        document_say(document, "No gain from switching in mid-game is shown: the race of switches "
                               "was won by one that leaves every brain as it is.");
    } else if (draft->conditions.count) {
        document_say(document, "%s: the best switch found, %s to %s if %s, gains %s.",
                     draft_switch_helps(draft) ? "Switching in mid-game helps"
                                               : "No gain from switching in mid-game is shown",
                     draft_who(draft, change), draft->labels[change.to],
                     draft->conditions.items[change.condition],
                     gain_text(&document->arena, draft->gains[draft->lineup_count - 1]));
    }
}

void add_draft(Document *document, const Draft *draft) {
    add_roles(document, draft);
    add_squads(document, draft);
    add_draft_verdict(document, draft);
}
