// A progress bar with the time left, on standard error when that is a terminal and not --quiet.
#pragma once

#include "cli/args/options.h"
#include "lab/runner/play.h"

typedef struct {
    bool wanted, drawn;
    bool logged, warned; // for the warning of a disk that is too small
} CliProgress;

CliProgress cli_progress(const CliArgs *args);
// The `watch` callback of a LabPlan, whose context is a CliProgress.
void cli_progress_watch(void *context, const LabProgress *progress);
void cli_progress_clear(CliProgress *bar);
