// Runs an experiment command: reads its options, plans, plays, and prints or writes the result.
#include "cli/experiment.h"

#include "cli/args/extensions.h"
#include "cli/args/side.h"
#include "cli/play.h"
#include "cli/print/compare_json.h"
#include "cli/print/document.h"
#include "cli/print/text.h"
#include "cli/session.h"
#include "sim/base/build_info.h"

#include <inttypes.h>

const CliOption CLI_AGAINST = {"against", "LINEUP", "an opponent", true};
const CliOption CLI_SIDE = {"side", "red|blue", "play only this side, not both in pairs", false};
const CliOption CLI_BUDGET = {"budget", "N", "the most games that the search may play", false};
const CliOption CLI_SAVE = {"save", "FILE", "where to write the result", false};
const CliOption CLI_DRY_RUN = {"dry-run", NULL, "check all input, say how many games, and stop",
                               false};

Texts cli_texts(const CliArgs *args, const CliOption *option, Texts otherwise) {
    const CliList values = cli_values(args, option);
    return values.count ? (Texts){values.items, (size_t)values.count} : otherwise;
}

Texts cli_usual_brains(void) {
    static const char *const BRAINS[] = {"bt", "fsm", "decision_tree", "utility"};
    return (Texts){BRAINS, SK_COUNT(BRAINS)};
}

const char *cli_save_path(CliExperiment *experiment, const char *name, SkError *error) {
    const char *path = cli_value(
        experiment->args, &CLI_SAVE,
        sk_arena_format(&experiment->document.arena, "%s/%s.json", experiment->files.folder, name));
    return can_save_json(experiment->saving, path, error) ? path : NULL;
}

void cli_json_score(cJSON *object, const Tally *tally) {
    const ScoreEstimate estimate = tally_estimate(tally);
    cJSON_AddNumberToObject(object, "score", estimate.score);
    json_add_interval(object, "ci", estimate.interval);
}

void cli_json_gain(cJSON *object, const char *key, Gain gain) {
    if (isnan(gain.value)) {
        cJSON_AddNullToObject(object, key);
        return;
    }
    cJSON *own = cJSON_AddObjectToObject(object, key);
    cJSON_AddNumberToObject(own, "value", gain.value);
    json_add_interval(own, "ci", gain.interval);
    cJSON_AddNumberToObject(own, "p", gain.p);
    cJSON_AddNumberToObject(own, "p_holm", gain.p_holm);
}

const char *cli_journal_folder(CliExperiment *experiment) {
    return sk_arena_format(&experiment->document.arena, "%s-searches", experiment->args->db);
}

void cli_count_search_games(void *experiment, int64_t games, bool recalled) {
    cli_session_count(((CliExperiment *)experiment)->evaluator.context, games, recalled);
}

static bool show(CliExperiment *experiment, const CliExperimentKind *kind, const void *state,
                 int64_t games, SkError *error) {
    const CliArgs *args = experiment->args;
    Document *document = &experiment->document;
    if (args->json) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddNumberToObject(object, "games", (double)games);
        kind->write_json(experiment, state, object);
        cli_print_json(object);
    } else {
        Document printed = *document;
        printed.part_count =
            experiment->printed_parts ? experiment->printed_parts : document->part_count;
        cli_print_document(&printed, 0);
    }
    if (experiment->without_page) {
        return true;
    }
    document_text(document, PART_HEADING, "To repeat this");
    document_text(document, PART_COMMAND, args->line);
    document_say(document, "Seed %" PRIu64 ", engine %s.", args->seed, sk_engine_fingerprint());
    const bool written = document_write(document, experiment->files, error);
    if (written) {
        cli_note(args, "\nWrote %s/index.html; its tables and plots are beside it.",
                 experiment->files.folder);
    }
    return written;
}

static bool read_evaluator(const CliArgs *args, SkLoader *loader, Evaluator *evaluator,
                           SkError *error) {
    *evaluator = (Evaluator){.scenarios = {args->operands.items, (size_t)args->operands.count},
                             .opponents = cli_texts(args, &CLI_AGAINST, (Texts){0}),
                             .one_sided = cli_given(args, &CLI_SIDE),
                             .folder = args->folder,
                             .extensions = args->extensions,
                             .pattern = cli_epoch(args, NULL)};
    return cli_side(args, &CLI_SIDE, &evaluator->side, error) &&
           sk_loader_expand_suites(loader, &evaluator->scenarios.items, &evaluator->scenarios.count,
                                   error);
}

static bool run_planned(CliExperiment *experiment, const CliExperimentKind *kind, void *state,
                        int64_t games, SkError *error) {
    const CliArgs *args = experiment->args;
    const bool sharded = args->shard.count > 1;
    const char *says =
        sk_arena_format(&experiment->document.arena, "The %s takes up to %s games%s.", kind->noun,
                        cli_count(games).text, sharded ? " over all shards" : "");
    if (cli_given(args, &CLI_DRY_RUN)) {
        puts(args->json
                 ? sk_arena_format(&experiment->document.arena, "{\"games\":%" PRId64 "}", games)
                 : says);
        return true;
    }
    cli_note(args, "%s", says);
    Evaluator *evaluator = &experiment->evaluator;
    if (!(evaluator->store = lab_open(args->db, LAB_WRITE, error))) {
        return false;
    }
    CliSession session = cli_session_begin(args, evaluator->store, games / args->shard.count);
    evaluator->play = cli_session_play;
    evaluator->context = &session;
    const bool ok = cli_session_end(&session, kind->play(experiment, state, error), error) &&
                    show(experiment, kind, state, games, error);
    evaluator->context = NULL;
    lab_close(evaluator->store);
    return ok;
}

CliStatus cli_run_experiment(const CliArgs *args, const CliExperimentKind *kind, void *state,
                             SkError *error) {
    const char *name = args->command->name;
    CliExperiment experiment = {.args = args};
    SkArena *arena = &experiment.document.arena;
    experiment.document.title = sk_arena_format(arena, "Skirmish %s", name);
    experiment.files =
        (DocumentFiles){cli_value(args, &CLI_OUT, sk_arena_format(arena, "results/%s", name)),
                        .output = cli_output(args, sk_arena_format(arena, "%s pages", name))};
    experiment.saving = cli_output(args, sk_arena_format(arena, "%s result", name));
    SkLoader *loader = cli_loader(args, error);
    const int64_t games = loader && read_evaluator(args, loader, &experiment.evaluator, error)
                              ? kind->plan(&experiment, state, error)
                              : 0;
    const bool ok =
        games > 0 &&
        (experiment.without_page || document_check(experiment.files, kind->part_names, error)) &&
        run_planned(&experiment, kind, state, games, error);
    sk_loader_destroy(loader);
    document_free(&experiment.document);
    return cli_status(ok);
}
