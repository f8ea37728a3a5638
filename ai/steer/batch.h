// The table of crowd behaviours for each instruction set, from which sk_batch() picks.
#pragma once

#include "ai/steer/crowd.h"
#include "sim/base/math/grid.h"
#include "sim/base/math/isa.h"
#include "sim/base/math/pcg.h"

SK_ISA_DECLARE(const SkCrowdSteering *, sk_batch, (void))
