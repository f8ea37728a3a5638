// A folder's .skirmish-outputs file: what Skirmish wrote there, a line for each file, with the
// hash of its bytes, its purpose and its name between tabs.
#pragma once

#include "sim/base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define LAB_MANIFEST_NAME ".skirmish-outputs"

typedef struct {
    uint64_t hash;
    const char *purpose, *name;
} LabManifestEntry;

typedef struct {
    FILE *file; // locked while it is open; NULL if it can't be had, which leaves no entries
    LabManifestEntry *entries;
    size_t count, capacity;
    SkArena arena;
} LabManifest;

// `folder` is empty, or ends with a slash. To write, it makes the file, and waits for others.
LabManifest lab_manifest_open(const char *folder, bool to_write);
void lab_manifest_add(LabManifest *manifest, LabManifestEntry entry);
void lab_manifest_save(LabManifest *manifest);
void lab_manifest_close(LabManifest *manifest);

// XXH3 of the file's bytes. False if it can't be read.
bool lab_hash_file(const char *path, uint64_t *hash);
