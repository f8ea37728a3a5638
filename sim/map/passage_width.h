// Passage width: how far it is across the floor at a cell, at its narrowest.
#pragma once

#include "sim/map/terrain.h"

// In metres, up to SK_WIDEST_PASSAGE; 0 in a cell that isn't floor. The terrain keeps the answer.
float sk_passage_width(SkTerrain *terrain, SkCell cell);
