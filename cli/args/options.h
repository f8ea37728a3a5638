// Command-line options and their values. One that several commands take is defined once, here, so
// that it has one meaning everywhere; a command's own options are static in its file.
#pragma once

#include "lab/store/epoch.h"

typedef struct {
    const char *name;  // without the dashes
    const char *value; // for --help: "FILE"; NULL for a flag
    const char *meaning;
    bool repeats;
} CliOption;

extern const CliOption CLI_DB, CLI_GAMES, CLI_SEED, CLI_JOBS, CLI_SET, CLI_SHARD, CLI_LOG, CLI_JSON,
    CLI_QUIET, CLI_EXPECT, CLI_OUT, CLI_RED, CLI_BLUE, CLI_TICK, CLI_PLUGIN, CLI_AGENT,
    CLI_AGENT_TIMEOUT, CLI_FILE, CLI_HELP;

// What every command that plays games takes. One whose games don't depend on earlier ones adds
// CLI_SHARD.
#define CLI_PLAY_OPTIONS                                                                           \
    &CLI_GAMES, &CLI_SEED, &CLI_SET, &CLI_DB, &CLI_LOG, &CLI_JOBS, &CLI_PLUGIN, &CLI_AGENT,        \
        &CLI_AGENT_TIMEOUT, &CLI_JSON, &CLI_QUIET

typedef struct {
    const char **items;
    int count;
} CliList;

// A parsed command line.
typedef struct {
    const struct CliCommand *command;
    const char *line;   // the whole command, quoted for a shell
    const char *folder; // of --file, where names are also looked up; else NULL
    CliList operands;
    CliList *values; // for each of the command's options
    bool help;

    // The common options, checked, or their defaults.
    const char *db;
    int64_t games;
    uint64_t seed;
    int jobs;
    LabShard shard;
    LabDetail detail;
    bool json, quiet;
    SkExtensions *extensions; // --plugin and --agent, which main loads; NULL without them

    SkArena arena;
} CliArgs;

// `start`, followed by the words as a shell would need them quoted.
const char *cli_shell_line(const char *start, int argc, const char *const *argv, SkArena *arena);
// Appends a word to `args->line`.
void cli_extend_line(CliArgs *args, const char *word);

CliList cli_values(const CliArgs *args, const CliOption *option);
bool cli_given(const CliArgs *args, const CliOption *option);
const char *cli_value(const CliArgs *args, const CliOption *option, const char *otherwise);
// These leave `out` alone when the option is absent. A choice is the index of the table row that
// starts with the given name.
bool cli_integer(const CliArgs *args, const CliOption *option, int64_t low, int64_t high,
                 int64_t *out, SkError *error);
bool cli_choice(const CliArgs *args, const CliOption *option, const void *rows, size_t count,
                size_t row_size, int *out, SkError *error);
// The same for any text, such as an operand; messages start with `place`.
bool cli_parse_integer(const char *text, const char *place, int64_t low, int64_t high, int64_t *out,
                       SkError *error);
bool cli_parse_choice(const char *text, const char *place, const void *rows, size_t count,
                      size_t row_size, int *out, SkError *error);
