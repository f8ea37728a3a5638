// `skirmish draft`: searches for the best brain for each role.
#include "cli/experiment.h"
#include "cli/print/compare_json.h"

enum {
    DEFAULT_BUDGET = 80000,
    DEFAULT_GAMES = 2000
};

static const CliOption AI = {"ai", "BRAIN", "a candidate (bt, fsm, decision_tree and utility)",
                             true};
static const CliOption ROLE = {"role", "WHO", "a type or agent to choose for (every type)", true};
static const CliOption SWITCH = {"switch", "CONDITION", "when a switch of brains may happen", true};
static const CliOption NO_SWITCH = {"no-switch", NULL, "don't try switching in mid-game", false};

typedef struct {
    Draft draft;
    const char *path;
} State;

static int64_t plan(CliExperiment *experiment, void *context, SkError *error) {
    const CliArgs *args = experiment->args;
    State *state = context;
    Draft *draft = &state->draft;
    *draft =
        (Draft){&experiment->evaluator,
                cli_texts(args, &AI, cli_usual_brains()),
                cli_texts(args, &ROLE, (Texts){0}),
                cli_given(args, &NO_SWITCH) ? (Texts){0}
                                            : cli_texts(args, &SWITCH, draft_usual_conditions()),
                DEFAULT_BUDGET,
                .games = cli_given(args, &CLI_GAMES) ? args->games : DEFAULT_GAMES};
    experiment->evaluator.opponents = cli_texts(args, &CLI_AGAINST, draft->brains);
    if (cli_given(args, &NO_SWITCH) && cli_given(args, &SWITCH)) {
        sk_reject(error, "--switch and --no-switch disagree; keep one");
        return 0;
    }
    const int64_t games = cli_integer(args, &CLI_BUDGET, 1, LAB_MAX_GAMES, &draft->budget, error)
                              ? draft_plan(draft, error)
                              : 0;
    state->path = games ? cli_save_path(experiment, "drafted", error) : NULL;
    return state->path ? games : 0;
}

static bool play(CliExperiment *experiment, void *context, SkError *error) {
    State *state = context;
    if (!draft_play(&state->draft, error)) {
        return false;
    }
    add_draft(&experiment->document, &state->draft);
    document_say(&experiment->document, "The lineup is %s.", state->path);
    return draft_save(&state->draft, experiment->saving, state->path, error);
}

static cJSON *add_lineup(cJSON *object, const Draft *draft, size_t index) {
    cli_json_score(object, &draft->lineups[index].tally);
    cli_json_gain(object, "gain", draft->gains[index]);
    return object;
}

static void write_json(const CliExperiment *experiment, const void *context, cJSON *object) {
    (void)experiment;
    const State *state = context;
    const Draft *draft = &state->draft;
    cJSON *winner = cJSON_AddObjectToObject(object, "winner");
    cli_json_score(object, &draft->lineups[0].tally);
    cJSON *pure = cJSON_AddArrayToObject(object, "pure");
    for (size_t brain = 0; brain < draft->brains.count; brain++) {
        cJSON_AddStringToObject(
            add_lineup(json_append_object(pure), draft, draft_pure_lineup(brain)), "brain",
            draft->labels[brain]);
    }
    cJSON *swaps = cJSON_AddArrayToObject(object, "swaps");
    for (size_t role = 0; role < draft->roles.count; role++) {
        cJSON_AddStringToObject(winner, draft->roles.items[role],
                                draft->labels[draft->picks[role]]);
        for (size_t brain = 0; brain < draft->brains.count; brain++) {
            const size_t index = draft_swap_lineup(draft, role, brain);
            if (index) {
                cJSON *swap = add_lineup(json_append_object(swaps), draft, index);
                cJSON_AddStringToObject(swap, "role", draft->roles.items[role]);
                cJSON_AddStringToObject(swap, "brain", draft->labels[brain]);
            }
        }
    }
    if (draft->conditions.count) {
        const DraftSwitch change = draft->best_switch;
        cJSON *own =
            add_lineup(cJSON_AddObjectToObject(object, "switch"), draft, draft->lineup_count - 1);
        cJSON_AddStringToObject(own, "who", draft_who(draft, change));
        cJSON_AddStringToObject(own, "if", draft->conditions.items[change.condition]);
        cJSON_AddStringToObject(own, "to", draft->labels[change.to]);
        cJSON_AddBoolToObject(own, "helps", draft_switch_helps(draft));
    }
    cJSON_AddStringToObject(object, "file", state->path);
}

static CliStatus run(const CliArgs *args, SkError *error) {
    static const CliExperimentKind KIND = {"draft", plan, play, write_json,
                                           .part_names = "squads|roles|role-gains"};
    State state = {0};
    const CliStatus status = cli_run_experiment(args, &KIND, &state, error);
    draft_free(&state.draft);
    return status;
}

const CliCommand CLI_DRAFT_COMMAND = {
    .name = "draft",
    .operands = "SCENARIO...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "find the best brain for each role, and whether switching in mid-game helps",
    .details =
        "The opponents are the candidates themselves unless --against names others. After\n"
        "the race (--budget 80000), the winner and each squad that it is tested against play\n"
        "--games (2000) on other seeds. It is saved as results/draft/drafted.json.",
    .options = (const CliOption *const[]){&AI, &ROLE, &SWITCH, &NO_SWITCH, &CLI_AGAINST, &CLI_SIDE,
                                          &CLI_BUDGET, &CLI_SAVE, CLI_EXPERIMENT_OPTIONS, NULL},
    .run = run,
};
