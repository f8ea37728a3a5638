// Checks users' files without playing them.
#pragma once

#include "game/match/match.h"
#include "sim/load/files/files.h"

typedef struct {
    const char *path;
    bool identified;
    SkFileKind kind;
    char summary[160]; // what a sound file holds
    SkError errors;
    SkError warnings; // what is legal but looks like a mistake
} SkCheck;

// Finds the file that a path or a shipped name stands for, and tells its kind by its content.
void sk_check_identify(SkLoader *loader, const char *name, SkCheck *check);
// Brains and lineups may use the built-in types, and the types and tags of the scenarios that the
// loader has met.
void sk_check_file(SkLoader *loader, SkCheck *check);
