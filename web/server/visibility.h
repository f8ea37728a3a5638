// The cells that walls leave in sight of an agent, by the engine's own lines of sight.
#pragma once

#include "lab/store/read/playback.h"
#include "sim/map/line_of_sight.h"
#include "web/server/series.h"

// In metres. The work for one cell grows with the cube of the distance.
enum {
    VISIBILITY_FARTHEST = 48
};

// Start with {.playback = ...}.
typedef struct {
    const LabPlayback *playback;
    Texts record_keys;
    Series records; // the cell, then strips in sight from it: dy, first dx, length
    SkSightCache sight;
    uint64_t doors;
    SkArena arena, sight_arena;
} Visibility;

// The number of the record for that place.
int32_t visibility_from(Visibility *visibility, const LabFrame *frame, SkVec2 at, float distance);
// Releases them.
cJSON *visibility_finish(Visibility *visibility);
