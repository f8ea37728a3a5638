// Compares the stored timings of two builds.
#pragma once

#include "analysis/document/document.h"
#include "lab/store/bench_timings.h"

typedef struct {
    int64_t before, after; // runs
    double tolerance;      // by how much the quartiles must be apart, as a share
} BenchComparison;

// Rejects a run whose times are not comparable with those of `after`.
bool check_comparable(LabStore *store, int64_t before, const LabBenchRun *after, SkError *error);
// Adds the timings that changed, and a verdict. `slower` gets how many became worse.
bool add_comparison(Document *document, LabStore *store, BenchComparison comparison, int *slower,
                    SkError *error);
