// Making folders for output.
#pragma once

#include "sim/base/error.h"

// Makes the folder and its parents, unless it exists.
bool lab_make_folder(const char *path, SkError *error);
