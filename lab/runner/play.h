// Plays the games that a list of epochs still lacks, on one pool of threads, and stores them.
#pragma once

#include "lab/store/epoch.h"
#include "lab/store/store.h"

// How far a run has got.
typedef struct {
    int64_t reused;      // games asked for that were stored already
    int64_t stale_epoch; // if not 0, its games now differ, so its engine's were not reused
    int64_t done, total; // of the rest
    int64_t agent_ticks; // in the games done
    double seconds;      // since playing began
    // Bytes: what the remaining games will take, estimated from the first, and what the disk has.
    double disk_needed, disk_free;
    bool disk_is_floor; // no games are stored yet, and it is the least that they can take
} LabProgress;

// How to play and store a run's games.
typedef struct {
    LabDetail detail;
    int jobs;
    const char *command; // kept with the epochs, so that a report can say how to repeat them
    // Called on the caller's thread about ten times a second. May be NULL.
    void (*watch)(void *context, const LabProgress *progress);
    void *context;
} LabPlan;

// For another round, raise `games` and call again. An epoch may be listed twice. False on errors,
// and when interrupted (lab/runner/interrupt.h); finished games are kept either way. `progress` may
// be NULL.
bool lab_play(LabStore *store, const LabPlan *plan, LabEpoch *epochs, int epoch_count,
              LabProgress *progress, SkError *error);
