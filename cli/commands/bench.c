// `skirmish bench`: runs benchmark suites, stores their timings, and compares builds.
#include "analysis/bench/machine.h"
#include "analysis/bench/regressions.h"
#include "analysis/bench/suites.h"
#include "cli/args/output.h"
#include "cli/command.h"
#include "cli/print/document.h"
#include "cli/print/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define SUITE_ROW(suite) &(suite),
static const BenchSuite *const SUITES[] = {BENCH_SUITES(SUITE_ROW)};
#undef SUITE_ROW

enum {
    SUITE_COUNT = SK_COUNT(SUITES),
    COMMON_OPTIONS = 8,
    USUAL_TOLERANCE = 10 // per cent
};

static const CliOption QUICK = {"quick", NULL, "smaller inputs and fewer repeats", false};
static const CliOption AGAINST = {
    "against", "RUN|last", "compare with that stored run; exit 3 if anything is slower", false};
static const CliOption TOLERANCE = {
    "tolerance", "PERCENT", "by how much beyond their spread timings may differ (10)", false};
static const CliOption STORED = {"stored", "RUN",
                                 "with --against: measure nothing, and compare this run", false};

// The suites' options aren't constants in this file, so they are filled in once, before main().
static CliOption suite_options[SUITE_COUNT][BENCH_MAX_OPTIONS];
static const CliOption *options[COMMON_OPTIONS + SUITE_COUNT * BENCH_MAX_OPTIONS + 1] = {
    &QUICK, &AGAINST, &TOLERANCE, &STORED, &CLI_DB, &CLI_OUT, &CLI_OVERWRITE, &CLI_QUIET};

__attribute__((constructor)) static void list_suite_options(void) {
    const CliOption **next = &options[COMMON_OPTIONS];
    for (size_t s = 0; s < SUITE_COUNT; s++) {
        for (size_t i = 0; i < BENCH_MAX_OPTIONS && SUITES[s]->options[i].name; i++) {
            const BenchOption *option = &SUITES[s]->options[i];
            suite_options[s][i] = (CliOption){option->name, "N", option->meaning, false};
            *next++ = &suite_options[s][i];
        }
    }
}

typedef struct {
    bool wanted;
    Bench bench;
    const char **files;
} SuiteChoice;

static bool ends_with(const char *text, const char *suffix) {
    const size_t length = strlen(text);
    return length > strlen(suffix) && strcasecmp(text + length - strlen(suffix), suffix) == 0;
}

// A word names a suite, or a file for the suite that reads its kind.
static bool take_operand(const char *word, SuiteChoice *choices, SkError *error) {
    SkHint hint = {.typed = word};
    for (size_t s = 0; s < SUITE_COUNT; s++) {
        const bool is_file = SUITES[s]->file_suffix && ends_with(word, SUITES[s]->file_suffix);
        if (is_file) {
            choices[s].files[choices[s].bench.file_count++] = word;
        }
        if (is_file || strcasecmp(word, SUITES[s]->name) == 0) {
            choices[s].wanted = true;
            return true;
        }
        sk_hint_offer(&hint, SUITES[s]->name);
    }
    return sk_reject(error, "bench: no suite \"%s\", nor a kind of file that one reads%s", word,
                     sk_hint_text(&hint));
}

static void take_options(const CliArgs *args, size_t suite, SuiteChoice *choice, SkError *error) {
    for (size_t i = 0; i < BENCH_MAX_OPTIONS && SUITES[suite]->options[i].name; i++) {
        const BenchOption *option = &SUITES[suite]->options[i];
        int64_t value = option->fallback;
        cli_integer(args, &suite_options[suite][i], option->lowest, option->highest, &value, error);
        choice->bench.options[i] = (int)value;
        if (!choice->wanted && cli_given(args, &suite_options[suite][i])) {
            sk_reject(error, "--%s belongs to the suite \"%s\"; name it too", option->name,
                      SUITES[suite]->name);
        }
    }
}

static bool choose(const CliArgs *args, Document *document, SuiteChoice *choices, SkError *error) {
    for (size_t s = 0; s < SUITE_COUNT; s++) {
        const char **files = SK_NEW(&document->arena, const char *, args->operands.count);
        const Bench bench = {.quick = cli_given(args, &QUICK),
                             .files = files,
                             .document = document,
                             .error = error,
                             .suite = SUITES[s]->name};
        choices[s] = (SuiteChoice){args->operands.count == 0, bench, files};
    }
    for (int i = 0; i < args->operands.count; i++) {
        take_operand(args->operands.items[i], choices, error);
    }
    for (size_t s = 0; s < SUITE_COUNT; s++) {
        take_options(args, s, &choices[s], error);
    }
    return error->count == 0;
}

static const char *chosen_suites(const SuiteChoice *choices, SkArena *arena) {
    const char *names = "";
    for (size_t s = 0; s < SUITE_COUNT; s++) {
        if (choices[s].wanted) {
            names = sk_arena_format(arena, "%s%s\"%s\"", names, *names ? "," : "", SUITES[s]->name);
        }
    }
    return sk_arena_format(arena, "[%s]", names);
}

// A suite's tables and plots start with its name.
static const char *part_names(const SuiteChoice *choices, SkArena *arena) {
    const char *names = "changes";
    for (size_t s = 0; s < SUITE_COUNT; s++) {
        if (choices[s].wanted) {
            names = sk_arena_format(arena, "%s|%s?(-*)", names, SUITES[s]->name);
        }
    }
    return names;
}

static bool read_comparison(const CliArgs *args, BenchComparison *comparison, SkError *error) {
    int64_t percent = USUAL_TOLERANCE;
    cli_integer(args, &TOLERANCE, 0, INT32_MAX, &percent, error);
    comparison->tolerance = (double)percent / 100;
    cli_integer(args, &STORED, 1, INT64_MAX, &comparison->after, error);
    if (strcasecmp(cli_value(args, &AGAINST, "last"), "last") != 0) {
        cli_integer(args, &AGAINST, 1, INT64_MAX, &comparison->before, error);
    }
    if (!cli_given(args, &AGAINST) && (cli_given(args, &STORED) || cli_given(args, &TOLERANCE))) {
        sk_reject(error, "--stored and --tolerance are for comparing; add --against RUN");
    }
    if (cli_given(args, &STORED) && (args->operands.count > 0 || cli_given(args, &QUICK))) {
        sk_reject(error, "--stored measures nothing, so it takes no suites and no --quick");
    }
    return error->count == 0;
}

static bool find_baseline_run(LabStore *store, const LabBenchRun *facts, int64_t *run,
                              SkError *error) {
    *run = *run ? *run : lab_last_other_bench_run(store, facts);
    return *run ? check_comparable(store, *run, facts, error)
                : sk_reject(error,
                            "--against: %s has no run of another build with these suites, on %s, "
                            "%s --quick; run that "
                            "build's `bench` with this --db first",
                            lab_path(store), facts->processor, facts->quick ? "with" : "without");
}

// Each suite is printed and stored as it ends. Returns the run's number, or 0 on errors.
static int64_t measure(const CliArgs *args, Document *document, SuiteChoice *choices,
                       LabStore *store, const LabBenchRun *facts, SkError *error) {
    document_text(document, PART_PARAGRAPH, describe_machine(&document->arena));
    document_say(
        document,
        "Times are medians of repeats after a warm-up; ± is half the interquartile range.");
    int64_t run = 0;
    size_t printed = 0;
    for (size_t s = 0; s < SUITE_COUNT; s++) {
        if (choices[s].wanted) {
            document_text(document, PART_HEADING, SUITES[s]->name);
            cli_note(args, "Measuring %s: %s", SUITES[s]->name, SUITES[s]->meaning);
            if (!SUITES[s]->run(&choices[s].bench) ||
                !(run = lab_store_timings(store, run, facts, choices[s].bench.timings, error))) {
                return 0;
            }
            cli_print_document(document, printed);
            printed = document->part_count;
        }
    }
    cli_note(args, "Stored the timings as run %" PRId64 " of %s.", run, args->db);
    return run;
}

static CliStatus bench(const CliArgs *args, SkError *error) {
    Document document = {.title = "Skirmish benchmarks"};
    SuiteChoice choices[SUITE_COUNT] = {0};
    BenchComparison comparison = {0};
    const char *folder = cli_value(args, &CLI_OUT, NULL);
    const DocumentFiles files = {folder, .output = cli_output(args, "bench pages")};
    const bool compares = cli_given(args, &AGAINST), measures = !cli_given(args, &STORED);
    bool ok = choose(args, &document, choices, error) &&
              read_comparison(args, &comparison, error) &&
              (!folder || document_check(files, part_names(choices, &document.arena), error));
    LabStore *store = ok ? lab_open(args->db,
                                    !measures  ? LAB_READ
                                    : compares ? LAB_CHANGE
                                               : LAB_WRITE,
                                    error)
                         : NULL;
    LabBenchRun facts;
    ok =
        store &&
        (measures ? read_machine(&facts, cli_given(args, &QUICK),
                                 chosen_suites(choices, &document.arena), &document.arena, error)
                  : lab_read_bench_run(store, comparison.after, &facts, error)) &&
        (!compares || find_baseline_run(store, &facts, &comparison.before, error)) &&
        (!measures || (comparison.after = measure(args, &document, choices, store, &facts, error)));
    int slower = 0;
    const size_t printed = document.part_count;
    if (ok && compares && (ok = add_comparison(&document, store, comparison, &slower, error))) {
        cli_print_document(&document, printed);
    }
    lab_close(store);
    if (ok && folder && (ok = document_write(&document, files, error))) {
        cli_note(args, "Wrote %s/index.html", folder);
    }
    document_free(&document);
    return ok && slower > 0 ? CLI_UNEXPECTED : cli_status(ok);
}

const CliCommand CLI_BENCH_COMMAND = {
    .name = "bench",
    .operands = "[SUITE]... [FILE]...",
    .most_operands = CLI_ANY_NUMBER,
    .summary = "measure speed: tables, and with --out timing plots",
    .details =
        "With no SUITE, all are run. docs/development/benchmarks.md lists them. Timings are\n"
        "stored in --db, where `skirmish list benchmarks` shows the runs; `last` is the latest\n"
        "of another build.",
    .options = options,
    .run = bench,
};
