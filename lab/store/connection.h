// A store's connection to its file: locks, waiting and the journal. For store.c and sql.c alone.
// A file is in WAL mode only while it is being written, as nobody could read it otherwise without
// writing beside it.
#pragma once

#include "lab/store/sql.h"

struct LabStore {
    sqlite3 *db;
    const char *path;
    int file;                 // holds the locks of lab/store/locks.h; -1 in memory
    bool leaves_wal_on_close; // takes the file out of WAL mode, if it is the last to close it
    bool said_wait;           // the user was told of a long wait
    LabQuery *queries;
    SkError failure;
    SkArena arena;
};

// Remembers the failure that an SQLite result code stands for, if any.
void lab_note_status(LabStore *store, int status);

// Failures are remembered in the store.
void lab_connect(LabStore *store, LabAccess access);
// For a writer, once the file is known to be ours.
void lab_choose_journal(LabStore *store, LabAccess access);
void lab_disconnect(LabStore *store);
