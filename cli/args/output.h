// What the commands that write files share.
#pragma once

#include "cli/args/options.h"
#include "lab/output/output.h"

extern const CliOption CLI_OVERWRITE;

// `purpose` is stored with the files, so a new wording disowns those that were written before.
LabOutput cli_output(const CliArgs *args, const char *purpose);
