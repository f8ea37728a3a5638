// The SIMD part of the track encoder, which takes eight agents at once.
#pragma once

#include "game/loop/game.h"
#include "sim/base/math/isa.h"

// As of the latest frame. Zeroed, it is before a chunk's first.
typedef struct {
    SkIntRow x, y, dx, dy, facing;
    SkIntRow ddx, ddy;
    SkRow health, ammo, supplies; // for the caller to keep up to date
    uint32_t jumped, changed;     // a bit for each lane; `changed` is about the three rows above
} TrackBlock;

// Writes each agent's move and turn, and up to SK_BLOCK spare bytes after either. Returns whether
// any block has a bit in `jumped` or `changed`.
SK_ISA_DECLARE(bool, lab_track_moves,
               (TrackBlock * blocks, const SkPoseRows *poses, int count, uint8_t *moves,
                uint8_t *turns))
