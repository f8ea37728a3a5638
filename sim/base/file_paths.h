// Helpers for file paths: folders, stems and containment.
#pragma once

#include "sim/base/memory.h"

#include <stdbool.h>

// Anything there but a folder.
bool sk_is_file(const char *path);
// Whether the path, with every link followed, is this folder or lies under it.
bool sk_path_is_within(const char *path, const char *folder);
// Empty, or ending with a slash.
const char *sk_path_folder(const char *path, SkArena *arena);
// The file's name without folder or extension.
const char *sk_path_stem(const char *path, SkArena *arena);
