// --plugin and --agent: the user's own code.
#pragma once

#include "cli/args/options.h"

// Sets `args->extensions` from --plugin, --agent and --agent-timeout.
bool cli_load_extensions(CliArgs *args, SkError *error);
// What the same command does after an interruption, to end a sentence with.
const char *cli_resume_advice(const CliArgs *args);
