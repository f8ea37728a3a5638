// Stored definitions. An epoch holds its outline, and the parts that it refers to are stored once.
// A definition without references, as format 2 has them, is an outline too.
#pragma once

#include "game/match/match.h"
#include "lab/store/sql.h"

// Adds those parts of the match's outline that are new.
void lab_store_definition_parts(LabStore *store, const SkMatch *match);
// The same for an epoch of another database.
void lab_copy_parts(LabStore *to, LabStore *from, int64_t epoch);
void lab_forget_unused_parts(LabStore *store);

// An epoch's `definition` with its parts filled in; release with free(). NULL if one is missing.
char *lab_whole_definition(LabStore *store, const char *outline);
// The match of an epoch's `definition`. NULL on errors.
SkMatch *lab_restore_match(LabStore *store, const SkExtensions *extensions, const char *outline,
                           SkError *error);
