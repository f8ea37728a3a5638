// The parser of the command line.
#pragma once

#include "cli/command.h"

// argv[0] is the command's name. Release with sk_arena_free(&args->arena), also after errors.
bool cli_parse(const CliCommand *command, int argc, char **argv, CliArgs *args, SkError *error);
