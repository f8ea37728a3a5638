// Registers epochs in a database, each once, with all that is needed to read and replay their
// games. All calls work within a transaction.
#pragma once

#include "lab/store/epoch.h"
#include "lab/store/sql.h"

// What the cells of an epoch's map hold when each game has its own.
enum {
    LAB_VARIED_GROUND = '?'
};

// Finds or adds the epoch, and sets its id and labels. `command` may be NULL.
void lab_register_epoch(LabStore *store, LabEpoch *epoch, const char *engine, const char *command);
// The same for an epoch of another database. Gives its id in `to`.
int64_t lab_copy_epoch(LabStore *to, LabStore *from, int64_t epoch);
// Finds or adds the map of one game, with the size and doors of its epoch's. Gives its key.
LabHex lab_store_game_map(LabStore *store, int64_t epoch, const char *cells);
