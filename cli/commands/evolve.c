// `skirmish evolve`: designs a brain's structure and numbers by search.
#include "ai/brain/compile/data_files.h"
#include "analysis/experiments/compare/display_names.h"
#include "analysis/report/design_tables.h"
#include "cli/experiment.h"
#include "cli/print/text.h"
#include "sim/base/file_paths.h"
#include "web/server/replay.h"

#include <inttypes.h>

enum {
    DEFAULT_BUDGET = 40000,
    DEFAULT_GAMES = 2000,
    // The check has this many times the games of each checkpoint, and of each part.
    CURVE_DIVISOR = 16,
    PART_DIVISOR = 8
};

static const CliOption METHOD = {"method", "METHOD",
                                 "bt, fsm, decision_tree, utility, rules or neural", false};
static const CliOption FROM = {"from", "BRAIN", "start from this brain, not from nothing", false};
static const CliOption MAX_NODES = {"max-nodes", "N", "the largest brain (24, or more for a suite)",
                                    false};
static const CliOption VOCABULARY = {"vocabulary", "FILE",
                                     "narrow or extend the conditions and actions", false};

typedef struct {
    Design design;
    const char *path;
    const char *weights_path; // NULL unless the brain has weights, and they go beside it
} State;

static bool read_options(const CliArgs *args, DesignDef *def, SkError *error) {
    int method = -1;
    int64_t max_nodes = 0;
    if (!cli_choice(args, &METHOD, DESIGN_METHODS, DESIGN_METHOD_COUNT, sizeof *DESIGN_METHODS,
                    &method, error) ||
        !cli_integer(args, &CLI_BUDGET, LEAST_DESIGN_BUDGET, LAB_MAX_GAMES, &def->budget, error) ||
        !cli_integer(args, &MAX_NODES, 3, MOST_DESIGN_NODES, &max_nodes, error)) {
        return false;
    }
    def->max_nodes = (int)max_nodes;
    def->method = method < 0 ? NULL : &DESIGN_METHODS[method];
    if (def->method && !def->method->grammar && (max_nodes || def->vocabulary)) {
        return sk_reject(
            error,
            "--%s means nothing to a network; to change its layers or spaces, give it as --from",
            max_nodes ? MAX_NODES.name : VOCABULARY.name);
    }
    return def->method || sk_reject(error, "evolve needs a method, as in --method bt");
}

// Under any other name, such as /dev/stdout, the brain keeps its weights inside.
static bool plan_weights(CliExperiment *experiment, State *state, SkError *error) {
    const char *extension = strrchr(state->path, '.');
    if (state->design.def.method->grammar || !extension || strcmp(extension, ".json") != 0) {
        return true;
    }
    state->weights_path = sk_arena_format(&experiment->document.arena, "%.*s.safetensors",
                                          (int)(extension - state->path), state->path);
    return can_save_json(experiment->saving, state->weights_path, error);
}

// The page comes with this file, which a user may have edited, or given as --vocabulary.
static bool check_vocabulary_file(CliExperiment *experiment, const DesignDef *def, SkError *error) {
    LabOutput output = experiment->files.output;
    output.makes_folder = true;
    const char *path = sk_arena_format(&experiment->document.arena, "%s/" DESIGN_VOCABULARY_FILE,
                                       experiment->files.folder);
    return !def->method->grammar || lab_check_output(output, path, error);
}

static int64_t plan(CliExperiment *experiment, void *context, SkError *error) {
    static const char *const RESERVES[] = {"rules", "fuzzy", "goap", "decider"};
    const CliArgs *args = experiment->args;
    State *state = context;
    DesignDef *def = &state->design.def;
    const int64_t check = cli_given(args, &CLI_GAMES) ? args->games : DEFAULT_GAMES;
    const bool pool_grows = !cli_given(args, &CLI_AGAINST);
    experiment->evaluator.opponents = cli_texts(args, &CLI_AGAINST, cli_usual_brains());
    *def = (DesignDef){.evaluator = &experiment->evaluator,
                       .budget = DEFAULT_BUDGET,
                       .check_games = check,
                       .from = cli_value(args, &FROM, NULL),
                       .vocabulary = cli_value(args, &VOCABULARY, NULL),
                       .pool_grows = pool_grows,
                       .reserves = {RESERVES, pool_grows ? SK_COUNT(RESERVES) : 0},
                       .curve_games = 1 + (check - 1) / CURVE_DIVISOR,
                       .part_games = 1 + (check - 1) / PART_DIVISOR,
                       .jobs = args->jobs,
                       .journals = cli_journal_folder(experiment),
                       .watch = cli_count_search_games,
                       .context = experiment};
    const int64_t games = read_options(args, def, error) ? design_plan(&state->design, error) : 0;
    state->path = games ? cli_save_path(experiment, def->label, error) : NULL;
    return state->path && plan_weights(experiment, state, error) &&
                   check_vocabulary_file(experiment, def, error)
               ? games
               : 0;
}

static bool write_replay(FILE *out, const LabHistory *history, SkError *error) {
    return web_write_replay(out, history, NULL, error);
}

// Moves the weights out of the brain, into their own file.
static bool save_weights(CliExperiment *experiment, const char *path, cJSON *brain,
                         SkError *error) {
    size_t size;
    const uint8_t *bytes =
        sk_data_url_bytes(text_at(brain, "weights"), &experiment->document.arena, &size);
    LabOutput output = experiment->saving;
    output.makes_folder = true;
    set_text(brain, "weights", basename(path));
    return lab_write_output(output, path, bytes, size, error);
}

// The note leaves out folders, and options such as --jobs, so that the same search writes the same
// file.
static bool save_brain(CliExperiment *experiment, const State *state, SkError *error) {
    const Design *design = &state->design;
    const Evaluator *evaluator = &experiment->evaluator;
    SkArena *arena = &experiment->document.arena;
    const CliList places = experiment->args->operands;
    const char **names = SK_NEW(arena, const char *, places.count);
    for (int i = 0; i < places.count; i++) {
        names[i] = sk_path_stem(places.items[i], arena);
    }
    const char *note = sk_arena_format(
        arena, "Designed by `skirmish evolve` for %s, with seed %" PRIu64 ", in %s games.",
        list_in_words(arena, names, (size_t)places.count), evaluator->pattern.seed,
        cli_count(design->search.games).text);
    cJSON *file = object_with("note", cJSON_CreateString(note));
    for (const cJSON *member = design->brain->child; member; member = member->next) {
        cJSON_AddItemToObject(file, member->string, cJSON_Duplicate(member, true));
    }
    const bool saved =
        (!state->weights_path || save_weights(experiment, state->weights_path, file, error)) &&
        save_json(file, experiment->saving, state->path, error);
    cJSON_Delete(file);
    return saved;
}

static bool play(CliExperiment *experiment, void *context, SkError *error) {
    State *state = context;
    Design *design = &state->design;
    Document *document = &experiment->document;
    const Evaluator *evaluator = &experiment->evaluator;
    if (!design_search(design, error) || !save_brain(experiment, state, error) ||
        !design_check(design, error)) {
        return false;
    }
    add_design(&(ReportSource){evaluator->store, document, write_replay}, design);
    document_say(
        document, "The scores are against %s.",
        list_in_words(&document->arena, evaluator->opponents.items, evaluator->opponents.count));
    document_say(document, "The search took %s games. The brain has %d nodes, and is %s.",
                 cli_count(design->search.games).text, design->nodes, state->path);
    return lab_check(evaluator->store, error);
}

static cJSON *add_row(cJSON *list) {
    cJSON *row = cJSON_CreateObject();
    cJSON_AddItemToArray(list, row);
    return row;
}

static void write_json(const CliExperiment *experiment, const void *context, cJSON *object) {
    const State *state = context;
    const Design *design = &state->design;
    const Search *search = &design->search;
    const Evaluator *evaluator = &experiment->evaluator;
    set_item(object, "games", cJSON_CreateNumber((double)search->games));
    cJSON_AddStringToObject(object, "saved", state->path);
    cJSON_AddStringToObject(object, "method", design->def.method->name);
    cJSON_AddNumberToObject(object, "nodes", design->nodes);
    cli_json_score(object, &design->check);
    cJSON_AddItemToObject(
        object, "against",
        cJSON_CreateStringArray(evaluator->opponents.items, (int)evaluator->opponents.count));
    if (design->def.from) {
        cli_json_score(cJSON_AddObjectToObject(object, "before"), &design->before);
        cli_json_gain(object, "gain", gain_of(&design->check, &design->before));
    }
    cJSON *list = cJSON_AddArrayToObject(object, "scenarios");
    for (size_t i = 0; i < evaluator->scenarios.count; i++) {
        cJSON *row = add_row(list);
        cJSON_AddStringToObject(row, "scenario", search->matches[i]->scenario_label);
        cli_json_score(row, &design->by_scenario[i]);
    }
    list = cJSON_AddArrayToObject(object, "curve");
    for (size_t i = 0; i < search->checkpoint_count; i++) {
        cJSON *row = add_row(list);
        cJSON_AddNumberToObject(row, "games", (double)search->checkpoints[i].games);
        cJSON_AddNumberToObject(row, "nodes", search->checkpoints[i].nodes);
        cli_json_score(row, i + 1 < search->checkpoint_count ? &design->curve[i] : &design->check);
    }
    list = cJSON_AddArrayToObject(object, "parts");
    for (size_t i = 0; i < design->part_count; i++) {
        cJSON *row = add_row(list);
        cJSON_AddStringToObject(row, "name", design->parts[i].name);
        cJSON_AddStringToObject(row, "action", design->parts[i].action);
        cli_json_gain(row, "worth", design->parts[i].worth);
    }
}

static CliStatus run(const CliArgs *args, SkError *error) {
    static const CliExperimentKind KIND = {"design", plan, play, write_json,
                                           .part_names = "scores|learning|brain|parts|game"};
    State state = {0};
    const CliStatus status = cli_run_experiment(args, &KIND, &state, error);
    design_free(&state.design);
    return status;
}

const CliCommand CLI_EVOLVE_COMMAND = {
    .name = "evolve",
    .operands = "SCENARIO...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "design a brain in one method on a budget of games, and write it",
    .details =
        "Without --against, the opponents are a pool that starts as bt, fsm, decision_tree and\n"
        "utility, and grows. After the search (--budget 40000), the brain plays --games (2000)\n"
        "more on other seeds. It is saved as results/evolve/METHOD-evolved.json.",
    .options =
        (const CliOption *const[]){&METHOD, &FROM, &CLI_AGAINST, &CLI_SIDE, &CLI_BUDGET, &MAX_NODES,
                                   &VOCABULARY, &CLI_SAVE, CLI_EXPERIMENT_OPTIONS, NULL},
    .run = run,
};
