// The processor and build that a benchmark runs on.
#pragma once

#include "lab/store/bench_timings.h"
#include "sim/base/memory.h"

// The running program's file.
#define THIS_PROGRAM "/proc/self/exe"

// This program on this processor.
bool read_machine(LabBenchRun *facts, bool quick, const char *suites, SkArena *arena,
                  SkError *error);
// The same facts, as a sentence.
const char *describe_machine(SkArena *arena);
