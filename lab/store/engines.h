// Engine names, which keep games that differ apart. The fingerprint can't see all that decides a
// game, such as the libraries and files behind a plug-in, so stored games are played again before
// they are reused. If one differs, this program counts as another engine in that database:
// `FINGERPRINT#2`.
#pragma once

#include "lab/store/epoch.h"
#include "lab/store/sql.h"

typedef struct {
    const char *name;    // lasts as long as the store
    int64_t stale_epoch; // one of the engine last played, whose games now differ; else 0
} LabEngine;

// The engine of this fingerprint, latest first, whose stored games of these matchups come out
// alike; else a new one. Not within a transaction. False on errors and when interrupted.
bool lab_choose_engine(LabStore *store, const LabEpoch *epochs, int epoch_count, int jobs,
                       LabEngine *engine, SkError *error);
// Whether a stored name has this program's fingerprint.
bool lab_is_own_engine(const char *name);
// The engine that was last played and has games; "" if there is none. It lasts as long as the
// store.
const char *lab_last_engine(LabStore *store);

// Shards have no game in common, so each also plays game 1, for its hash. Gives that for each epoch
// that needs it, and else 0. Release with free(). NULL on errors and when interrupted.
uint64_t *lab_play_first_games(const LabEpoch *epochs, int epoch_count, int jobs, SkError *error);
// 0 if unknown.
uint64_t lab_first_hash(LabStore *store, int64_t epoch);

// The rest work within a transaction.

// Keeps the hash of an epoch's game 1, unless it is 0. False if another is known.
bool lab_keep_first_hash(LabStore *store, int64_t epoch, uint64_t hash);
// Makes the engine of these registered epochs the one last played, and spares them further checks.
void lab_mark_played(LabStore *store, const LabEpoch *epochs, int epoch_count, const char *engine);
// Gives a merged epoch its place in the order of playing.
void lab_copy_last_played(LabStore *to, int64_t copy, LabStore *from, int64_t epoch);
