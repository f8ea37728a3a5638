// Facts fixed when the program was built.
#pragma once

#include <skirmish/base.h>

// A hash of the engine's sources, for caches whose layout any edit may change.
const char *sk_source_hash(void);
// The folder that holds the shipped `scenarios/` and the scripts under `analysis/`.
const char *sk_home(void);
const char *sk_build_flags(void);
