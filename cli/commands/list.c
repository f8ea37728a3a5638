// `skirmish list`: lists what a database holds, or the shipped files.
#include "cli/command.h"
#include "cli/print/table.h"
#include "cli/print/text.h"
#include "lab/store/bench_timings.h"
#include "lab/store/read/results.h"
#include "lab/store/sql.h"
#include "sim/load/files/files.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS_AT_ONCE = 10000
};

static const CliOption EPOCH = {"epoch", "N", "only this epoch, or its games", false};

typedef struct {
    const char *name;
    const char *headings;
    const char *sql; // of what is stored; any parameters are the first and last epoch
    bool by_epoch;
    SkFileKind kind; // of what is shipped
} Listing;

static const Listing LISTINGS[] = {
    {"epochs", ">epoch|scenario|red|blue|>seed|>games|>logged|>red wins|>blue wins|>draws|settings",
     .sql =
         "SELECT epoch, scenario, red, blue, CAST(seed AS TEXT) AS seed, games, logged, red_wins,"
         " blue_wins, draws, (SELECT group_concat(path || '=' || value, ' ') FROM settings"
         " WHERE epoch = e.epoch) AS settings "
         "FROM epochs AS e WHERE epoch BETWEEN ? AND ? ORDER BY epoch",
     .by_epoch = true},
    {"games", ">game|>epoch|>number|scenario|red|blue|winner|reason|>ticks|log|hash",
     .sql = "SELECT game, epoch, number, scenario, red, blue, winner, reason, ticks,"
            " iif(logged, 'all', 'results') AS log, hash "
            "FROM games WHERE epoch BETWEEN ? AND ? ORDER BY epoch, number",
     .by_epoch = true},
    {"benchmarks", ">run|taken|build|compiler|flags|processor|size|suites",
     .sql = "SELECT run, taken, build, compiler, flags, processor, iif(quick, 'quick', 'full') AS "
            "size,"
            " (SELECT group_concat(DISTINCT suite) FROM timing_rows WHERE run = r.run) AS suites "
            "FROM bench_runs AS r ORDER BY run"},
    {"scenarios", "scenario|summary", .kind = SK_SCENARIO_FILE},
    {"brains", "brain|summary", .kind = SK_BRAIN_FILE},
    {"lineups", "lineup|summary", .kind = SK_LINEUP_FILE},
};

static void print_rows_as_json(const Listing *listing, LabQuery *row) {
    printf("{\"%s\":[", listing->name);
    for (bool first = true; lab_next(row); first = false) {
        cJSON *item = cJSON_CreateObject();
        for (int i = 0; i < sqlite3_column_count(row->statement); i++) {
            const char *key = sqlite3_column_name(row->statement, i);
            if (sqlite3_column_type(row->statement, i) == SQLITE_INTEGER) {
                cJSON_AddRawToObject(item, key, lab_text_at(row, i)); // far quicker than a double
            } else {
                cli_json_text(item, key, lab_text_at(row, i));
            }
        }
        cli_print_json_item(item, first);
    }
    puts("]}");
}

// In batches, which keeps a long table in constant memory.
static void print_rows(const Listing *listing, LabQuery *row) {
    int *widths = sk_alloc(strlen(listing->headings), sizeof *widths);
    for (bool first = true, more = true; more; first = false) {
        SkArena arena = {0};
        Table *table = table_from_titles(&arena, listing->headings);
        while (table->row_count < ROWS_AT_ONCE && (more = lab_next(row))) {
            for (int i = 0; i < sqlite3_column_count(row->statement); i++) {
                table_string(table, lab_text_at(row, i));
            }
        }
        cli_print_table_lines(table, first ? 0 : 1, 0, widths);
        sk_arena_free(&arena);
    }
    free(widths);
}

static bool list_stored(const CliArgs *args, const Listing *listing, SkError *error) {
    int64_t epoch = 0;
    if (!cli_integer(args, &EPOCH, 1, INT64_MAX, &epoch, error)) {
        return false;
    }
    LabStore *store = lab_open(args->db, LAB_READ, error);
    if (!store) {
        return false;
    }
    const bool found = !listing->by_epoch || !epoch || lab_require_epoch(store, epoch);
    if (found) {
        LabQuery *rows = lab_query(
            store, listing->sql,
            listing->by_epoch ? LAB_VALUES(lab_int(epoch), lab_int(epoch ? epoch : INT64_MAX))
                              : NULL);
        (args->json ? print_rows_as_json : print_rows)(listing, rows);
        lab_end(rows);
    }
    const bool ok = lab_check(store, error) && found;
    lab_close(store);
    return ok;
}

static void print_files_as_json(const Listing *listing, const SkShipped *files, int count) {
    cJSON *out = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(out, listing->name);
    for (int i = 0; i < count; i++) {
        cJSON *item = cJSON_CreateObject();
        cli_json_text(item, "name", files[i].name);
        cli_json_text(item, "summary", files[i].summary);
        cli_json_text(item, "path", files[i].path);
        cJSON_AddItemToArray(list, item);
    }
    cli_print_json(out);
}

static void print_files(const Listing *listing, const SkShipped *files, int count) {
    SkArena arena = {0};
    Table *table = table_from_titles(&arena, listing->headings);
    for (int i = 0; i < count; i++) {
        table_string(table, files[i].name);
        table_string(table, files[i].summary);
    }
    cli_print_table(table, 0);
    sk_arena_free(&arena);
}

static bool list_shipped(const CliArgs *args, const Listing *listing, SkError *error) {
    SkArena arena = {0};
    int count = 0;
    const SkShipped *files = sk_list_shipped(listing->kind, &count, &arena, error);
    (args->json ? print_files_as_json : print_files)(listing, files, count);
    sk_arena_free(&arena);
    return error->count == 0;
}

static CliStatus list(const CliArgs *args, SkError *error) {
    int row = 0;
    if (args->operands.count > 0 &&
        !cli_parse_choice(args->operands.items[0], "list", LISTINGS, SK_COUNT(LISTINGS),
                          sizeof *LISTINGS, &row, error)) {
        return CLI_ERROR;
    }
    const Listing *listing = &LISTINGS[row];
    if (!listing->by_epoch && cli_given(args, &EPOCH)) {
        return cli_status(sk_reject(error, "--epoch is for `list epochs` and `list games`"));
    }
    return cli_status((listing->sql ? list_stored : list_shipped)(args, listing, error));
}

const CliCommand CLI_LIST_COMMAND = {
    .name = "list",
    .operands = "[epochs|games|benchmarks|scenarios|brains|lineups]",
    .most_operands = 1,
    .summary = "list what is stored (by default, epochs) or shipped",
    .options = (const CliOption *const[]){&EPOCH, &CLI_DB, &CLI_JSON, &CLI_QUIET, NULL},
    .run = list,
};
