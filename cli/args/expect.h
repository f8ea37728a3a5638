// --expect: conditions on a command's result, in the language of brains.
#pragma once

#include "cli/args/options.h"
#include "sim/expr/expr.h"

typedef struct {
    CliList texts;
    const SkExpr **conditions;
    const char *const *names;
    size_t name_count;
} CliExpectations;

// Compiles every --expect over these names of numbers, which may have dots. Do it before
// anything is played.
bool cli_expect_compile(const CliArgs *args, const char *const *names, size_t name_count,
                        SkArena *arena, CliExpectations *out, SkError *error);
// Moves the conditions that use the names from `first` on to `out`. None may use both kinds.
bool cli_expect_split(CliExpectations *expectations, size_t first, SkArena *arena,
                      CliExpectations *out, SkError *error);
// `values` has one for each name; NaN makes comparisons false. Says on standard error which
// conditions are false of `subject`, and why. On false, return CLI_UNEXPECTED.
bool cli_expect_holds(const CliExpectations *expectations, const double *values,
                      const char *subject);
