// --overwrite, for the commands that write files.
#pragma once

#include "cli/args/options.h"
#include "lab/output/output.h"

extern const CliOption CLI_OVERWRITE;

// `purpose` is stored with the files, so after a new wording, earlier files count as the user's.
LabOutput cli_output(const CliArgs *args, const char *purpose);
