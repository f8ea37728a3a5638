// The steering benchmark's world: a crowd at a constant density, and one frame of each
// behaviour for it.
#pragma once

#include "ai/steer/batch.h"

enum {
    HERD_FRAMES_PER_SECOND = 60,
    HERD_OBSTACLES = 16,
    HERD_CORNERS = 12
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
    SkVec2 corners[HERD_CORNERS];
    SkCircle circles[HERD_OBSTACLES];
    SkWall walls[HERD_OBSTACLES];
    SkGrid grid;
} Herd;

typedef struct {
    const char *name;
    void (*frame)(Herd *herd); // the behaviour and the move
    int lead_in;               // seconds played before the timing
} HerdWork;

// Each ends with a zeroed row.
extern const HerdWork HERD_SIMPLE_WORK[], HERD_SURROUNDINGS_WORK[], HERD_NEIGHBOUR_WORK[];

// The same for the same count. Release with sk_arena_free(&herd.arena).
Herd herd_make(int count);
void herd_flock(Herd *herd);
