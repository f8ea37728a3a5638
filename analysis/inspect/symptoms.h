// Symptoms of a faulty brain, dithering and being stuck: who shows them, and where to watch it.
#pragma once

#include "lab/store/store.h"

#include <stdint.h>

typedef enum {
    SYMPTOM_DITHERING,
    SYMPTOM_STUCK,
    SYMPTOM_COUNT
} Symptom;

// "dithers" and "is stuck".
extern const char *const SYMPTOM_VERBS[SYMPTOM_COUNT];

// Whether that share of an agent's time is worth pointing out.
bool symptom_is_notable(Symptom symptom, double share);

typedef struct {
    int64_t game; // 0 if no logged game shows it
    int64_t tick;
    const char *agent, *nodes;
} SymptomExample;

// The worst case among the agents of a type, in the first logged games of an epoch up to number
// `games`. The store remembers a failure.
SymptomExample symptom_example(LabStore *store, Symptom symptom, int64_t epoch, int64_t games,
                               const char *squad, const char *type, SkArena *arena);
