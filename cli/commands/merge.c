// `skirmish merge`: combines databases, and names the shards that are still missing.
#include "lab/store/merge.h"
#include "cli/command.h"
#include "cli/print/text.h"
#include "lab/runner/interrupt.h"
#include "lab/store/read/missing_shards.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_json(const LabMergeCounts *counts, const LabGap *gaps, size_t gap_count) {
    cJSON *out = cJSON_CreateObject();
    cJSON_AddNumberToObject(out, "added", (double)counts->added);
    cJSON_AddNumberToObject(out, "filled_in", (double)counts->filled_in);
    cJSON_AddNumberToObject(out, "present", (double)counts->present);
    cJSON *list = cJSON_AddArrayToObject(out, "missing");
    for (size_t i = 0; i < gap_count; i++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddNumberToObject(item, "epoch", (double)gaps[i].epoch);
        cJSON_AddNumberToObject(item, "first_shard", gaps[i].first);
        cJSON_AddNumberToObject(item, "last_shard", gaps[i].last);
        cJSON_AddNumberToObject(item, "shards", gaps[i].count);
        cJSON_AddNumberToObject(item, "games", (double)gaps[i].games);
        cJSON_AddItemToArray(list, item);
    }
    cli_print_json(out);
}

static void print_text(const CliArgs *args, const LabMergeCounts *counts, const LabGap *gaps,
                       size_t gap_count) {
    cli_print("%s: %s game%s added, %s filled in, %s there already.\n", args->db,
              cli_count(counts->added).text, cli_plural(counts->added),
              cli_count(counts->filled_in).text, cli_count(counts->present).text);
    for (size_t i = 0; i < gap_count; i++) {
        const LabGap *gap = &gaps[i];
        printf("Epoch %" PRId64 " is missing %s game%s of ", gap->epoch, cli_count(gap->games).text,
               cli_plural(gap->games));
        printf(gap->first == gap->last ? "shard %d/%d.\n" : "shards %d/%d to %d/%d.\n", gap->first,
               gap->count, gap->last, gap->count);
    }
}

static bool check_files(CliList paths, SkError *error) {
    for (int i = 0; i < paths.count; i++) {
        lab_close(lab_open(paths.items[i], LAB_READ, error));
    }
    return error->count == 0;
}

static CliStatus merge(const CliArgs *args, SkError *error) {
    LabStore *store =
        check_files(args->operands, error) ? lab_open(args->db, LAB_WRITE, error) : NULL;
    if (!store) {
        return CLI_ERROR;
    }
    LabMergeCounts counts;
    LabGap *gaps = NULL;
    size_t gap_count = 0;
    lab_defer_interrupts();
    const bool ok = lab_merge(store, args->operands.items, args->operands.count, &counts, error) &&
                    lab_find_gaps(store, &gaps, &gap_count, error);
    if (ok && args->json) {
        print_json(&counts, gaps, gap_count);
    } else if (ok) {
        print_text(args, &counts, gaps, gap_count);
    }
    free(gaps);
    lab_close(store);
    return cli_status(ok);
}

const CliCommand CLI_MERGE_COMMAND = {
    .name = "merge",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "add the games and timings of other databases to --db",
    .details = "The fuller copy of a game is kept, and shards that are still missing are named.",
    .options = (const CliOption *const[]){&CLI_DB, &CLI_JSON, &CLI_QUIET, NULL},
    .run = merge,
};
