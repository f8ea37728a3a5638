// File locks by which a database's users see each other. SQLite's own last only for a transaction,
// unless the file is in WAL mode. Each is a byte of the file that SQLite never locks.
#pragma once

#include <stdbool.h>

typedef enum {
    LAB_LOCK_OPEN,      // shared by all; exclusive for `delete`
    LAB_LOCK_WRITING,   // shared by those who may write
    LAB_LOCK_IMMUTABLE, // shared by readers that need the file to stay as it is
    LAB_LOCK_CLOSING    // exclusive, so that one of those who close together is the last
} LabLock;

// These never wait. `file` is a descriptor, which must be writable for an exclusive lock.
bool lab_lock_shared(int file, LabLock lock);
bool lab_lock_exclusive(int file, LabLock lock);
void lab_unlock(int file, LabLock lock);
bool lab_locked_by_others(int file, LabLock lock);
