// Picks the crowd behaviours for an instruction set.
#include "ai/steer/batch.h"

const SkCrowdSteering *sk_batch(SkIsa isa) {
    return SK_ISA_PICK(isa, sk_batch)();
}
