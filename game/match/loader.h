// The fields of SkLoader, which turns names on a command line into matches.
#pragma once

#include "game/match/definition.h"
#include "game/match/match.h"
#include "sim/load/scenario/spec.h"

struct SkLoader {
    SkFiles files;
    SkUnusedSettings unused_settings;
    const SkExtensions *extensions;
    SkSetting *settings;
    const char **setting_texts;
    int setting_count;
    struct SkBrainCache *brain_cache;
    SkNames flattened_cache; // of SkFlattenedBrain
    // Of the scenarios so far, for brains and lineups that are checked alone.
    SkNames tags, variables, abilities;
    bool all_roles_assigned; // in the last match; if not, its unused settings mean nothing
    SkArena arena;
};

// What was typed. A NULL lineup keeps the scenario's `ai`.
typedef struct {
    const char *scenario, *lineups[SK_TEAM_COUNT];
} SkRequest;

// Reads the scenario and its lineups, errors or not. False if a scenario's file can't be had.
bool sk_loader_read(SkLoader *loader, const SkRequest *request, SkMatchSpec *spec);

// A match's `origin`.
const char *sk_write_origin(const SkLoader *loader, const SkRequest *request, SkArena *arena);
