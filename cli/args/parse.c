// Parses a command line with getopt_long(), adds --file, and checks the common options.
#include "cli/args/parse.h"

#include "cli/args/options_file.h"
#include "lab/runner/thread_pool.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_GAMES = 1000,
    MOST_JOBS = 1024,
    OPERAND = 1,        // what getopt_long returns for one
    FIRST_OPTION = 256, // and for the command's first option
    HELP = 'h'
};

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
    args->line = cli_shell_line("skirmish", argc, (const char *const *)argv, &args->arena);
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
