// The table of pathfinders, whose rows sk_pathfinder() numbers.
#pragma once

#include "sim/base/error.h"
#include "sim/base/math/grid.h"

#include <skirmish/nav.h>

typedef struct {
    const char *name, *meaning;
    bool exact; // finds a shortest 8-connected path
    const struct SkNavMethods *methods;
} SkPathfinder;

// The first is the default: the fastest exact one.
extern const SkPathfinder SK_PATHFINDERS[];
extern const size_t SK_PATHFINDER_COUNT;
