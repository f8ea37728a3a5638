// A thread pool: workers run one function, while the calling thread reports progress.
#pragma once

#include "sim/base/error.h"

typedef struct {
    int size;
    void (*work)(void *context);
    void (*watch)(void *context); // about ten times a second; may be NULL
    void *context;
} LabThreadPool;

// Returns when all have ended. Carries on with fewer threads if it can't start all.
bool lab_thread_pool_run(const LabThreadPool *thread_pool, SkError *error);
// Calls `task` once with each index below `count`, on as many threads as there are cores.
void lab_parallel_for(size_t count, void (*task)(void *context, size_t index), void *context);
// The number of cores that this process may use.
int lab_cores(void);
// Seconds on a monotonic clock.
double lab_clock(void);
