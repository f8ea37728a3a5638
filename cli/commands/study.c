// `skirmish study`: compares every shipped method on a suite.
#include "analysis/report/study_report.h"
#include "cli/experiment.h"
#include "cli/print/compare_json.h"

enum {
    LEAST_GAMES = 4,
    DEFAULT_GAMES = 24
};

static int64_t plan(CliExperiment *experiment, void *state, SkError *error) {
    const CliArgs *args = experiment->args;
    Study *study = state;
    *study =
        (Study){&experiment->evaluator, cli_given(args, &CLI_GAMES) ? args->games : DEFAULT_GAMES,
                .folder = experiment->files.folder, .saving = experiment->saving};
    if (study->games < LEAST_GAMES || study->games % 2) {
        sk_reject(error, "--games: games come in pairs; use an even number from %d", LEAST_GAMES);
        return 0;
    }
    return study_plan(study, error);
}

static bool play(CliExperiment *experiment, void *study, SkError *error) {
    const bool played = study_play(study, error);
    if (played) {
        add_study(&experiment->document, study);
    }
    return played;
}

static void write_json(const CliExperiment *experiment, const void *state, cJSON *object) {
    static const char *const KEYS[STUDY_ROUND_ROBINS] = {"written", "tuned", "controls"};
    (void)experiment;
    const Study *study = state;
    for (StudyRoundRobin which = 0; which < STUDY_ROUND_ROBINS; which++) {
        cJSON_AddItemToObject(object, KEYS[which], comparison_json(&study->comparisons[which]));
    }
}

static CliStatus run(const CliArgs *args, SkError *error) {
    static const CliExperimentKind KIND = {
        "study", true,       plan,
        play,    write_json, .part_names = "tuning|@(written|tuned|controls|draft|thinking)-*"};
    Study study = {0};
    const CliStatus status = cli_run_experiment(args, &KIND, &study, error);
    study_free(&study);
    return status;
}

const CliCommand CLI_STUDY_COMMAND = {
    .name = "study",
    .operands = "SCENARIO...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "compare, tune, draft and slow down every shipped method, and write it up",
    .details = "--games (24) is for each matchup and scenario; the budgets of tuning and drafting\n"
               "grow with it. The write-up, the tuned brains and the lineup go to results/study.",
    .options = (const CliOption *const[]){CLI_EXPERIMENT_OPTIONS, NULL},
    .run = run,
};
