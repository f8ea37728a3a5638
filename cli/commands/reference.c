// `skirmish reference`: prints the reference page, or a JSON Schema.
#include "analysis/reference/reference.h"

#include "analysis/reference/schema.h"
#include "cli/command.h"
#include "game/extensions/extensions.h"

#include <stdlib.h>

static const CliOption SCHEMA = {"schema", "brain|scenario|lineup",
                                 "print that file's JSON Schema instead", false};

static bool print_schema(const CliArgs *args, const SkHost *host, SkError *error) {
    static const struct {
        const char *name;
        SkFileKind kind;
    } KINDS[] = {
        {"brain", SK_BRAIN_FILE}, {"scenario", SK_SCENARIO_FILE}, {"lineup", SK_LINEUP_FILE}};
    int row = 0;
    cJSON *schema = cli_choice(args, &SCHEMA, KINDS, SK_COUNT(KINDS), sizeof *KINDS, &row, error)
                        ? schema_of(KINDS[row].kind, host, error)
                        : NULL;
    if (!schema) {
        return false;
    }
    char *text = sk_allocated(cJSON_Print(schema));
    puts(text);
    free(text);
    cJSON_Delete(schema);
    return true;
}

static CliStatus reference(const CliArgs *args, SkError *error) {
    SkArena arena = {0};
    const SkScenario bare = {0};
    SkHost host = sk_squad_host(&bare, &arena);
    sk_extend_host(args->extensions, &host, &arena);
    bool ok = true;
    if (cli_given(args, &SCHEMA)) {
        ok = print_schema(args, &host, error);
    } else {
        reference_write(stdout, &host);
    }
    sk_arena_free(&arena);
    return cli_status(ok);
}

const CliCommand CLI_REFERENCE_COMMAND = {
    .name = "reference",
    .operands = "",
    .summary = "print every sense, function, action, stat, node key and objective",
    .options = (const CliOption *const[]){&SCHEMA, &CLI_PLUGIN, NULL},
    .run = reference,
};
