// The templates of `skirmish new`: working files to start from, kept under starters/.
#pragma once

#include "sim/base/error.h"

// The file at that path under starters/, such as "scenario.json", with @NAME@ and @HOME@ filled
// in. NULL on errors. Release with free().
char *starter_text(const char *file, const char *name, SkError *error);
// The same for a brain of a built-in method.
char *starter_brain(const char *method, const char *name, SkError *error);
