// Worker threads that stay between calls, for work too short to pay for starting threads.
#pragma once

#include "sim/base/error.h"

typedef struct SkWorkers SkWorkers;

// The calling thread is one of the `count`. NULL on errors.
SkWorkers *sk_workers_create(int count, void (*work)(void *context, int index), void *context,
                             SkError *error);
void sk_workers_destroy(SkWorkers *workers);
// Calls `work` once with each index below the count, and returns when all are done.
void sk_workers_run(SkWorkers *workers);
