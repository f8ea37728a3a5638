// `skirmish report`: writes the report on a database.
#include "analysis/report/report.h"
#include "cli/args/output.h"
#include "cli/command.h"
#include "cli/print/text.h"
#include "web/server/replay.h"

#include <string.h>

static const CliOption PLOTS = {"plots", "png|pdf", "draw each plot in this format too", false};
static const CliOption ENGINE = {"engine", "HASH", "whose games to cover (the one last played)",
                                 false};
static const CliOption LINEUP = {"lineup", "LABEL",
                                 "cover only the games among these lineups, or all of one's", true};
static const CliOption EPOCH = {"epoch", "N[-M]", "cover only these epochs", true};
static const CliOption NO_TITLES = {"no-titles", NULL, "draw no title on the plots, as for a paper",
                                    false};

static EpochRange read_range(char *text, SkError *error) {
    EpochRange range = {0};
    const char *first = *text == '-' ? strsep(&text, "") : strsep(&text, "-");
    if (cli_parse_integer(first, "--epoch", 1, INT64_MAX, &range.first, error)) {
        cli_parse_integer(text ? text : first, "--epoch", range.first, INT64_MAX, &range.last,
                          error);
    }
    return range;
}

static ReportScope read_scope(const CliArgs *args, SkArena *arena, SkError *error) {
    const CliList lineups = cli_values(args, &LINEUP), epochs = cli_values(args, &EPOCH);
    EpochRange *ranges = SK_NEW(arena, EpochRange, epochs.count);
    for (int i = 0; i < epochs.count; i++) {
        ranges[i] = read_range(sk_arena_text(arena, epochs.items[i]), error);
    }
    return (ReportScope){cli_value(args, &ENGINE, NULL), lineups.items, (size_t)lineups.count,
                         ranges, (size_t)epochs.count};
}

static bool write_replay(FILE *out, const LabHistory *history, SkError *error) {
    return web_write_replay(out, history, NULL, error);
}

static CliStatus report(const CliArgs *args, SkError *error) {
    static const char *const FORMATS[] = {"svg", "png", "pdf"};
    int format = 0;
    cli_choice(args, &PLOTS, FORMATS, SK_COUNT(FORMATS), sizeof *FORMATS, &format, error);
    Document document = {.title = "Skirmish report", .style.untitled = cli_given(args, &NO_TITLES)};
    const ReportScope scope = read_scope(args, &document.arena, error);
    const DocumentFiles files = {cli_value(args, &CLI_OUT, "results/report"),
                                 format ? FORMATS[format] : NULL,
                                 .output = cli_output(args, "report pages")};
    LabStore *store = error->count || !document_check(files, "", error)
                          ? NULL
                          : lab_open(args->db, LAB_READ, error);
    if (!store) {
        document_free(&document);
        return CLI_ERROR;
    }
    const bool built = report_build(&document, store, &scope, write_replay, error);
    lab_close(store);
    const bool written = built && document_write(&document, files, error);
    if (written) {
        cli_note(args, "Wrote %s/index.html; its tables and plots are beside it.", files.folder);
    }
    document_free(&document);
    return cli_status(written);
}

const CliCommand CLI_REPORT_COMMAND = {
    .name = "report",
    .operands = "",
    .summary = "write the database's results as a page, tables and plots",
    .details =
        "The folder (results/report) gets index.html, which stands alone; index.md; each table\n"
        "as CSV and LaTeX; and each plot as SVG, with its data. The games to watch are "
        "game-N.html.",
    .options = (const CliOption *const[]){&CLI_OUT, &CLI_OVERWRITE, &CLI_DB, &LINEUP, &EPOCH,
                                          &ENGINE, &PLOTS, &NO_TITLES, &CLI_QUIET, NULL},
    .run = report,
};
