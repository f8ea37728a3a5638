// The steering benchmark's world: a crowd at a constant density, and one frame of each
// behaviour for it.
#pragma once

#include "ai/steer/batch.h"

enum {
    WORKLOAD_FRAMES_PER_SECOND = 60,
    WORKLOAD_OBSTACLES = 16,
    WORKLOAD_CORNERS = 12
};

typedef struct {
    SkArena arena;
    const SkCrowdSteering *batch;
    SkPcg pcg;
    float seconds; // of a frame
    SkVec2 size;   // of the world
    SkCrowd crowd;
    SkNeighbourhood near;
    SkMovers targets; // one for each agent
    SkVec2s desired, pushes, spots;
    int32_t *legs;
    SkVec2 corners[WORKLOAD_CORNERS];
    SkCircle circles[WORKLOAD_OBSTACLES];
    SkWall walls[WORKLOAD_OBSTACLES];
    SkGrid grid;
} SteeringWorkload;

// One steering behaviour of the benchmark.
typedef struct {
    const char *name;
    void (*frame)(SteeringWorkload *workload); // the behaviour and the move
    int warm_up_seconds;                       // seconds played before the timing
} TimedBehaviour;

// Each ends with a zeroed row.
extern const TimedBehaviour SIMPLE_BEHAVIOURS[], SURROUNDINGS_BEHAVIOURS[], NEIGHBOUR_BEHAVIOURS[];

// The same for the same count. Release with sk_arena_free(&workload.arena).
SteeringWorkload steering_workload_make(int count);
void steering_workload_flock(SteeringWorkload *workload);
