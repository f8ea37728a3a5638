// --file: a command's options as one JSON object, to keep with a paper.
#pragma once

#include "cli/args/options.h"

// Fills in the operands and options that the command line lacks.
bool cli_read_options_file(CliArgs *args, const char *path, SkError *error);
