// The stored timings of `bench`, kept so that two builds can be compared.
#pragma once

#include "lab/store/store.h"

// All but `build` are for people to read.
typedef struct {
    const char *build, *engine, *compiler, *flags, *processor;
    bool quick;
    const char *suites; // their names, as a JSON array
} LabBenchRun;

// The median of repeated measurements, and their quartiles.
typedef struct {
    double median, low, high;
    int repeats;
    bool is_rate; // more is faster
} LabTiming;

typedef struct LabNamedTiming {
    const char *suite, *name, *measure;
    LabTiming timing;
    const struct LabNamedTiming *next;
} LabNamedTiming;

// Adds timings to that run, or to a new one if it is 0. Returns the run's number, or 0 on errors.
int64_t lab_store_timings(LabStore *store, int64_t run, const LabBenchRun *facts,
                          const LabNamedTiming *timings, SkError *error);
// Its texts last as long as the store.
bool lab_read_bench_run(LabStore *store, int64_t run, LabBenchRun *facts, SkError *error);
bool lab_shares_suite(LabStore *store, int64_t run, const LabBenchRun *facts);
// The latest run like this one, with one of its suites, but of another build; 0 if there is none.
int64_t lab_last_other_bench_run(LabStore *store, const LabBenchRun *facts);
// Adds the runs and timings that `to` lacks, within its open transaction.
void lab_copy_bench_runs(LabStore *to, LabStore *from);
