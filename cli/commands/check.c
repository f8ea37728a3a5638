// `skirmish check`: finds the faults in scenarios, brains and lineups without playing.
#include "game/match/check.h"

#include "cli/command.h"
#include "cli/play.h"
#include "cli/print/text.h"

#include <stdlib.h>
#include <string.h>

// Prints each message as a line of standard error, or with `list` adds it there.
static void report_messages(const SkError *messages, const char *prefix, cJSON *list) {
    char *lines = sk_format("%s", messages->text), *rest = NULL;
    int left = messages->count;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        left--;
        if (list) {
            cJSON_AddItemToArray(list, cJSON_CreateString(line));
        } else {
            fputs(prefix, stderr);
            cli_put(stderr, line);
            fputc('\n', stderr);
        }
    }
    if (left > 0 && !list) {
        fprintf(stderr, "%sand at least %d more\n", prefix, left);
    }
    free(lines);
}

static void report(const CliArgs *args, const char *name, const SkCheck *check, cJSON *files) {
    const bool ok = check->errors.count == 0;
    if (files) {
        cJSON *file = cJSON_CreateObject();
        cJSON_AddItemToArray(files, file);
        cJSON_AddStringToObject(file, "file", name);
        cJSON_AddItemToObject(file, "kind",
                              check->identified ? cJSON_CreateString(sk_file_kind_name(check->kind))
                                                : cJSON_CreateNull());
        cJSON_AddBoolToObject(file, "ok", ok);
        report_messages(&check->errors, "", cJSON_AddArrayToObject(file, "errors"));
        report_messages(&check->warnings, "", cJSON_AddArrayToObject(file, "warnings"));
    }
    report_messages(&check->errors, "", NULL);
    if (!args->quiet) {
        report_messages(&check->warnings, "warning: ", NULL);
    }
    if (ok && !files && !args->quiet) {
        cli_print("%s: ok: %s%s%s\n", name, sk_file_kind_name(check->kind),
                  *check->summary ? ", " : "", check->summary);
    }
}

// Scenarios go first, so that brains and lineups can use their types and tags.
static void check_all(SkLoader *loader, CliList names, SkCheck *checks) {
    for (int i = 0; i < names.count; i++) {
        sk_check_identify(loader, names.items[i], &checks[i]);
    }
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < names.count; i++) {
            if (checks[i].identified && (checks[i].kind == SK_SCENARIO_FILE) == (pass == 0)) {
                sk_check_file(loader, &checks[i]);
            }
        }
    }
}

static CliStatus check(const CliArgs *args, SkError *error) {
    SkLoader *loader = cli_loader(args, error);
    const char *const *files_named = args->operands.items;
    size_t count = (size_t)args->operands.count;
    if (!loader || !sk_loader_expand_suites(loader, &files_named, &count, error)) {
        sk_loader_destroy(loader);
        return CLI_ERROR;
    }
    const CliList names = {(const char **)files_named, (int)count};
    SkCheck *checks = sk_alloc((size_t)names.count, sizeof *checks);
    check_all(loader, names, checks);
    cJSON *result = args->json ? cJSON_CreateObject() : NULL;
    cJSON *files = result ? cJSON_AddArrayToObject(result, "files") : NULL;
    int faulty = 0;
    for (int i = 0; i < names.count; i++) {
        report(args, names.items[i], &checks[i], files);
        faulty += checks[i].errors.count > 0;
    }
    const bool ok = faulty == 0 ? sk_loader_check_used(loader, error)
                                : sk_reject(error, "errors in %d of %d file%s", faulty, names.count,
                                            cli_plural(names.count));
    if (result) {
        cJSON_AddBoolToObject(result, "ok", ok);
        cli_print_json(result);
    }
    free(checks);
    sk_loader_destroy(loader);
    return cli_status(ok);
}

const CliCommand CLI_CHECK_COMMAND = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "report the errors in scenarios, suites, maps, brains and lineups",
    .details = "A file's kind is told by its content. To check a brain or a lineup that uses a\n"
               "scenario's own types or tags, name that scenario too.",
    .options =
        (const CliOption *const[]){&CLI_SET, &CLI_PLUGIN, &CLI_AGENT, &CLI_JSON, &CLI_QUIET, NULL},
    .run = check,
};
