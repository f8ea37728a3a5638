// One results database. Its tables are in lab/store/schema.sql, and docs/reference/database.md
// explains them.
#pragma once

#include "sim/base/error.h"

#include <sqlite3.h>
#include <stdint.h>

typedef struct LabStore LabStore;

typedef enum {
    LAB_READ,      // the file must exist
    LAB_CHANGE,    // likewise
    LAB_EXCLUSIVE, // likewise, and refused while another program has it open
    LAB_WRITE      // makes the file, and its folder, when missing
} LabAccess;

// NULL on errors. A file that isn't ours, or has a newer format, is refused untouched. An
// older one is upgraded, unless it is only read.
LabStore *lab_open(const char *path, LabAccess access, SkError *error);
// A store in memory, which is gone when it is closed. NULL on errors.
LabStore *lab_open_scratch(SkError *error);
// False, with an error, if that file is an SQLite database, which no other output may replace.
bool lab_may_overwrite(const char *path, SkError *error);
void lab_close(LabStore *store);
const char *lab_path(const LabStore *store);
// The absolute path of its file's folder, which the paths in it are relative to.
const char *lab_folder(LabStore *store);
int64_t lab_format(LabStore *store);
// What its content takes on disk, as of the open transaction.
int64_t lab_bytes(LabStore *store);
// What its file system has left for this user.
double lab_free_bytes(const LabStore *store);
// For queries; only lab/ writes.
sqlite3 *lab_connection(const LabStore *store);
// Memory that lasts until the store is closed.
SkArena *lab_arena(LabStore *store);
