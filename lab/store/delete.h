// Takes games out of a database, and gives their space back to the file system.
#pragma once

#include "lab/store/store.h"

#include <stdint.h>

// The codes are stored, in `epoch_totals.deleting`.
typedef enum {
    LAB_LOGS_ONLY = 1, // leaves what --log results would have stored
    LAB_WHOLE_EPOCH
} LabRemoval;

typedef struct {
    int64_t games, bytes;
} LabRemoved;

// Works in small transactions, so it needs little free space, and an interruption leaves whole
// games. Refuses if any of the epochs is unknown. The store must be open as LAB_EXCLUSIVE.
bool lab_remove(LabStore *store, const int64_t *epochs, int epoch_count, LabRemoval what,
                LabRemoved *removed, SkError *error);

// Fails the store if an interrupted removal left games that the epoch's totals don't cover, as
// adding to it would hide that.
void lab_refuse_half_removed(LabStore *store, int64_t epoch);
