// Reads and writes a map recipe: the `map` object that describes a generated map.
#pragma once

#include "sim/load/files/reader.h"
#include "sim/world/scenario.h"

// Changes only the keys that are present, so that layers merge.
void sk_read_recipe(SkReader *reader, const SkJson *at, SkMapRecipe *recipe);
cJSON *sk_write_recipe(const SkMapRecipe *recipe);

// Gives the scenario its recipe, with a clearing wherever something stands, and a map made from it.
// With an `interner`, each distinct map is made once.
void sk_apply_recipe(SkScenario *scenario, SkMapRecipe recipe, SkInterner *interner,
                     SkArena *arena);
