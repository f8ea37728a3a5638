// `skirmish tune`: searches a brain's parameters.
#include "analysis/experiments/compare/display_names.h"
#include "cli/experiment.h"
#include "cli/print/text.h"

#include <stdlib.h>

enum {
    DEFAULT_BUDGET = 20000,
    DEFAULT_GAMES = 4000
};

static const CliOption AI = {"ai", "BRAIN", "the brain to tune", false};
static const CliOption PARAM = {"param", "NAME", "a parameter to tune (all that have a range)",
                                true};

typedef struct {
    Tuning tuning;
    const char *path;
} State;

static int64_t plan(CliExperiment *experiment, void *context, SkError *error) {
    const CliArgs *args = experiment->args;
    State *state = context;
    Tuning *tuning = &state->tuning;
    *tuning = (Tuning){&experiment->evaluator, cli_value(args, &AI, NULL),
                       cli_texts(args, &PARAM, (Texts){0}), DEFAULT_BUDGET,
                       .games = cli_given(args, &CLI_GAMES) ? args->games : DEFAULT_GAMES};
    experiment->evaluator.opponents = cli_texts(args, &CLI_AGAINST, cli_usual_brains());
    if (!tuning->brain) {
        sk_reject(error, "tune needs the brain to tune, as in --ai bt");
        return 0;
    }
    const int64_t games = cli_integer(args, &CLI_BUDGET, 1, LAB_MAX_GAMES, &tuning->budget, error)
                              ? tune_plan(tuning, error)
                              : 0;
    state->path =
        games ? cli_save_path(experiment,
                              sk_arena_format(&tuning->arena, "%s-tuned", tuning->label), error)
              : NULL;
    return state->path ? games : 0;
}

static bool play(CliExperiment *experiment, void *context, SkError *error) {
    State *state = context;
    Tuning *tuning = &state->tuning;
    if (!tune_play(tuning, error)) {
        return false;
    }
    add_tuning(&experiment->document, tuning);
    const Texts opponents = experiment->evaluator.opponents;
    document_say(&experiment->document, "The brain was %s, and it played against %s.",
                 tuning->brain, list_in_words(&tuning->arena, opponents.items, opponents.count));
    document_say(&experiment->document,
                 "The search took %s games in %zu generations of %zu. The tuned brain is %s.",
                 cli_count(tune_search_games(tuning)).text, tuning->generations, tuning->population,
                 state->path);
    return save_json(tuning->document, experiment->saving, state->path, error);
}

static void write_json(const CliExperiment *experiment, const void *context, cJSON *object) {
    const State *state = context;
    const Tuning *tuning = &state->tuning;
    const Texts opponents = experiment->evaluator.opponents;
    cJSON_AddStringToObject(object, "brain", tuning->brain);
    cJSON_AddItemToObject(object, "against",
                          cJSON_CreateStringArray(opponents.items, (int)opponents.count));
    cJSON_AddNumberToObject(object, "search_games", (double)tune_search_games(tuning));
    cJSON *values = cJSON_AddObjectToObject(object, "params");
    for (size_t i = 0; i < tuning->parameter_count; i++) {
        const SkParameter *parameter = &tuning->parameters[i];
        cJSON_AddItemToObject(values, parameter->name,
                              sk_parameter_json(parameter, tuning->tuned[i]));
    }
    cli_json_score(cJSON_AddObjectToObject(object, "before"), &tuning->before);
    cli_json_score(cJSON_AddObjectToObject(object, "after"), &tuning->after);
    cli_json_gain(object, "gain", tuning->gain);
    cJSON_AddStringToObject(object, "file", state->path);
}

static CliStatus run(const CliArgs *args, SkError *error) {
    static const CliExperimentKind KIND = {"tuning", plan, play, write_json,
                                           .part_names = "search|parameters|scores"};
    State state = {0};
    const CliStatus status = cli_run_experiment(args, &KIND, &state, error);
    tune_free(&state.tuning);
    return status;
}

const CliCommand CLI_TUNE_COMMAND = {
    .name = "tune",
    .operands = "SCENARIO...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "optimise a brain's parameters on a budget of games, and write the tuned brain",
    .details =
        "The opponents are bt, fsm, decision_tree and utility unless --against names others.\n"
        "After the search (--budget 20000), the brain plays --games (4000) more as written\n"
        "and as tuned, on other seeds. It is saved as results/tune/NAME-tuned.json.",
    .options = (const CliOption *const[]){&AI, &PARAM, &CLI_AGAINST, &CLI_SIDE, &CLI_BUDGET,
                                          &CLI_SAVE, CLI_EXPERIMENT_OPTIONS, NULL},
    .run = run,
};
