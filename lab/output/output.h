// Writes commands' output files. One replaces only an empty file, or what Skirmish wrote for the
// same purpose and nobody has changed since. No file is ever seen half written.
#pragma once

#include "sim/base/error.h"

// The rules for writing one kind of output.
typedef struct {
    const char *purpose; // "report pages"
    bool overwrite;      // replace any file but a database or an input
    bool makes_folder;   // when it is missing
    bool is_cache;       // a change to such a file is damage, not somebody's work
} LabOutput;

// Whether lab_write_output() would take this path. It changes nothing; call it before long work.
bool lab_check_output(LabOutput output, const char *path, SkError *error);
// A device, a pipe or standard output is just written to.
bool lab_write_output(LabOutput output, const char *path, const void *bytes, size_t size,
                      SkError *error);

// Writes files, but no folders, into `staging`, which is an empty folder.
typedef bool LabFillFolder(const void *context, const char *staging, SkError *error);

// Moves what `fill` writes into the folder: all of it, or after a refusal nothing.
bool lab_add_outputs(LabOutput output, const char *folder, LabFillFolder *fill, const void *context,
                     SkError *error);
// The same, and removes the unchanged files that earlier calls left there for this purpose.
bool lab_replace_outputs(LabOutput output, const char *folder, LabFillFolder *fill,
                         const void *context, SkError *error);
