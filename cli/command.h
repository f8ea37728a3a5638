// The interface of a command: one file in cli/commands/ that defines `const CliCommand
// CLI_NAME_COMMAND`, and one line in cli/commands.def.
#pragma once

#include "cli/args/options.h"

// The values are exit statuses, but CLI_ERROR takes its status from the SkError, which main prints.
typedef enum {
    CLI_DONE = 0,
    CLI_ERROR = 1,
    CLI_UNEXPECTED = 3,
    CLI_INTERRUPTED = 130
} CliStatus;

enum {
    CLI_ANY_NUMBER = INT32_MAX
};

typedef struct CliCommand {
    const char *name;
    const char *operands; // for --help: "SCENARIO..."
    int least_operands, most_operands;
    const char *summary;             // one line, no full stop
    const char *details;             // the end of its --help; may be NULL
    const CliOption *const *options; // ends with NULL
    CliStatus (*run)(const CliArgs *args, SkError *error);
} CliCommand;

#define CLI_COMMAND(NAME) extern const CliCommand CLI_##NAME##_COMMAND;
#include "cli/commands.def"
#undef CLI_COMMAND

static inline CliStatus cli_status(bool ok) {
    return ok ? CLI_DONE : CLI_ERROR;
}
