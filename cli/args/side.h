// Options that name a side: red or blue.
#pragma once

#include "cli/args/options.h"

// Reads an option whose value is red or blue; red when it is absent.
static inline bool cli_side(const CliArgs *args, const CliOption *option, SkSquad *side,
                            SkError *error) {
    const char *const names[] = {sk_squad_name(SK_RED), sk_squad_name(SK_BLUE)};
    int choice = SK_RED;
    const bool valid =
        cli_choice(args, option, names, SK_COUNT(names), sizeof *names, &choice, error);
    *side = (SkSquad)choice;
    return valid;
}
