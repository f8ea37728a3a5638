// Saves the brains, lineups and scenarios that commands make. A missing folder is made.
#pragma once

#include "lab/output/output.h"
#include "sim/base/json.h"

// An object as the shipped files are laid out: what fits on a line stays on one. Release with
// free().
char *readable_json(const cJSON *document);
// Whether save_json() would take this path.
bool can_save_json(LabOutput output, const char *path, SkError *error);
bool save_json(const cJSON *document, LabOutput output, const char *path, SkError *error);
