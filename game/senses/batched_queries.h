// The quick way for queries: on what an agent knows now, they run in the very blocks that it lies
// in. What it only remembers is loose.
#pragma once

#include "sim/base/math/isa.h"
#include "sim/expr/eval/batching.h"

typedef struct {
    SkBatching batching; // but for its `row_of`
    SkValue (*read_weakest)(void *host, const SkValue *arguments, uint32_t relation);
} SkBatchReaders;

SK_ISA_DECLARE(SkBatchReaders, sk_batch_readers, (void))
