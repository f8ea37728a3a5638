// Making folders for output.
#pragma once

#include "sim/base/error.h"

// With its parents, unless it is there.
bool lab_make_folder(const char *path, SkError *error);
