// Runs another program, without a shell. Its standard output is discarded.
#pragma once

#include "sim/base/error.h"

#include <sys/resource.h>

typedef struct {
    const char *const *arguments; // the first is looked up on PATH; ends with NULL
    const char *folder;           // to run in; NULL for the current one
} Process;

// Waits for it, and fails unless it exits with 0. `usage` may be NULL.
bool process_run(const Process *process, struct rusage *usage, SkError *error);
