// `skirmish sweep`: plays lineups over a grid of values.
#include "cli/args/expect.h"
#include "cli/experiment.h"
#include "cli/print/compare_json.h"

#include <string.h>

static const CliOption VARY = {"vary", "PATH=VALUES", "an axis: 1,2,5 or LOW:HIGH:STEP", true};
static const CliOption BASELINE = {"baseline", "PATH=VALUE",
                                   "the point to test others against (the first values)", true};
static const CliOption AI = {"ai", "LINEUP", "a lineup to score (the scenario's red)", true};

// The names that --expect can use, before those of the axes.
static const char *const EXPECTED[] = {"lineup",
                                       "baseline",
                                       "score",
                                       "ci_low",
                                       "ci_high",
                                       "gain.value",
                                       "gain.ci_low",
                                       "gain.ci_high",
                                       "gain.p",
                                       "gain.p_holm",
                                       "gap.value",
                                       "gap.ci_low",
                                       "gap.ci_high",
                                       "gap.p",
                                       "gap.p_holm",
                                       "gap_change.value",
                                       "gap_change.ci_low",
                                       "gap_change.ci_high",
                                       "gap_change.p",
                                       "gap_change.p_holm"};

#define GAIN_VALUES(gain)                                                                          \
    (gain).value, (gain).interval.low, (gain).interval.high, (gain).p, (gain).p_holm

typedef struct {
    Sweep sweep;
    CliExpectations expectations;
    bool played;
} State;

static bool compile_expectations(const CliArgs *args, State *state, SkError *error) {
    Sweep *sweep = &state->sweep;
    const char **names = SK_NEW(&sweep->arena, const char *, SK_COUNT(EXPECTED) + MOST_AXES);
    memcpy(names, EXPECTED, sizeof EXPECTED);
    size_t count = SK_COUNT(EXPECTED);
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        if (sweep->axes[axis].numbers) {
            names[count++] = sweep->axes[axis].path;
        }
    }
    return cli_expect_compile(args, names, count, &sweep->arena, &state->expectations, error);
}

// Of two lineups that play each other, the second only mirrors the first.
static bool meets_expectations(State *state) {
    Sweep *sweep = &state->sweep;
    const size_t lineups = sweep->lineups.count;
    bool met = true;
    for (size_t cell = 0; cell < sweep->point_count * lineups; cell += sweep->duel ? 2 : 1) {
        const size_t point = cell / lineups, lineup = cell % lineups;
        const ScoreEstimate estimate = tally_estimate(&sweep->tallies[cell]);
        double values[SK_COUNT(EXPECTED) + MOST_AXES] = {(double)lineup + 1,
                                                         point == sweep->baseline,
                                                         estimate.score,
                                                         estimate.interval.low,
                                                         estimate.interval.high,
                                                         GAIN_VALUES(sweep->gains[cell]),
                                                         GAIN_VALUES(sweep->gaps[cell]),
                                                         GAIN_VALUES(sweep->changes[cell])};
        for (size_t axis = 0, next = SK_COUNT(EXPECTED); axis < sweep->axis_count; axis++) {
            if (sweep->axes[axis].numbers) {
                values[next++] = sweep->axes[axis].numbers[sweep_index(sweep, point, axis)];
            }
        }
        met &= cli_expect_holds(
            &state->expectations, values,
            sk_arena_format(&sweep->arena, "%s at %s", sweep->labels[lineup],
                            sweep_point_text(&sweep->arena, sweep, point, MOST_AXES)));
    }
    return met;
}

static bool read_axes(const CliArgs *args, Sweep *sweep, SkError *error) {
    const CliList axes = cli_values(args, &VARY), baselines = cli_values(args, &BASELINE);
    if (axes.count < 1 || axes.count > MOST_AXES) {
        return sk_reject(error,
                         "sweep takes --vary 1 to %d times, as in --vary "
                         "types.tank.damage=20:50:10",
                         MOST_AXES);
    }
    bool ok = true;
    for (int i = 0; ok && i < axes.count; i++) {
        ok = axis_parse(&sweep->axes[sweep->axis_count++], axes.items[i], &sweep->arena, error);
    }
    for (int i = 0; ok && i < baselines.count; i++) {
        ok = axes_choose_baseline(sweep->axes, sweep->axis_count, baselines.items[i], error);
    }
    return ok;
}

static int64_t plan(CliExperiment *experiment, void *context, SkError *error) {
    static const char *const SCENARIOS_OWN[] = {NULL};
    const CliArgs *args = experiment->args;
    Evaluator *evaluator = &experiment->evaluator;
    State *state = context;
    Sweep *sweep = &state->sweep;
    *sweep =
        (Sweep){evaluator, cli_texts(args, &AI, (Texts){SCENARIOS_OWN, 1}), .games = args->games};
    evaluator->one_sided |= !cli_given(args, &AI);
    if (evaluator->opponents.count == 0) {
        if (sweep->lineups.count > 2) {
            sk_reject(error, "more than two lineups need a common opponent; add --against LINEUP");
            return 0;
        }
        sweep->duel = sweep->lineups.count == 2;
        evaluator->opponents = (Texts){sweep->lineups.items + sweep->duel, 1};
    }
    return read_axes(args, sweep, error) && compile_expectations(args, state, error)
               ? sweep_plan(sweep, error)
               : 0;
}

static bool play(CliExperiment *experiment, void *context, SkError *error) {
    State *state = context;
    state->played = sweep_play(&state->sweep, error);
    if (state->played) {
        add_sweep(&experiment->document, &state->sweep);
    }
    return state->played;
}

static void write_json(const CliExperiment *experiment, const void *state, cJSON *object) {
    (void)experiment;
    const Sweep *sweep = &((const State *)state)->sweep;
    cJSON *lineups = cJSON_AddArrayToObject(object, "lineups");
    for (size_t i = 0; i < sweep->lineups.count; i++) {
        json_append_lineup(lineups, sweep->labels[i], sweep->lineups.items[i],
                           sweep->squad_changes[i]);
    }
    cJSON *points = cJSON_AddArrayToObject(object, "points");
    for (size_t cell = 0; cell < sweep->point_count * sweep->lineups.count; cell++) {
        const size_t point = cell / sweep->lineups.count;
        cJSON *row = json_append_object(points), *values = cJSON_AddObjectToObject(row, "values");
        for (const Axis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count; axis++) {
            const size_t index = sweep_index(sweep, point, (size_t)(axis - sweep->axes));
            cJSON_AddItemToObject(values, axis->path,
                                  axis->numbers ? cJSON_CreateNumber(axis->numbers[index])
                                                : cJSON_CreateString(axis->values[index]));
        }
        cJSON_AddBoolToObject(row, "baseline", point == sweep->baseline);
        cJSON_AddStringToObject(row, "lineup", sweep->labels[cell % sweep->lineups.count]);
        cli_json_score(row, &sweep->tallies[cell]);
        cli_json_gain(row, "gain", sweep->gains[cell]);
        cli_json_gain(row, "gap", sweep->gaps[cell]);
        cli_json_gain(row, "gap_change", sweep->changes[cell]);
    }
}

static CliStatus run(const CliArgs *args, SkError *error) {
    static const CliExperimentKind KIND = {"sweep", plan, play, write_json,
                                           .part_names = "points|gaps|@(curve|heat)-+([0-9])"};
    State state = {0};
    CliStatus status = cli_run_experiment(args, &KIND, &state, error);
    if (status == CLI_DONE && state.played && !meets_expectations(&state)) {
        status = CLI_UNEXPECTED;
    }
    sweep_free(&state.sweep);
    return status;
}

const CliCommand CLI_SWEEP_COMMAND = {
    .name = "sweep",
    .operands = "SCENARIO...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "vary values, and see how scores and the gaps between lineups change",
    .details =
        "PATH is a path of --set; or ai.WHO.STAT or ai.PARAMETER, which change each --ai.\n"
        "Without --against, one --ai plays itself as written, and two play each other.\n"
        "--games is for each point, lineup, scenario and opponent. Plots go to\n"
        "results/sweep. docs/guides/experiments.md has examples.\n"
        "--expect must hold of every point and lineup. It can use score, ci_low, ci_high, each\n"
        "numeric PATH, baseline (1 there), lineup (1 for the first); and gain, gap and "
        "gap_change,\n"
        "each with .value, .ci_low, .ci_high, .p or .p_holm.",
    .options = (const CliOption *const[]){&VARY, &BASELINE, &AI, &CLI_AGAINST, &CLI_SIDE,
                                          &CLI_EXPECT, CLI_EXPERIMENT_OPTIONS, &CLI_SHARD, NULL},
    .run = run,
};
