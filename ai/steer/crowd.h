// A crowd sorted by grid cell, for finding neighbours: the inside of an SkNeighbourhood.
#pragma once

#include "sim/base/math/spatial_grid.h"

#include <skirmish/steer.h>

typedef struct SkSortedCrowd {
    SkBins bins;
    SkVec2s velocity, tie; // in the bins' order
} SkSortedCrowd;
