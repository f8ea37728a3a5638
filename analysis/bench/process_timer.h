// Times this program as users meet it: whole processes, from start to exit, in a temporary folder.
#pragma once

#include "analysis/bench/bench.h"

typedef struct {
    Bench *bench;
    const char *folder;
} ProcessTimer;

// Commands are the words after `skirmish`, parted by single spaces.
typedef struct {
    const char *command;
    const char *warm_up; // a shorter command to run first; NULL for the same
    const char *fresh;   // a file to remove before each run; or NULL
    const char *set_up;  // a command to run before each, after that; or NULL
    size_t repeats;      // up to PROCESS_TIMER_MOST_REPEATS; with --quick it is LEAST_REPEATS
} TimedCommand;

enum {
    PROCESS_TIMER_MOST_REPEATS = 9
};

// What one command took.
typedef struct {
    Timing cpu, wall; // seconds
    double peak_bytes;
} ProcessCost;

// Runs a suite in a new folder under $TMPDIR, which goes again even if the user interrupts.
bool process_timer_run_suite(Bench *bench, bool (*suite)(const ProcessTimer *timer));
// It lasts as long as the document.
#define PROCESS_TIMER_FORMAT(timer, ...)                                                           \
    sk_arena_format(&(timer)->bench->document->arena, __VA_ARGS__)
bool process_timer_run(const ProcessTimer *timer, const char *command);
bool process_timer_measure(const ProcessTimer *timer, TimedCommand job, ProcessCost *cost);
