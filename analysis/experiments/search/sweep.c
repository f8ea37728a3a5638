// Lays out a sweep's grid, plays each point, and tests it against the baseline.
#include "analysis/experiments/search/sweep.h"

#include "analysis/document/name_list.h"
#include "analysis/experiments/compare/display_names.h"

#include <string.h>

size_t sweep_index(const Sweep *sweep, size_t point, size_t axis) {
    for (size_t later = axis + 1; later < sweep->axis_count; later++) {
        point /= sweep->axes[later].count;
    }
    return point % sweep->axes[axis].count;
}

static const char *value_at(const Sweep *sweep, size_t point, size_t axis) {
    return sweep->axes[axis].values[sweep_index(sweep, point, axis)];
}

const char *sweep_point_text(SkArena *arena, const Sweep *sweep, size_t point, size_t skipped) {
    const char *text = "";
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        if (axis != skipped) {
            text = sk_arena_format(arena, "%s%s%s=%s", text, *text ? ", " : "",
                                   sweep->axes[axis].path, value_at(sweep, point, axis));
        }
    }
    return text;
}

// A stat becomes `,WHO.STAT=VALUE`, and the parameters `,all.with={...}`.
static const char *lineup_changes(Sweep *sweep, size_t point) {
    const char *stats = "", *parameters = "";
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        const char *path = axis_lineup_path(&sweep->axes[axis]);
        const char *value = value_at(sweep, point, axis);
        if (path && strchr(path, '.')) {
            stats = sk_arena_format(&sweep->arena, "%s,%s=%s", stats, path, value);
        } else if (path && sweep->axes[axis].numbers) {
            parameters =
                sk_arena_format(&sweep->arena, "%s,\"%s\":%.12g", parameters, path,
                                sweep->axes[axis].numbers[sweep_index(sweep, point, axis)]);
        } else if (path) {
            parameters =
                sk_arena_format(&sweep->arena, "%s,\"%s\":\"%s\"", parameters, path, value);
        }
    }
    return *parameters ? sk_arena_format(&sweep->arena, "%s,all.with={%s}", stats, parameters + 1)
                       : stats;
}

static const char *lineup_at(Sweep *sweep, size_t point, size_t lineup) {
    const char *typed = sweep->lineups.items[lineup], *changes = lineup_changes(sweep, point);
    if (!*changes) {
        return typed;
    }
    // Without a default of their own, the changes are laid over the scenario's lineup.
    return typed ? sk_arena_format(&sweep->arena, "%s%s", typed, changes) : changes + 1;
}

// The evaluator's settings, the swept ones, and as annotations what was done to the lineups.
static void give_settings(Sweep *sweep, size_t point, Trial *trial) {
    const LabEpoch *pattern = &sweep->evaluator->pattern;
    size_t first = (size_t)pattern->setting_count;
    const size_t count = first + sweep->axis_count;
    const char **settings = SK_NEW(&sweep->arena, const char *, count);
    for (size_t i = 0; i < first; i++) {
        settings[i] = pattern->settings[i];
    }
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        settings[axis_lineup_path(&sweep->axes[axis]) ? count - ++trial->annotation_count
                                                      : first++] =
            sk_arena_format(&sweep->arena, "%s=%s", sweep->axes[axis].path,
                            value_at(sweep, point, axis));
    }
    trial->settings = (Texts){settings, count};
}

static size_t players_of(const Sweep *sweep) {
    return sweep->duel ? 1 : sweep->lineups.count;
}

static int64_t samples_of(const Sweep *sweep) {
    return evaluator_samples(sweep->evaluator,
                             sweep->games * (int64_t)evaluator_instances(sweep->evaluator));
}

static void make_trials(Sweep *sweep, size_t point, Trial *trials) {
    Trial trial = {.opponent = sweep->duel ? lineup_at(sweep, point, 1) : NULL,
                   .seed = sweep->evaluator->pattern.seed,
                   .samples = samples_of(sweep)};
    give_settings(sweep, point, &trial);
    for (size_t lineup = 0; lineup < players_of(sweep); lineup++) {
        trial.lineup = lineup_at(sweep, point, lineup);
        trial.tally = &sweep->tallies[point * sweep->lineups.count + lineup];
        trials[lineup] = trial;
    }
}

static bool lay_out_grid(Sweep *sweep, SkError *error) {
    sweep->point_count = 1;
    for (size_t index = 0; index < sweep->axis_count; index++) {
        const Axis *axis = &sweep->axes[index];
        if (sk_find_row(axis->path, sweep->axes, index, sizeof *axis) >= 0) {
            return sk_reject(error, "--vary: %s is varied twice; keep one", axis->path);
        }
        sweep->point_count *= axis->count;
        sweep->baseline = sweep->baseline * axis->count + axis->baseline;
        if (sweep->point_count > MOST_POINTS) {
            return sk_reject(error, "--vary: more than %d points; use fewer values", MOST_POINTS);
        }
    }
    return true;
}

// The points that differ from the baseline on one axis cover every value once.
static bool check_values(Sweep *sweep, SkError *error) {
    Trial *trials = SK_NEW(&sweep->arena, Trial, sweep->lineups.count);
    for (size_t point = 0; point < sweep->point_count; point++) {
        size_t differences = 0;
        for (size_t axis = 0; axis < sweep->axis_count; axis++) {
            differences += sweep_index(sweep, point, axis) != sweep->axes[axis].baseline;
        }
        if (differences <= 1) {
            make_trials(sweep, point, trials);
            if (!evaluator_check(sweep->evaluator, trials, players_of(sweep), error)) {
                return false;
            }
        }
    }
    return true;
}

// Names the lineups together with their one opponent, if they have such.
static bool find_labels(Sweep *sweep, SkError *error) {
    const Evaluator *evaluator = sweep->evaluator;
    SkArena *arena = &sweep->arena;
    const size_t count = sweep->lineups.count;
    const char **typed = SK_NEW(arena, const char *, count + 1);
    sweep->labels = SK_NEW(arena, const char *, count + 1);
    sweep->squad_changes = SK_NEW(arena, SquadChanges, count + 1);
    typed[count] = evaluator->opponents.items[0];
    for (size_t lineup = 0; lineup < count; lineup++) {
        typed[lineup] = sweep->lineups.items[lineup];
        SkMatch *match = evaluator_match(evaluator, 0, typed[lineup], error);
        if (!match) {
            return false;
        }
        sweep->labels[lineup] = sk_arena_text(arena, match->labels[evaluator->side]);
        sweep->labels[count] = sk_arena_text(arena, match->labels[sk_rival(evaluator->side)]);
        sweep->squad_changes[lineup] = squad_changes_of(match->outline, evaluator->side, arena);
        sweep->squad_changes[count] =
            squad_changes_of(match->outline, sk_rival(evaluator->side), arena);
        sweep->unopposed =
            evaluator->scenarios.count == 1 && !match->scenario.squads[SK_BLUE].count;
        sk_match_destroy(match);
    }
    const bool pool = evaluator->opponents.count > 1;
    const size_t named = count + !(pool || sweep->duel || sweep->unopposed);
    disambiguate_names(sweep->labels, typed, named);
    // One lineup that is named twice still makes two curves.
    NameList taken = {0};
    for (size_t lineup = 0; lineup < count; lineup++) {
        if (name_list_find(&taken, sweep->labels[lineup]) < taken.count) {
            sweep->labels[lineup] =
                sk_arena_format(arena, "%s#%zu", sweep->labels[lineup], lineup + 1);
        }
        name_list_add(&taken, arena, sweep->labels[lineup]);
    }
    sweep->opponents_label =
        pool ? sk_arena_format(arena, "%zu opponents", evaluator->opponents.count)
             : sweep->labels[count];
    sweep->squad_changes_note =
        squad_changes_sentence(sweep->labels, sweep->squad_changes, named, arena);
    return true;
}

int64_t sweep_plan(Sweep *sweep, SkError *error) {
    if (!lay_out_grid(sweep, error)) {
        return 0;
    }
    sweep->tallies = SK_NEW(&sweep->arena, Tally, sweep->point_count * sweep->lineups.count);
    return find_labels(sweep, error) && check_values(sweep, error)
               ? (int64_t)(sweep->point_count * players_of(sweep)) * samples_of(sweep) *
                     evaluator_seats(sweep->evaluator)
               : 0;
}

static void test_differences(Sweep *sweep) {
    const size_t lineups = sweep->lineups.count, cells = sweep->point_count * lineups;
    sweep->gains = SK_NEW(&sweep->arena, Gain, cells);
    sweep->gaps = SK_NEW(&sweep->arena, Gain, cells);
    sweep->changes = SK_NEW(&sweep->arena, Gain, cells);
    const Tally *base = &sweep->tallies[sweep->baseline * lineups];
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t lineup = cell % lineups;
        const Tally *here = &sweep->tallies[cell - lineup];
        const bool moved = here != base;
        sweep->gains[cell] =
            moved && lineup < players_of(sweep) ? gain_of(&here[lineup], &base[lineup]) : NO_GAIN;
        sweep->gaps[cell] = lineup ? gain_of(&here[lineup], here) : NO_GAIN;
        sweep->changes[cell] =
            moved && lineup ? gain_change(&here[lineup], here, &base[lineup], base) : NO_GAIN;
    }
    gains_correct(sweep->gains, cells);
    gains_correct(sweep->gaps, cells);
    gains_correct(sweep->changes, cells);
}

bool sweep_play(Sweep *sweep, SkError *error) {
    const size_t players = players_of(sweep);
    Trial *trials = SK_NEW(&sweep->arena, Trial, sweep->point_count * players);
    for (size_t point = 0; point < sweep->point_count; point++) {
        make_trials(sweep, point, trials + point * players);
    }
    if (!evaluator_play(sweep->evaluator, trials, sweep->point_count * players, error)) {
        return false;
    }
    for (size_t point = 0; sweep->duel && point < sweep->point_count; point++) {
        sweep->tallies[2 * point + 1] = tally_reversed(&sweep->tallies[2 * point]);
    }
    test_differences(sweep);
    return true;
}

void sweep_free(Sweep *sweep) {
    for (size_t i = 0; sweep->tallies && i < sweep->point_count * sweep->lineups.count; i++) {
        tally_free(&sweep->tallies[i]);
    }
    sk_arena_free(&sweep->arena);
}
