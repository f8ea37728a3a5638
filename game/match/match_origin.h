// Relocates a match's `origin` (the names that it was loaded from). A file keeps its paths relative
// to that file.
#pragma once

#include "sim/base/memory.h"

// Takes an origin kept in one folder to another. Both are absolute; NULL stands for an origin that
// no file keeps, as a match has it and sk_match_reload() takes it.
const char *sk_origin_move(const char *origin, const char *from, const char *to, SkArena *arena);
