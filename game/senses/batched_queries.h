// SIMD evaluation of queries such as `nearest` and `count`, over whole blocks of agents. Remembered
// agents take the scalar path.
#pragma once

#include "sim/base/math/isa.h"
#include "sim/expr/eval/batching.h"

typedef struct {
    SkBatching batching; // its evaluators and `matches`
    SkValue (*read_weakest)(void *host, const SkValue *arguments, uint32_t relation);
} SkBatchReaders;

SK_ISA_DECLARE(SkBatchReaders, sk_batch_readers, (void))
