// `skirmish delete`: removes epochs, or only their logs, from a database.
#include "lab/store/delete.h"
#include "cli/command.h"
#include "cli/print/text.h"
#include "lab/runner/interrupt.h"

static const CliOption ACTIONS = {"actions", NULL,
                                  "only their actions, events and tracks; the results stay", false};

static void print_removed(const CliArgs *args, LabRemoved removed) {
    if (args->json) {
        cJSON *out = cJSON_CreateObject();
        cJSON_AddNumberToObject(out, "games", (double)removed.games);
        cJSON_AddNumberToObject(out, "bytes", (double)removed.bytes);
        cli_print_json(out);
    } else {
        cli_print("%s: deleted %s%s game%s, which frees %s.\n", args->db,
                  cli_given(args, &ACTIONS) ? "the actions of " : "", cli_count(removed.games).text,
                  cli_plural(removed.games), cli_bytes((double)removed.bytes).text);
    }
}

static bool delete_epochs(const CliArgs *args, const int64_t *epochs, SkError *error) {
    LabStore *store = lab_open(args->db, LAB_EXCLUSIVE, error);
    const LabRemoval what = cli_given(args, &ACTIONS) ? LAB_LOGS_ONLY : LAB_WHOLE_EPOCH;
    LabRemoved removed;
    lab_defer_interrupts();
    const bool ok = store && lab_remove(store, epochs, args->operands.count, what, &removed, error);
    lab_close(store);
    if (ok) {
        print_removed(args, removed);
    }
    return ok;
}

static CliStatus run(const CliArgs *args, SkError *error) {
    SkArena arena = {0};
    int64_t *epochs = SK_NEW(&arena, int64_t, args->operands.count);
    for (int i = 0; i < args->operands.count; i++) {
        cli_parse_integer(args->operands.items[i], "EPOCH", 1, INT64_MAX, &epochs[i], error);
    }
    const bool ok = error->count == 0 && delete_epochs(args, epochs, error);
    sk_arena_free(&arena);
    return cli_status(ok);
}

const CliCommand CLI_DELETE_COMMAND = {
    .name = "delete",
    .operands = "EPOCH...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "delete epochs, or just their actions, and shrink the file",
    .details = "`skirmish list epochs` shows their numbers. The command that played the games\n"
               "plays them again, or fills their actions in.",
    .options = (const CliOption *const[]){&ACTIONS, &CLI_DB, &CLI_JSON, &CLI_QUIET, NULL},
    .run = run,
};
