// Times this program as users meet it: whole processes, from start to exit, in a temporary folder.
#pragma once

#include "analysis/bench/bench.h"

typedef struct {
    Bench *bench;
    const char *folder;
} Rig;

// Commands are the words after `skirmish`, parted by single spaces.
typedef struct {
    const char *command;
    const char *warm_up; // a shorter command to run first; NULL for the same
    const char *fresh;   // a file to remove before each run; or NULL
    const char *set_up;  // a command to run before each, after that; or NULL
    size_t repeats;      // up to RIG_MOST_REPEATS; with --quick it is LEAST_REPEATS
} RigJob;

enum {
    RIG_MOST_REPEATS = 9
};

typedef struct {
    Timing cpu, wall; // seconds
    double peak_bytes;
} RigCost;

// Runs a suite in a new folder under $TMPDIR, which goes again even if the user interrupts.
bool rig_run_suite(Bench *bench, bool (*suite)(const Rig *rig));
// It lasts as long as the document.
#define RIG_FORMAT(rig, ...) sk_arena_format(&(rig)->bench->document->arena, __VA_ARGS__)
bool rig_run(const Rig *rig, const char *command);
bool rig_measure(const Rig *rig, RigJob job, RigCost *cost);
