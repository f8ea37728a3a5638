// `skirmish verify`: plays stored games again, and reports those that differ.
#include "lab/runner/verify.h"
#include "cli/command.h"
#include "cli/print/progress.h"
#include "cli/print/text.h"
#include "lab/runner/interrupt.h"
#include "lab/store/sql.h"
#include "sim/base/build_info.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_PRINTED = 20
};

static const CliOption CURRENT = {"current", NULL, "use today's files in place of the stored ones",
                                  false};

static void add_outcome(cJSON *difference, const char *key, LabOutcome outcome) {
    cJSON *item = cJSON_AddObjectToObject(difference, key);
    cli_json_text(item, "winner", cli_winner_name(outcome.winner));
    cJSON_AddNumberToObject(item, "ticks", outcome.ticks);
    cli_json_text(item, "hash", lab_hex(outcome.hash).text);
}

static void print_json(const LabVerifyResult *verified) {
    printf("{\"games\":%" PRId64 ",\"from_other_engines\":%" PRId64 ",\"unrepeatable\":%" PRId64
           ",\"differences\":[",
           verified->checked, verified->from_other_engines, verified->unrepeatable);
    for (size_t i = 0; i < verified->difference_count; i++) {
        const LabDifference *game = &verified->differences[i];
        cJSON *item = cJSON_CreateObject();
        cJSON_AddNumberToObject(item, "game", (double)game->game);
        cJSON_AddNumberToObject(item, "epoch", (double)game->epoch);
        cJSON_AddNumberToObject(item, "number", (double)game->number);
        cJSON_AddNumberToObject(item, "tick",
                                game->tick == LAB_UNKNOWN_TICK ? (double)NAN : game->tick);
        add_outcome(item, "stored", game->stored);
        add_outcome(item, "now", game->now);
        cli_print_json_item(item, i == 0);
    }
    puts("]}");
}

static void print_outcome(const char *lead, LabOutcome outcome) {
    printf("%s %s, %d ticks, hash %s", lead, cli_winner_name(outcome.winner), outcome.ticks,
           lab_hex(outcome.hash).text);
}

static void print_text(const LabVerifyResult *verified) {
    const int64_t different = (int64_t)verified->difference_count;
    for (int64_t i = 0; i < different && i < MOST_PRINTED; i++) {
        const LabDifference *game = &verified->differences[i];
        printf("game %" PRId64, game->game);
        if (game->tick == LAB_UNKNOWN_TICK) {
            printf(" differs in its result:");
        } else {
            printf(" first differs at tick %d (%s):", game->tick, cli_time(game->tick).text);
        }
        print_outcome(" stored", game->stored);
        print_outcome("; now", game->now);
        putchar('\n');
    }
    if (different > MOST_PRINTED) {
        printf("and %s more, which --json lists\n", cli_count(different - MOST_PRINTED).text);
    }
    printf("%s of %s game%s came out as stored.\n", cli_count(verified->checked - different).text,
           cli_count(verified->checked).text, cli_plural(verified->checked));
    if (verified->unrepeatable > 0) {
        printf("Outside programs played %s more, which can't be played again.\n",
               cli_count(verified->unrepeatable).text);
    }
    if (verified->from_other_engines > 0) {
        printf("Another engine than this one (%s) stored %s of them.\n", sk_engine_fingerprint(),
               cli_count(verified->from_other_engines).text);
    }
}

static bool verify_games(const CliArgs *args, const int64_t *games, SkError *error) {
    LabStore *store = lab_open(args->db, LAB_READ, error);
    if (!store) {
        return false;
    }
    CliProgress bar = cli_progress(args);
    const LabVerifyPlan plan = {games,           args->operands.count, cli_given(args, &CURRENT),
                                args->jobs,      cli_progress_watch,   &bar,
                                args->extensions};
    LabVerifyResult verified;
    lab_defer_interrupts();
    const bool ok = lab_verify(store, &plan, &verified, error);
    cli_progress_clear(&bar);
    if (ok) {
        (args->json ? print_json : print_text)(&verified);
    }
    free(verified.differences);
    lab_close(store);
    return ok && verified.difference_count == 0;
}

static CliStatus verify(const CliArgs *args, SkError *error) {
    int64_t *games = sk_alloc((size_t)args->operands.count, sizeof *games);
    bool ok = true;
    for (int i = 0; i < args->operands.count; i++) {
        ok &= cli_parse_integer(args->operands.items[i], "GAME", 1, INT64_MAX, &games[i], error);
    }
    ok = ok && verify_games(args, games, error);
    free(games);
    return cli_status(ok);
}

const CliCommand CLI_VERIFY_COMMAND = {
    .name = "verify",
    .operands = "[GAME]...",
    .most_operands = CLI_ANY_NUMBER,
    .summary = "play stored games again, and name where they first differ",
    .details = "Without GAME, every game is checked. Exits 1 if any differs.",
    .options = (const CliOption *const[]){&CURRENT, &CLI_PLUGIN, &CLI_DB, &CLI_JOBS, &CLI_JSON,
                                          &CLI_QUIET, NULL},
    .run = verify,
};
