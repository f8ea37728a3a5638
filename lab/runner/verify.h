// Plays stored games again, and finds where they first differ from what is stored.
#pragma once

#include "lab/runner/play.h"
#include "sim/objectives/objective.h"

typedef struct {
    const int64_t *games; // their ids; with none, every game
    int game_count;
    bool current; // today's files in place of the stored definitions
    int jobs;
    void (*watch)(void *context, const LabProgress *progress); // as in LabPlan
    void *context;
    const SkExtensions *extensions;
} LabVerifyPlan;

enum {
    LAB_UNKNOWN_TICK = -1
};

typedef struct {
    SkWinner winner;
    int32_t ticks;
    uint64_t hash;
} LabOutcome;

// A game that no longer goes as stored.
typedef struct {
    int64_t game, epoch, number;
    // The first tick that went differently. Unknown for a game that has no track, unless its
    // stored definition still gives the stored game; and if only the stored result is wrong.
    int32_t tick;
    LabOutcome stored, now;
} LabDifference;

typedef struct {
    int64_t checked;
    int64_t unrepeatable;       // not checked, as an outside program played them
    int64_t from_other_engines; // of those checked
    LabDifference *differences; // by game; release with free()
    size_t difference_count;
} LabVerifyResult;

// False on errors and when interrupted, but not for differences.
bool lab_verify(LabStore *store, const LabVerifyPlan *plan, LabVerifyResult *verified,
                SkError *error);
