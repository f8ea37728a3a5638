// The `search` method. It needs the game, so it is the host's and not one of ai/brain's.
#pragma once

#include "ai/brain/method.h"

extern const SkMethod SK_SEARCH;
