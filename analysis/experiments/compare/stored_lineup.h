// What a database knows of the lineup in a seat.
#pragma once

#include "analysis/experiments/compare/measures.h"
#include "analysis/experiments/compare/squad_changes.h"

typedef struct {
    const char *label;
    const char *typed; // when its epoch was first played; NULL for a scenario's own lineup
    const char *scenario;
    SquadChanges changes;
} StoredLineup;

// With empty labels if the store fails, which it remembers.
StoredLineup stored_lineup(LabStore *store, const Seat *seat, SkArena *arena);
// "x#2 (from v1/x.json)"; or the label alone, if that says as much.
const char *label_with_source(const char *label, const char *typed, SkArena *arena);
