// The workload of `bench decisions`: agents with no world, whose brains choose by coin flips.
#pragma once

#include "ai/brain/run/think_rate.h"

#include <stdio.h>

// What a brain's conditions and actions are.
typedef struct {
    bool heavy;  // each takes 100 square roots
    int actions; // a power of two
} Workload;

// One method's way of writing the balanced tree.
typedef struct {
    const char *name;
    void (*write)(FILE *out, Workload workload);
    int most_actions;
} ThinkerKind;

// Ends with a row that has no name.
extern const ThinkerKind THINKER_KINDS[];
// Each state has one transition, to the next.
extern const ThinkerKind THINKER_RING;

typedef enum {
    EACH_FRAME,
    NOW_AND_THEN, // every 100 ms at 60 frames a second, with chance 0.5
    ON_A_BUDGET,  // THINKER_BUDGET agents a frame, in turn
    PACE_COUNT
} ThinkerPace;

enum {
    THINKER_BUDGET = 100
};

typedef struct {
    const SkBrain *brain;
    int count;
    ThinkerPace pace;
    size_t agent_bytes; // its dice and its brain's state
    unsigned char *agents;
    int32_t frame, next_in_turn;
    int64_t decisions, actions; // so far
    SkPcg *rng;                 // of the agent at work
    float roots;                // keeps them from being optimised away
    SkArena arena;
} DecisionAgents;

// Release the arena afterwards, also when it fails.
bool decision_agents_make(DecisionAgents *agents, const ThinkerKind *kind, Workload workload,
                          int count, SkError *error);
// Every agent decides, at its pace, and acts. `context` is a Thinkers.
void decision_agents_frame(void *context);
