// The options and the text of `new map`.
#pragma once

#include "cli/args/options.h"

#include <skirmish/math.h>

extern const CliOption CLI_GENERATE, CLI_SIZE, CLI_DENSITY, CLI_PASSAGE, CLI_CLEARING, CLI_MAP_SEED,
    CLI_ASYMMETRIC;
#define CLI_MAP_OPTIONS                                                                            \
    &CLI_GENERATE, &CLI_SIZE, &CLI_DENSITY, &CLI_PASSAGE, &CLI_CLEARING, &CLI_MAP_SEED,            \
        &CLI_ASYMMETRIC

// A map file with room for two bases, or NULL on errors. Release with free().
char *cli_new_map(const CliArgs *args, SkVec2 bases[2], SkError *error);
