// `skirmish contrast`: rank-sum tests between the games of two stored epochs.
#include "analysis/experiments/compare/stored_lineup.h"
#include "analysis/report/tournament_tables.h"
#include "cli/args/expect.h"
#include "cli/args/side.h"
#include "cli/command.h"
#include "cli/print/compare_json.h"
#include "cli/print/document.h"
#include "cli/print/text.h"
#include "lab/store/sql.h"

#include <inttypes.h>
#include <string.h>

static const CliOption SIDE = {"side", "red|blue", "the squad to measure (red)", false};
static const CliOption ALTERNATIVE = {"alternative", "two-sided|less|greater",
                                      "what to test of the first epoch (two-sided)", false};

static const char *const ALTERNATIVES[] = {
    [TWO_SIDED] = "two-sided", [LESS] = "less", [GREATER] = "greater"};

static bool find_epoch(LabStore *store, const char *typed, LabEpoch *epoch, SkError *error) {
    if (!cli_parse_integer(typed, "EPOCH", 1, INT64_MAX, &epoch->id, error)) {
        return false;
    }
    const LabValue *id = LAB_VALUES(lab_int(epoch->id));
    epoch->seed = (uint64_t)lab_run(store, "SELECT seed FROM epoch_rows WHERE epoch = ?", id);
    epoch->games = lab_run(store, "SELECT max(number) FROM games WHERE epoch = ?", id);
    return lab_check(store, error) &&
           (epoch->games > 0 ||
            sk_reject(error, "%s: no epoch %s with games; `skirmish list epochs` shows them",
                      lab_path(store), typed));
}

// Who played in the two epochs.
typedef struct {
    StoredLineup measured[2], opponents[2];
} Sources;

static bool read_sources(LabStore *store, const Seat seats[2], SkArena *arena, Sources *sources,
                         SkError *error) {
    for (int i = 0; i < 2; i++) {
        sources->measured[i] = stored_lineup(store, &seats[i], arena);
        sources->opponents[i] =
            stored_lineup(store, &(Seat){seats[i].epoch, sk_rival(seats[i].squad)}, arena);
    }
    return lab_check(store, error);
}

static void say_sources(Document *document, const Seat seats[2], const Sources *sources) {
    SkArena *arena = &document->arena;
    const StoredLineup *own = sources->measured, *other = sources->opponents;
    for (int i = 0; i < 2; i++) {
        document_say(document, "Epoch %" PRId64 " is %s against %s in %s.", seats[i].epoch.id,
                     label_with_source(own[i].label, own[i].typed, arena),
                     label_with_source(other[i].label, other[i].typed, arena), own[i].scenario);
    }
    const char *squad_changes_note =
        squad_changes_sentence((const char *[]){own[0].label, own[1].label},
                               (SquadChanges[]){own[0].changes, own[1].changes}, 2, arena);
    if (squad_changes_note) {
        document_text(document, PART_PARAGRAPH, squad_changes_note);
    }
}

static void print_json(const Sources *sources, const MeasureTest *tests) {
    cJSON *root = measure_tests_json(tests), *lineups = cJSON_AddArrayToObject(root, "lineups");
    for (const StoredLineup *own = sources->measured; own < sources->measured + 2; own++) {
        json_append_lineup(lineups, own->label, own->typed, own->changes);
    }
    cli_print_json(root);
}

static void print_tests(const Seat seats[2], const Sources *sources, Alternative alternative,
                        const MeasureTest *tests) {
    Document document = {0};
    SkArena *arena = &document.arena;
    const Column columns[] = {
        MEASURE_COLUMNS(sk_arena_format(arena, "epoch %" PRId64, seats[0].epoch.id),
                        sk_arena_format(arena, "epoch %" PRId64, seats[1].epoch.id))};
    const char *title = sk_arena_format(arena, "Means of the %s squad, over %s and %s games",
                                        sk_squad_name(seats[0].squad),
                                        cli_count((int64_t)tests[MEASURE_LENGTH].counts[0]).text,
                                        cli_count((int64_t)tests[MEASURE_LENGTH].counts[1]).text);
    Table *table = document_table(&document, "contrast", title, columns, SK_COUNT(columns));
    table->note =
        sk_arena_format(arena,
                        "Wilcoxon's rank-sum test (%s). The effect runs from -1, when all "
                        "of the first epoch's values are the lower, to +1.",
                        ALTERNATIVES[alternative]);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        add_measure_cells(table, measure, &tests[measure]);
    }
    say_sources(&document, seats, sources);
    cli_print_document(&document, 0);
    document_free(&document);
}

// --expect can use MEASURE.FIGURE, by the keys of --json.
static const char *const FIGURES[] = {"a", "b", "effect", "statistic", "p", "p_holm"};

enum {
    EXPECTED_COUNT = MEASURE_COUNT * SK_COUNT(FIGURES)
};

static bool compile_expectations(const CliArgs *args, SkArena *arena, CliExpectations *expectations,
                                 SkError *error) {
    const char **names = SK_NEW(arena, const char *, EXPECTED_COUNT);
    for (size_t i = 0; i < EXPECTED_COUNT; i++) {
        names[i] = sk_arena_format(arena, "%s.%s", MEASURE_NAMES[i / SK_COUNT(FIGURES)].key,
                                   FIGURES[i % SK_COUNT(FIGURES)]);
    }
    return cli_expect_compile(args, names, EXPECTED_COUNT, arena, expectations, error);
}

static bool meets_expectations(const CliExpectations *expectations, const Seat seats[2],
                               const MeasureTest *tests, SkArena *arena) {
    double values[EXPECTED_COUNT];
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++) {
        const MeasureTest *test = &tests[measure];
        const double own[SK_COUNT(FIGURES)] = {test->means[0],    test->means[1],
                                               test->test.effect, test->test.statistic,
                                               test->test.p,      test->p_holm};
        memcpy(values + measure * SK_COUNT(FIGURES), own, sizeof own);
    }
    return cli_expect_holds(expectations, values,
                            sk_arena_format(arena, "epochs %" PRId64 " and %" PRId64,
                                            seats[0].epoch.id, seats[1].epoch.id));
}

static CliStatus test_and_show(const CliArgs *args, SkArena *arena, SkError *error) {
    CliExpectations expectations;
    compile_expectations(args, arena, &expectations, error);
    int alternative = TWO_SIDED;
    SkSquad side = SK_RED;
    cli_choice(args, &ALTERNATIVE, ALTERNATIVES, SK_COUNT(ALTERNATIVES), sizeof *ALTERNATIVES,
               &alternative, error);
    cli_side(args, &SIDE, &side, error);
    LabStore *store = error->count ? NULL : lab_open(args->db, LAB_READ, error);
    if (!store) {
        return CLI_ERROR;
    }
    Seat seats[2] = {{.squad = side}, {.squad = side}};
    MeasureTest tests[MEASURE_COUNT];
    Sources sources = {0};
    const bool tested = find_epoch(store, args->operands.items[0], &seats[0].epoch, error) &&
                        find_epoch(store, args->operands.items[1], &seats[1].epoch, error) &&
                        read_sources(store, seats, arena, &sources, error) &&
                        test_epoch_measures(store, seats, (Alternative)alternative, tests, error);
    lab_close(store);
    if (!tested) {
        return CLI_ERROR;
    }
    if (args->json) {
        print_json(&sources, tests);
    } else {
        print_tests(seats, &sources, (Alternative)alternative, tests);
    }
    if (seats[0].epoch.seed == seats[1].epoch.seed) {
        cli_note(args,
                 "These epochs share a seed, so they are not independent as the test assumes. "
                 "Run one with another --seed, or use `compare --measures`.");
    }
    return meets_expectations(&expectations, seats, tests, arena) ? CLI_DONE : CLI_UNEXPECTED;
}

static CliStatus contrast(const CliArgs *args, SkError *error) {
    SkArena arena = {0};
    const CliStatus status = test_and_show(args, &arena, error);
    sk_arena_free(&arena);
    return status;
}

const CliCommand CLI_CONTRAST_COMMAND = {
    .name = "contrast",
    .operands = "EPOCH EPOCH",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "test damage, survival and more between two stored epochs",
    .details =
        "--expect can use MEASURE.FIGURE, as in damage.p_holm. The measures are damage, survival,\n"
        "accuracy, healing, length, time_to_win, stuck, action_changes, decision_ns and\n"
        "game_p99_tick_ns. The figures are a and b (the means of the two epochs), effect,\n"
        "statistic, p and p_holm.",
    .options = (const CliOption *const[]){&SIDE, &ALTERNATIVE, &CLI_EXPECT, &CLI_DB, &CLI_JSON,
                                          &CLI_QUIET, NULL},
    .run = contrast,
};
