// The host interface for the engine: senses and actions, from <skirmish/host.h>.
#pragma once

#include "sim/expr/vocabulary.h"
