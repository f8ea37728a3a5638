// A `map` that is an object: the recipe for a generated one.
#pragma once

#include "sim/load/files/reader.h"
#include "sim/world/scenario.h"

// Changes what the object names, so that layers merge.
void sk_read_recipe(SkReader *reader, const SkJson *at, SkMapRecipe *recipe);
cJSON *sk_write_recipe(const SkMapRecipe *recipe);

// Gives the scenario its recipe, with a clearing wherever something stands, and a map made from it.
// With an `interner`, each distinct map is made once.
void sk_follow_recipe(SkScenario *scenario, SkMapRecipe recipe, SkInterner *interner,
                      SkArena *arena);
