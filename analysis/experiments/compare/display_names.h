// The names under which a command shows its lineups and scenarios. They depend on the command
// alone, while a database's labels ("x", "x#2") depend on what it stored first.
#pragma once

#include "sim/base/memory.h"

// `names` start as the labels. Where different texts have one label, as v1/x.json and v2/x.json
// do, each is named by its text. A NULL in `typed`, for a scenario's own lineup, keeps its label.
void disambiguate_names(const char **names, const char *const *typed, size_t count);

// "a", "a and b", "a, b and c"
const char *list_in_words(SkArena *arena, const char *const *names, size_t count);
