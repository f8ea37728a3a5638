// Puts whole games into a database, for one thread at a time, between lab_writer_begin() and
// lab_writer_commit().
#pragma once

#include "lab/store/write/totals.h"

typedef struct {
    LabStore *store;
    LabInserts agents, actions, events, heat;
    int64_t last_action, last_event; // their ids, counting those that wait
    LabTotals totals;
} LabWriter;

typedef enum {
    LAB_ABSENT,
    LAB_UNLOGGED,
    LAB_LOGGED,
    LAB_CONFLICTING // stored with another hash
} LabPresence;

LabWriter lab_writer(LabStore *store);
void lab_writer_begin(LabWriter *writer);
// Stores all that waits, for queries to see.
void lab_writer_flush(LabWriter *writer);
// Whether the record's game is stored. `game` gets its id, if so.
LabPresence lab_writer_find(LabWriter *writer, const LabRecord *record, int64_t *game);
// Adds the game, or its log if only that is missing. Tells what was there before.
LabPresence lab_writer_put(LabWriter *writer, LabRecord *record);
bool lab_writer_commit(LabWriter *writer, SkError *error);
