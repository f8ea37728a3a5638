// Defines the shared options, and reads options' values.
#include "cli/args/options.h"

#include "cli/command.h"
#include "sim/base/portable_paths.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const CliOption CLI_DB = {"db", "FILE", "the results database (results/skirmish.db)", false};
const CliOption CLI_GAMES = {"games", "N", "how many games (1000, unless said below)", false};
const CliOption CLI_SEED = {"seed", "S", "the seed of all chance, any 64-bit value (1)", false};
const CliOption CLI_JOBS = {"jobs", "N", "threads (the cores available)", false};
const CliOption CLI_SET = {"set", "PATH=VALUE", "change a value: types.soldier.damage=15", true};
const CliOption CLI_SHARD = {"shard", "I/N", "play only share I of N, to merge later", false};
const CliOption CLI_LOG = {"log", "all|results", "store every action, or results only (all)",
                           false};
const CliOption CLI_JSON = {"json", NULL, "print one JSON object", false};
const CliOption CLI_QUIET = {"quiet", NULL, "print no progress or notes", false};
const CliOption CLI_EXPECT = {"expect", "EXPRESSION", "exit 3 unless this holds of the result",
                              true};
const CliOption CLI_OUT = {"out", "DIR", "the folder to write to", false};
const CliOption CLI_RED = {"red", "LINEUP", "red's lineup (the scenario's)", false};
const CliOption CLI_BLUE = {"blue", "LINEUP", "blue's lineup (the scenario's)", false};
const CliOption CLI_TICK = {"tick", "N", "a tick of the game, from 0; ten make a second", false};
const CliOption CLI_PLUGIN = {"plugin", "FILE.so", "load your own methods, senses and actions",
                              true};
const CliOption CLI_AGENT = {"agent", "NAME[@VERSION]=COMMAND",
                             "an outside program, which lineups can then name", true};
const CliOption CLI_AGENT_TIMEOUT = {"agent-timeout", "SECONDS",
                                     "how long it may take to answer (10)", false};
const CliOption CLI_FILE = {"file", "FILE", "take the scenarios and options from this JSON file",
                            false};
const CliOption CLI_HELP = {"help", NULL, "print this text", false};

CliList cli_values(const CliArgs *args, const CliOption *option) {
    for (int i = 0; args->command->options[i]; i++) {
        if (args->command->options[i] == option) {
            return args->values[i];
        }
    }
    return (CliList){0};
}

bool cli_given(const CliArgs *args, const CliOption *option) {
    return cli_values(args, option).count > 0;
}

const char *cli_value(const CliArgs *args, const CliOption *option, const char *otherwise) {
    const CliList values = cli_values(args, option);
    return values.count ? values.items[0] : otherwise;
}

bool cli_parse_integer(const char *text, const char *place, int64_t low, int64_t high, int64_t *out,
                       SkError *error) {
    char *end = NULL;
    errno = 0;
    const int64_t value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < low || value > high) {
        return sk_reject(error, "%s: \"%s\" is not a whole number from %" PRId64 " to %" PRId64,
                         place, text, low, high);
    }
    *out = value;
    return true;
}

bool cli_parse_choice(const char *text, const char *place, const void *rows, size_t count,
                      size_t row_size, int *out, SkError *error) {
    const int row = sk_find_row(text, rows, count, row_size);
    if (row < 0) {
        SkHint hint = {.typed = text};
        sk_hint_offer_rows(&hint, rows, count, row_size);
        return sk_reject(error, "%s: no choice \"%s\"%s", place, text, sk_hint_text(&hint));
    }
    *out = row;
    return true;
}

typedef struct {
    char text[64];
} OptionName;

static OptionName dashed(const CliOption *option) {
    OptionName name;
    snprintf(name.text, sizeof name.text, "--%s", option->name);
    return name;
}

bool cli_integer(const CliArgs *args, const CliOption *option, int64_t low, int64_t high,
                 int64_t *out, SkError *error) {
    const char *text = cli_value(args, option, NULL);
    return !text || cli_parse_integer(text, dashed(option).text, low, high, out, error);
}

bool cli_choice(const CliArgs *args, const CliOption *option, const void *rows, size_t count,
                size_t row_size, int *out, SkError *error) {
    const char *text = cli_value(args, option, NULL);
    return !text || cli_parse_choice(text, dashed(option).text, rows, count, row_size, out, error);
}

static void put_shell_word(FILE *out, const char *word) {
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++) {
        plain &= isalnum((unsigned char)*c) || strchr("-_./=,:+@%", *c);
    }
    fputs(plain ? " " : " '", out);
    for (const char *c = word; *c; c++) {
        fputs(*c == '\'' ? "'\\''" : (char[]){*c, '\0'}, out);
    }
    fputs(plain ? "" : "'", out);
}

const char *cli_shell_line(const char *start, int argc, const char *const *argv, SkArena *arena) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    for (int i = 0; i < argc; i++) {
        put_shell_word(out, argv[i]);
    }
    fclose(out);
    // The line is stored, and shown in reports.
    const char *line = sk_arena_format(arena, "%s%s", start, sk_paths_portable(text, NULL, arena));
    free(text);
    return line;
}

void cli_extend_line(CliArgs *args, const char *word) {
    args->line = cli_shell_line(args->line, 1, &word, &args->arena);
}
