// Skirmish as a library, for C and C++: brains, pathfinders, steering, and games stepped from
// outside. Build with `pkg-config --cflags --libs skirmish`; docs/api/embedding.md is the guide.
#pragma once

#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>

#ifdef __cplusplus
#pragma GCC system_header // the inline functions use C's compound literals
extern "C" {
#endif

#include "ai/brain/brain.h"
#include "ai/brain/run/think_rate.h"
#include "ai/brain/run/trace.h"
#include "ai/nav/nav.h"
#include "ai/steer/batch.h"
#include "game/env/env.h"
#include "game/extensions/plugin.h"
#include "sim/base/build_info.h"

#ifdef __cplusplus
}
#endif
