// The inside of an SkLoader.
#pragma once

#include "game/match/match.h"
#include "sim/load/scenario/plan.h"

struct SkLoader {
    SkFiles files;
    SkUnusedSettings unused_settings;
    const SkExtensions *extensions;
    SkSetting *settings;
    const char **setting_texts;
    int setting_count;
    struct SkBrainCache *brain_cache;
    SkNames shelf; // of SkShelved
    // Of the scenarios so far, for brains and lineups that are checked alone.
    SkNames tags, variables, abilities;
    bool cast_everyone; // in the last match, errors or not; else its watches tell nothing
    SkArena arena;
};

// What was typed. A NULL lineup keeps the scenario's `ai`.
typedef struct {
    const char *scenario, *lineups[SK_TEAM_COUNT];
} SkRequest;

// A match's `origin`.
const char *sk_write_origin(const SkLoader *loader, const SkRequest *request, SkArena *arena);
