// `skirmish study`: compares the methods by designing brains in each.
#include "analysis/study/measures.h"
#include "analysis/study/page.h"
#include "cli/experiment.h"
#include "cli/play.h"
#include "cli/print/compare_json.h"

enum {
    LEAST_SEARCHES = 3, // two say next to nothing of the spread
    DEFAULT_SEARCHES = 5,
    DEFAULT_BUDGET = 20000,
    DEFAULT_GAMES = 4000
};

static const CliOption METHOD = {"method", "METHOD",
                                 "a method to study; by default all of evolve's", true};
static const CliOption SEARCHES = {"searches", "N", "independent searches for each method (5)",
                                   false};
static const CliOption TEST = {"test", "SCENARIO", "test here, and not where the searches played",
                               true};
static const CliOption TEST_AGAINST = {"test-against", "LINEUP",
                                       "an opponent of the test, which no search meets", true};

static bool read_methods(const CliArgs *args, StudyDef *def, SkError *error) {
    const CliList asked = cli_values(args, &METHOD);
    for (int i = 0; i < asked.count; i++) {
        SkHint hint = {.typed = asked.items[i]};
        if (sk_find_row(hint.typed, DESIGN_METHODS, DESIGN_METHOD_COUNT, sizeof *DESIGN_METHODS) <
            0) {
            sk_hint_offer_rows(&hint, DESIGN_METHODS, DESIGN_METHOD_COUNT, sizeof *DESIGN_METHODS);
            return sk_reject(error, "--method: no brain can be designed in \"%s\"%s", hint.typed,
                             sk_hint_text(&hint));
        }
    }
    for (size_t i = 0; i < DESIGN_METHOD_COUNT; i++) {
        if (asked.count == 0 || sk_find_row(DESIGN_METHODS[i].name, asked.items,
                                            (size_t)asked.count, sizeof *asked.items) >= 0) {
            def->methods[def->method_count++] = &DESIGN_METHODS[i];
        }
    }
    return def->method_count >= 2 || sk_reject(error, "--method: a study compares two or more");
}

static bool read_test_scenarios(CliExperiment *experiment, Texts *scenarios, SkError *error) {
    SkArena *arena = &experiment->document.arena;
    *scenarios = cli_texts(experiment->args, &TEST, (Texts){0});
    SkLoader *loader = cli_loader(experiment->args, error);
    const bool ok =
        loader && sk_loader_expand_suites(loader, &scenarios->items, &scenarios->count, error);
    const char **kept = SK_NEW(arena, const char *, scenarios->count);
    for (size_t i = 0; ok && i < scenarios->count; i++) {
        kept[i] = sk_arena_text(arena, scenarios->items[i]);
    }
    scenarios->items = kept;
    sk_loader_destroy(loader);
    return ok;
}

static int64_t plan(CliExperiment *experiment, void *state, SkError *error) {
    static const char *const UNMET[] = {"goap", "fuzzy", "decider", "tactician"};
    const CliArgs *args = experiment->args;
    Study *study = state;
    StudyDef *def = &study->def;
    experiment->evaluator.opponents = cli_texts(args, &CLI_AGAINST, cli_usual_brains());
    *def = (StudyDef){.evaluator = &experiment->evaluator,
                      .test_opponents =
                          cli_texts(args, &TEST_AGAINST, (Texts){UNMET, SK_COUNT(UNMET)}),
                      .budget = DEFAULT_BUDGET,
                      .games = cli_given(args, &CLI_GAMES) ? args->games : DEFAULT_GAMES,
                      .folder = experiment->files.folder,
                      .saving = experiment->saving,
                      .jobs = args->jobs,
                      .journals = cli_journal_folder(experiment),
                      .watch = cli_count_search_games,
                      .context = experiment};
    int64_t searches = DEFAULT_SEARCHES;
    const bool ok =
        read_methods(args, def, error) &&
        cli_integer(args, &SEARCHES, LEAST_SEARCHES, MOST_STUDY_SEARCHES, &searches, error) &&
        cli_integer(args, &CLI_BUDGET, LEAST_DESIGN_BUDGET, LAB_MAX_GAMES, &def->budget, error) &&
        (!cli_given(args, &TEST) || read_test_scenarios(experiment, &def->test_scenarios, error));
    def->searches = (size_t)searches;
    experiment->without_page = study_is_shard(study);
    return ok ? study_plan(study, error) : 0;
}

static bool play(CliExperiment *experiment, void *study, SkError *error) {
    Document *document = &experiment->document;
    if (!study_play(study, error)) {
        return false;
    }
    if (study_is_shard(study)) {
        document_say(document, "This shard's searches are stored. Merge all shards, and run the "
                               "same command on that database without --shard.");
        return true;
    }
    add_study_answers(document, study);
    experiment->printed_parts = document->part_count;
    add_study_evidence(document, study);
    return true;
}

static void write_json(const CliExperiment *experiment, const void *state, cJSON *object) {
    (void)experiment;
    const Study *study = state;
    if (study_is_shard(study)) {
        return;
    }
    SkArena arena = {0};
    const Samples scores = measure_searches(study, test_score, 0, &arena);
    cJSON *methods = cJSON_AddArrayToObject(object, "methods");
    for (size_t method = 0; method < scores.count; method++) {
        const Estimate mean = group_mean(scores.groups[method]);
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(methods, row);
        cJSON_AddStringToObject(row, "method", study->def.methods[method]->name);
        cJSON_AddNumberToObject(row, "score", mean.value / 100);
        json_add_interval(
            row, "ci",
            (Interval){fmax(0, mean.interval.low / 100), fmin(1, mean.interval.high / 100)});
        cJSON_AddStringToObject(row, "saved", study->brains[method].lineup);
    }
    sk_arena_free(&arena);
}

static CliStatus run(const CliArgs *args, SkError *error) {
    static const CliExperimentKind KIND = {"study", plan, play, write_json,
                                           .part_names = STUDY_PART_NAMES};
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
    .summary = "design brains in every method, test them, and write up which is best",
    .details = "Each search has a --budget (20000) of games against bt, fsm, decision_tree and\n"
               "utility. Its brain is tested in --games (4000) against goap, fuzzy, decider and\n"
               "tactician. --shard divides the searches. The page goes to results/study.",
    .options = (const CliOption *const[]){&METHOD, &SEARCHES, &CLI_BUDGET, &CLI_AGAINST, &TEST,
                                          &TEST_AGAINST, &CLI_SIDE, CLI_EXPERIMENT_OPTIONS,
                                          &CLI_SHARD, NULL},
    .run = run,
};
