// What an SkNeighbourhood holds: a crowd in the order of a spatial grid.
#pragma once

#include "sim/base/math/spatial_grid.h"

#include <skirmish/steer.h>

typedef struct SkSortedCrowd {
    SkBins bins;
    SkVec2s velocity, tie; // in the bins' order
} SkSortedCrowd;
