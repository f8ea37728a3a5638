// File lookup: finds users' and shipped files by name, and caches each parsed document.
#pragma once

#include "sim/base/file_paths.h"
#include "sim/base/json.h"
#include "sim/base/name_table.h"

typedef enum {
    SK_MAP_FILE,
    SK_SCENARIO_FILE,
    SK_BRAIN_FILE,
    SK_SUITE_FILE,   // a list of scenarios
    SK_TYPES_FILE,   // the built-in types
    SK_WEIGHTS_FILE, // of a `neural` brain
    SK_LINEUP_FILE   // a brain file is accepted in its place
} SkFileKind;

// The search path and the cache. Zero-initialised, it is empty.
typedef struct {
    // Names from the command line are looked for in the working folder, then in these, if set.
    const char *earlier_folder, *scenario_folder;
    // If set, only files under this folder, and the shipped ones, are found or read.
    const char *sandbox;
    const SkNames *given_brains; // cJSON by name, from --agent; searched first; may be NULL
    SkNames documents;           // cJSON, by device and inode
    SkNames paths;               // under which they were opened
    SkNames given_used;          // those of `given_brains` that were named
    SkArena arena;
} SkFiles;

void sk_files_free(SkFiles *files);

// The path of the file that this string names, or NULL after an error.
const char *sk_files_find(SkFiles *files, const SkJson *name, SkFileKind kind, SkError *error);
// The same for a name from the command line.
const char *sk_files_find_typed(SkFiles *files, const char *name, SkFileKind kind, SkError *error);
// The document lasts as long as `files`.
bool sk_files_read(SkFiles *files, const char *path, SkJson *document, SkError *error);
// A name may also be a document itself, as `{...}` or `LABEL:{...}`. Gives its brace, or NULL.
const char *sk_inline_document(const char *name);
// The LABEL of an inline document, or "unnamed".
const char *sk_inline_label(const char *name, SkArena *arena);
// Makes `path` read as this document, which `files` then owns. Call it before the first read.
bool sk_files_substitute(SkFiles *files, const char *path, cJSON *document, SkError *error);
// Finds and reads a document, which must be of this kind.
bool sk_files_open(SkFiles *files, const SkJson *name, SkFileKind kind, SkJson *document,
                   SkError *error);
bool sk_files_builtin_types(SkFiles *files, SkJson *document, SkError *error);

// What a JSON document is, by its keys; `otherwise` when they don't tell.
SkFileKind sk_document_kind(const cJSON *document, SkFileKind otherwise);
// Why a document looks like another program's rather than a faulty one of ours, or NULL. `types`
// has a key for each built-in type.
const char *sk_why_foreign(const cJSON *document, const cJSON *types);
const char *sk_file_kind_name(SkFileKind kind);
// Whether the path is a regular file under the sandbox folder, or a shipped one.
bool sk_sandbox_allows(const char *sandbox, const char *path);

typedef struct {
    const char *name, *path;
    const char *summary; // the first sentence of its `note`, or its line in summaries.txt
} SkShipped;

// The shipped scenarios, brains or lineups, by name. NULL on errors.
const SkShipped *sk_list_shipped(SkFileKind kind, int *count, SkArena *arena, SkError *error);
