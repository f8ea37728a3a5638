// <skirmish/brain.h> for the engine, with the limit of a brain's size.
#pragma once

#include "ai/brain/host.h"
#include "sim/expr/expr.h"

#include <skirmish/brain.h>

enum {
    SK_MAX_NODES = 100000 // with every `use` expanded
};
