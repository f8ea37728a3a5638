// Scenery: what a picture of a game needs beside its map and its track. It is stored, so that a
// later release can draw the game without understanding its scenario.
#pragma once

#include "sim/world/scenario.h"

// JSON, as lab/store/schema.sql describes it. Release with free().
char *lab_scenery(const SkScenario *scenario);
