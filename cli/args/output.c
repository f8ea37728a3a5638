// Defines --overwrite, and builds a command's LabOutput.
#include "cli/args/output.h"

const CliOption CLI_OVERWRITE = {"overwrite", NULL, "replace files that you wrote or changed, too",
                                 false};

LabOutput cli_output(const CliArgs *args, const char *purpose) {
    return (LabOutput){purpose, .overwrite = cli_given(args, &CLI_OVERWRITE)};
}
