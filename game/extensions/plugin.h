#pragma once

#include "ai/brain/method.h"
#include "sim/world/stats.h"

#include <skirmish/plugin.h>
