// What a lineup changes in its squad's stats and roster, as opposed to how the squad thinks.
#pragma once

#include "game/match/match.h"

// Tags and abilities count as stats. Brains, `think`, `pathfinder` and `steering` don't.
typedef struct {
    bool stats, roster;
    const char *text; // "all.max_health=500, a roster of 3 soldier + 1 tank"; NULL for no change
    uint64_t hash;    // equal for equal changes, of which `text` lists only the first few
} SquadChanges;

// Of the lineup on this side of a definition or its outline, a match's or a stored epoch's.
SquadChanges squad_changes_of(const char *definition, SkSquad side, SkArena *arena);

bool squad_changes_differ(const SquadChanges *changes, size_t count);
// A verdict's sentence on what each of these lineups changes, or NULL unless they differ.
const char *squad_changes_sentence(const char *const *names, const SquadChanges *changes,
                                   size_t count, SkArena *arena);
