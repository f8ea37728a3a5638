// Decision tracing for the engine: SkTracer and its steps, from <skirmish/brain.h>.
#pragma once

#include "ai/brain/host.h"

#include <skirmish/brain.h>
