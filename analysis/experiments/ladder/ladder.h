// The ladder: the shipped levels and their fixed ratings, as levels.json lists them.
#pragma once

#include "sim/base/error.h"
#include "sim/base/memory.h"

typedef struct {
    const char *name;
    const char *path; // of the shipped brain, so that no user's file of that name stands in for it
    int elo;
} Level;

typedef struct {
    const Level *levels; // the weakest first
    size_t count;
} Ladder;

bool ladder_read(Ladder *ladder, SkArena *arena, SkError *error);
