// The tables, plots and verdict of `sweep`.
#include "analysis/report/cost_columns.h"
#include "analysis/report/experiment_tables.h"

#include <string.h>

enum {
    MOST_CURVES = 8,
    MOST_COLUMNS_BESIDE_AXES = 8
};

static Table *point_table(Document *document, const Sweep *sweep, const char *name,
                          const char *title, const Column *others, size_t count) {
    Column columns[MOST_AXES + MOST_COLUMNS_BESIDE_AXES];
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        columns[axis] = (Column){.title = sweep->axes[axis].path};
    }
    memcpy(columns + sweep->axis_count, others, count * sizeof *others);
    return document_table(document, name, title, columns, sweep->axis_count + count);
}

static void add_point_cells(Table *table, const Sweep *sweep, size_t point, size_t lineup) {
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        table_text(table, "%s", sweep->axes[axis].values[sweep_index(sweep, point, axis)]);
    }
    table_text(table, "%s", sweep->labels[lineup]);
}

static size_t shown_lineups(const Sweep *sweep) {
    return sweep->duel ? 1 : sweep->lineups.count;
}

static const char *score_title(SkArena *arena, const Sweep *sweep) {
    const Evaluator *evaluator = sweep->evaluator;
    if (sweep->unopposed) {
        return "Score";
    }
    return sk_arena_format(arena, "Score%s%s against %s", evaluator->one_sided ? " as " : "",
                           evaluator->one_sided ? sk_squad_name(evaluator->side) : "",
                           sweep->duel ? sweep->labels[1] : sweep->opponents_label);
}

static void add_points(Document *document, const Sweep *sweep) {
    static const Column COLUMNS[] = {
        {.title = "lineup"}, SCORE_COLUMNS, GAIN_COLUMNS("gain"), COST_COLUMNS};
    Table *table = point_table(document, sweep, "points", score_title(&document->arena, sweep),
                               COLUMNS, SK_COUNT(COLUMNS));
    table->note =
        "A gain is over the baseline, in points of score. p has Holm's correction. " COST_NOTE;
    for (size_t lineup = 0; lineup < shown_lineups(sweep); lineup++) {
        for (size_t point = 0; point < sweep->point_count; point++) {
            const size_t cell = point * sweep->lineups.count + lineup;
            add_point_cells(table, sweep, point, lineup);
            add_score_cells(table, &sweep->tallies[cell]);
            add_gain_cells(table, sweep->gains[cell]);
            add_cost_cells(table, cost_of(&sweep->tallies[cell].costs));
        }
    }
}

static void add_gaps(Document *document, const Sweep *sweep) {
    static const Column COLUMNS[] = {
        {.title = "lineup"}, GAIN_COLUMNS("gap"), GAIN_COLUMNS("change")};
    Table *table = point_table(document, sweep, "gaps",
                               sk_arena_format(&document->arena, "Lead over %s", sweep->labels[0]),
                               COLUMNS, SK_COUNT(COLUMNS));
    table->note = "The change is the gap here less the gap at the baseline.";
    for (size_t lineup = 1; lineup < sweep->lineups.count; lineup++) {
        for (size_t point = 0; point < sweep->point_count; point++) {
            add_point_cells(table, sweep, point, lineup);
            add_gain_cells(table, sweep->gaps[point * sweep->lineups.count + lineup]);
            add_gain_cells(table, sweep->changes[point * sweep->lineups.count + lineup]);
        }
    }
}

// Whether the point has the baseline's value on all axes but these two.
static bool is_in_plane(const Sweep *sweep, size_t point, size_t one, size_t other) {
    bool inside = true;
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        inside &= axis == one || axis == other ||
                  sweep_index(sweep, point, axis) == sweep->axes[axis].baseline;
    }
    return inside;
}

// A curve for each setting of the other axes while those are few, else for their baseline alone.
static void add_curves(Document *document, const Sweep *sweep, size_t along) {
    SkArena *arena = &document->arena;
    const Axis *axis = &sweep->axes[along];
    const size_t lineups = shown_lineups(sweep);
    const bool all = sweep->point_count / axis->count * lineups <= MOST_CURVES;
    bool ascending = axis->numbers && axis->count > 1;
    for (size_t i = 1; ascending && i < axis->count; i++) {
        ascending = axis->numbers[i - 1] < axis->numbers[i];
    }
    for (size_t lineup = 0; lineup < lineups; lineup++) {
        document_pin(document, sweep->labels[lineup]);
    }
    const char *const score = "score (%)";
    Plot *plot =
        document_plot(document, (PlotDef){.name = sk_arena_format(arena, "curve-%zu", along + 1),
                                          .script = ascending ? "lines" : "dots",
                                          .title = score_title(arena, sweep),
                                          .note = "With 95% intervals.",
                                          .x_label = ascending ? axis->path : score,
                                          .y_label = ascending ? score : axis->path,
                                          .marked = true,
                                          .mark = 50});
    for (size_t cell = 0; cell < sweep->point_count * lineups; cell++) {
        const size_t point = cell / lineups, lineup = cell % lineups;
        if (all || is_in_plane(sweep, point, along, along)) {
            const size_t index = sweep_index(sweep, point, along);
            const char *others = sweep_point_text(arena, sweep, point, along);
            plot_add(plot, score_point(sk_arena_format(arena, "%s%s%s", sweep->labels[lineup],
                                                       *others ? ", " : "", others),
                                       ascending ? NULL : axis->values[index],
                                       ascending ? axis->numbers[index] : 0,
                                       &sweep->tallies[point * sweep->lineups.count + lineup]));
        }
    }
}

static void add_heat_map(Document *document, const Sweep *sweep, size_t lineup) {
    SkArena *arena = &document->arena;
    const Axis *axes = sweep->axes;
    Plot *plot = document_plot(
        document,
        (PlotDef){.name = sk_arena_format(arena, "heat-%zu", lineup + 1),
                  .script = "grid",
                  .title = sk_arena_format(arena, "%s: %s", sweep->labels[lineup],
                                           score_title(arena, sweep)),
                  .note = sweep->axis_count > 2 ? "Other values are the baseline's." : NULL,
                  .x_label = axes[0].path,
                  .y_label = axes[1].path});
    for (size_t point = 0; point < sweep->point_count; point++) {
        if (is_in_plane(sweep, point, 0, 1)) {
            plot_add(plot, score_point(axes[1].values[sweep_index(sweep, point, 1)],
                                       axes[0].values[sweep_index(sweep, point, 0)], 0,
                                       &sweep->tallies[point * sweep->lineups.count + lineup]));
        }
    }
}

// Returns how many are shown, and finds the largest of those.
static size_t count_significant(const Sweep *sweep, const Gain *gains, size_t lineup,
                                size_t *largest) {
    const size_t stride = sweep->lineups.count;
    size_t shown = 0;
    for (size_t point = 0; point < sweep->point_count; point++) {
        const Gain gain = gains[point * stride + lineup];
        if (gain_is_significant(gain) &&
            (shown++ == 0 || fabs(gain.value) > fabs(gains[*largest * stride + lineup].value))) {
            *largest = point;
        }
    }
    return shown;
}

static void say_what_differs(Document *document, const Sweep *sweep, const Gain *gains,
                             size_t lineup, const char *subject) {
    size_t largest = 0;
    const size_t shown = count_significant(sweep, gains, lineup, &largest);
    if (shown == 0) {
        document_say(document, "%s is not shown to change along the sweep.", subject);
        return;
    }
    document_say(document, "%s changes at %zu of %zu other points; most at %s: %s.", subject, shown,
                 sweep->point_count - 1,
                 sweep_point_text(&document->arena, sweep, largest, MOST_AXES),
                 gain_text(&document->arena, gains[largest * sweep->lineups.count + lineup]));
}

static void add_sweep_scores(Document *document, const Sweep *sweep) {
    SkArena *arena = &document->arena;
    add_points(document, sweep);
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        add_curves(document, sweep, axis);
    }
    for (size_t lineup = 0; sweep->axis_count > 1 && lineup < shown_lineups(sweep); lineup++) {
        add_heat_map(document, sweep, lineup);
    }
    document_say(document, "The baseline is %s.",
                 sweep_point_text(arena, sweep, sweep->baseline, MOST_AXES));
    for (size_t lineup = 0; lineup < shown_lineups(sweep); lineup++) {
        say_what_differs(document, sweep, sweep->gains, lineup,
                         sk_arena_format(arena, "The score of %s", sweep->labels[lineup]));
    }
}

void add_sweep(Document *document, const Sweep *sweep) {
    SkArena *arena = &document->arena;
    add_sweep_scores(document, sweep);
    if (sweep->lineups.count > 1) {
        add_gaps(document, sweep);
    }
    for (size_t lineup = 1; lineup < sweep->lineups.count; lineup++) {
        say_what_differs(document, sweep, sweep->changes, lineup,
                         sk_arena_format(arena, "The lead of %s over %s", sweep->labels[lineup],
                                         sweep->labels[0]));
    }
    if (sweep->squad_changes_note) {
        document_text(document, PART_PARAGRAPH, sweep->squad_changes_note);
    }
}
