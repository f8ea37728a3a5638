// The terms on which a logged game was played, from which sim/objectives/wording.h makes words.
#pragma once

#include "lab/store/sql.h"
#include "sim/objectives/wording.h"

// The definition is read as JSON and never loaded, so this works on any engine's games, and
// without their plug-ins. What is damaged or unknown takes its default.
typedef struct {
    SkObjectiveTerms terms;
    bool only_triggers_win; // no prop or ability has a `win` effect
    cJSON *definition;
} LabTerms;

LabTerms lab_terms_read(LabStore *store, int64_t epoch, const char *scenery, SkArena *arena);
void lab_terms_free(LabTerms *terms);
