#include "cli/args/options.h"

#include "cli/args/options_file.h"
#include "cli/command.h"
#include "lab/runner/thread_pool.h"
#include "sim/base/portable_paths.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_GAMES = 1000,
    MOST_JOBS = 1024,
    OPERAND = 1,        // what getopt_long returns for one
    FIRST_OPTION = 256, // and for the command's first option
    HELP = 'h'
};

const CliOption CLI_DB = {"db", "FILE", "the results database (results/skirmish.db)", false};
const CliOption CLI_GAMES = {"games", "N", "how many games (1000)", false};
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
} Dashed;

static Dashed dashed(const CliOption *option) {
    Dashed name;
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

// A negative seed stands for its 64 bits, as in most languages.
static bool read_seed(const char *text, uint64_t *seed, SkError *error) {
    const int base = strcasestr(text, "0x") ? 16 : 10;
    char *end = NULL;
    errno = 0;
    *seed = strchr(text, '-') ? (uint64_t)strtoll(text, &end, base) : strtoull(text, &end, base);
    return (!errno && end != text && !*end) ||
           sk_reject(error, "--seed: \"%s\" is not a whole number that fits in 64 bits", text);
}

static bool read_shard(const char *text, LabShard *shard, SkError *error) {
    char *end = NULL;
    const int64_t index = strtoll(text, &end, 10);
    const int64_t count = *end == '/' ? strtoll(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > LAB_MAX_GAMES) {
        return sk_reject(error, "--shard: \"%s\" is not I/N with I from 1 to N, such as 2/8", text);
    }
    *shard = (LabShard){(int32_t)index, (int32_t)count};
    return true;
}

static bool read_common_options(CliArgs *args, SkError *error) {
    static const char *const DETAILS[] = {[LAB_LOG_ALL] = "all", [LAB_LOG_RESULTS] = "results"};
    int64_t jobs = lab_cores();
    int detail = LAB_LOG_ALL;
    args->games = DEFAULT_GAMES;
    cli_integer(args, &CLI_GAMES, 1, LAB_MAX_GAMES, &args->games, error);
    cli_integer(args, &CLI_JOBS, 1, MOST_JOBS, &jobs, error);
    cli_choice(args, &CLI_LOG, DETAILS, SK_COUNT(DETAILS), sizeof *DETAILS, &detail, error);
    read_seed(cli_value(args, &CLI_SEED, "1"), &args->seed, error);
    read_shard(cli_value(args, &CLI_SHARD, "1/1"), &args->shard, error);
    args->db = cli_value(args, &CLI_DB, "results/skirmish.db");
    args->jobs = (int)jobs;
    args->detail = (LabDetail)detail;
    args->json = cli_given(args, &CLI_JSON);
    args->quiet = cli_given(args, &CLI_QUIET);
    return error->count == 0;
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

static const char *shell_line(const char *start, int argc, const char *const *argv,
                              SkArena *arena) {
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
    args->line = shell_line(args->line, 1, &word, &args->arena);
}

static bool read_file(CliArgs *args, SkError *error) {
    const char *path = cli_value(args, &CLI_FILE, NULL);
    return !path || cli_read_options_file(args, path, error);
}

static bool reject_unknown(const CliCommand *command, const char *typed, SkError *error) {
    SkHint hint = {.typed = typed + strspn(typed, "-")};
    for (const CliOption *const *option = command->options; *option; option++) {
        sk_hint_offer(&hint, (*option)->name);
    }
    return sk_reject(error, "%s: no option \"%s\"%s", command->name, typed, sk_hint_text(&hint));
}

static bool take_option(CliArgs *args, int index, const char *value, SkError *error) {
    const CliOption *option = args->command->options[index];
    CliList *values = &args->values[index];
    if (option->value && (!value || !*value || strncmp(value, "--", 2) == 0)) {
        return sk_reject(error, "--%s needs a value: --%s %s", option->name, option->name,
                         option->value);
    }
    if (option->value && values->count && !option->repeats) {
        return sk_reject(error, "--%s is given twice; keep one", option->name);
    }
    values->items[values->count++] = value;
    return true;
}

static bool read_words(CliArgs *args, int argc, char **argv, const struct option *table,
                       SkError *error) {
    optind = 0;
    for (int word = 1, code; (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1;
         word = optind) {
        if (code == OPERAND) {
            args->operands.items[args->operands.count++] = optarg;
        } else if (code == HELP) {
            args->help = true;
        } else if (code == '?' && optopt >= FIRST_OPTION) {
            return sk_reject(error, "--%s takes no value", table[optopt - FIRST_OPTION].name);
        } else if (code == '?') {
            return reject_unknown(args->command, argv[word], error);
        } else if (!take_option(args, (code == ':' ? optopt : code) - FIRST_OPTION,
                                code == ':' ? NULL : optarg, error)) {
            return false;
        }
    }
    while (optind < argc) {
        args->operands.items[args->operands.count++] = argv[optind++];
    }
    return true;
}

static bool check_operands(const CliArgs *args, SkError *error) {
    const CliCommand *command = args->command;
    if (args->operands.count < command->least_operands) {
        return sk_reject(error, "%s needs %s; see `skirmish %s --help`", command->name,
                         command->operands, command->name);
    }
    if (args->operands.count > command->most_operands) {
        return sk_reject(error, "%s: \"%s\" is one word too many; usage: skirmish %s %s",
                         command->name, args->operands.items[command->most_operands], command->name,
                         command->operands);
    }
    return true;
}

bool cli_parse(const CliCommand *command, int argc, char **argv, CliArgs *args, SkError *error) {
    int count = 0;
    while (command->options[count]) {
        count++;
    }
    *args = (CliArgs){.command = command};
    args->line = shell_line("skirmish", argc, (const char *const *)argv, &args->arena);
    args->operands.items = SK_NEW(&args->arena, const char *, argc);
    args->values = SK_NEW(&args->arena, CliList, count);
    struct option *table = SK_NEW(&args->arena, struct option, count + 2);
    for (int i = 0; i < count; i++) {
        const CliOption *option = command->options[i];
        table[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_OPTION + i};
        args->values[i].items = SK_NEW(&args->arena, const char *, argc);
    }
    table[count] = (struct option){CLI_HELP.name, no_argument, NULL, HELP};
    return read_words(args, argc, argv, table, error) &&
           (args->help || (read_file(args, error) && check_operands(args, error) &&
                           read_common_options(args, error)));
}
