// The replay page: one logged game as a file that any browser plays.
#pragma once

#include "game/match/match.h"
#include "lab/output/output.h"
#include "lab/store/read/history.h"

#include <stdio.h>

// `extensions` may be NULL. Where the game can't be simulated again, the page plays what is stored
// and says why the brains' traces are missing.
bool web_write_replay(FILE *out, const LabHistory *history, const SkExtensions *extensions,
                      SkError *error);
// The same as a file, which opens at `first_tick`.
bool web_save_replay(LabOutput output, const char *path, const LabHistory *history,
                     int32_t first_tick, const SkExtensions *extensions, SkError *error);
