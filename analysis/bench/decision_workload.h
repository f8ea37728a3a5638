// The workload of `bench decisions`: agents with no world, whose brains choose by coin flips.
#pragma once

#include "ai/brain/run/think_rate.h"

#include <stdio.h>

// The cost and number of a brain's conditions and actions.
typedef struct {
    bool heavy;  // each condition and action computes 100 square roots
    int actions; // a power of two
} Workload;

// Writes the benchmark's balanced tree as a brain of one method.
typedef struct {
    const char *name;
    void (*write)(FILE *out, Workload workload);
    int most_actions;
} BrainGenerator;

// Ends with a row that has no name.
extern const BrainGenerator BRAIN_GENERATORS[];
// Each state has one transition, to the next.
extern const BrainGenerator RING_FSM_GENERATOR;

typedef enum {
    EACH_FRAME,
    PERIODIC,    // every 100 ms at 60 frames a second, with chance 0.5
    ON_A_BUDGET, // DECISIONS_PER_FRAME agents a frame, in turn
    PACE_COUNT
} DecisionPace;

enum {
    DECISIONS_PER_FRAME = 100
};

// Many agents that share one brain.
typedef struct {
    const SkBrain *brain;
    int count;
    DecisionPace pace;
    size_t agent_bytes; // its random stream and its brain's state
    unsigned char *agents;
    int32_t frame, next_in_turn;
    int64_t decisions, actions; // so far
    SkPcg *rng;                 // of the agent at work
    float roots;                // keeps them from being optimised away
    SkArena arena;
} DecisionAgents;

// Release the arena afterwards, also when it fails.
bool decision_agents_make(DecisionAgents *agents, const BrainGenerator *kind, Workload workload,
                          int count, SkError *error);
// Every agent decides, at its pace, and acts. `context` is a DecisionAgents.
void decision_agents_frame(void *context);
