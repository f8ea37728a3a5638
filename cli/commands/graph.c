// `skirmish graph`: draws a brain with Graphviz.
#include "analysis/inspect/brain_graph.h"
#include "game/match/brain_library.h"

#include "analysis/inspect/node_time.h"
#include "cli/args/output.h"
#include "cli/command.h"
#include "cli/play.h"
#include "cli/print/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const CliOption OUT = {"out", "FILE", "write .svg, .png, .pdf or .dot; else DOT is printed",
                              false};
static const CliOption EPOCH = {"epoch", "N", "colour nodes by their share of time in it", false};
static const CliOption SCENARIO = {"scenario", "SCENARIO",
                                   "whose own types and tags the brain uses", false};

static bool write_graph(const CliArgs *args, const Graph *graph, SkError *error) {
    static const char *const FORMATS[] = {"svg", "png", "pdf", "dot"};
    const char *path = cli_value(args, &OUT, NULL);
    if (!path) {
        char *dot = graph_dot(graph);
        fputs(dot, stdout);
        free(dot);
        return true;
    }
    const char *dot = strrchr(path, '.');
    int format = 0;
    return cli_parse_choice(dot ? dot + 1 : "", "--out: the file's extension", FORMATS,
                            SK_COUNT(FORMATS), sizeof *FORMATS, &format, error) &&
           graph_draw(graph, FORMATS[format], cli_output(args, "brain graph"), path, error);
}

static bool draw_as_played(const CliArgs *args, int64_t epoch, SkError *error) {
    LabStore *store = lab_open(args->db, LAB_READ, error);
    NodeTimeShares shares = {0};
    bool ok = store && node_time_read(&shares, store, epoch, args->operands.items[0],
                                      args->extensions, error);
    if (ok) {
        char *title = sk_format("%s in epoch %" PRId64 ": shares of %s agent-ticks",
                                shares.brain->name, epoch, cli_count(shares.ticks).text);
        ok = write_graph(args, &(Graph){shares.brain->brain, title, shares.shares, NULL}, error);
        free(title);
    }
    sk_match_destroy(shares.match);
    lab_close(store);
    return ok;
}

// A match's brains are canonical, so they have lost the names of the brains that they use.
// NULL if `name` leads to no file.
static const SkBrain *compile_as_written(const char *name, const char *scenario, SkMatch *match) {
    SkFiles files = {0};
    files.scenario_folder = sk_path_folder(scenario, &files.arena);
    char *file = sk_arena_format(&files.arena, "%.*s", (int)strcspn(name, "("), name);
    const cJSON text = {.type = cJSON_String, .valuestring = file};
    const SkJson at = sk_json_root(&text, "BRAIN");
    const SkBrainLibrary library = sk_library_of_files(&files);
    SkBrainDef def = {.host = &match->host, .library = &library};
    SkError unwanted = {0};
    const SkBrain *brain = sk_files_open(&files, &at, SK_BRAIN_FILE, &def.source, &unwanted)
                               ? sk_brain_compile(&def, &match->arena, &unwanted)
                               : NULL;
    sk_files_free(&files);
    return brain;
}

// The brain is compiled as it would be to play, so nodes have the names that logs give them.
static bool draw_from_file(const CliArgs *args, SkError *error) {
    SkLoader *loader = cli_loader(args, error);
    const char *name = args->operands.items[0], *scenario = cli_value(args, &SCENARIO, "duel");
    char *lineup = sk_format("all=%s", name);
    SkMatch *match = loader ? sk_match_load(loader, scenario, lineup, NULL, error) : NULL;
    const SkMatchBrain *brain = match ? &match->brains[match->roles[0].brain] : NULL;
    const bool ok = brain && write_graph(args,
                                         &(Graph){brain->brain, brain->name, NULL,
                                                  compile_as_written(name, scenario, match)},
                                         error);
    sk_match_destroy(match);
    free(lineup);
    sk_loader_destroy(loader);
    return ok;
}

static CliStatus graph(const CliArgs *args, SkError *error) {
    int64_t epoch = 0;
    return cli_status(cli_integer(args, &EPOCH, 1, INT64_MAX, &epoch, error) &&
                      (epoch ? draw_as_played(args, epoch, error) : draw_from_file(args, error)));
}

const CliCommand CLI_GRAPH_COMMAND = {
    .name = "graph",
    .operands = "BRAIN",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "draw a brain with Graphviz",
    .details =
        "As in `skirmish graph bt --out bt.svg`. With --epoch, the brain is drawn as it was\n"
        "then, and a node's share includes the nodes under it.",
    .options = (const CliOption *const[]){&OUT, &CLI_OVERWRITE, &EPOCH, &SCENARIO, &CLI_DB,
                                          &CLI_PLUGIN, NULL},
    .run = graph,
};
