// A game's track: where everyone stood, and in what state, before each tick and after the last.
// It is stored in chunks that each decode alone. docs/reference/database.md gives their format.
#pragma once

#include "game/loop/game.h"

typedef struct {
    float health, ammo, supplies;
} LabVitals;

typedef struct {
    int32_t x, y;   // in 1/64 m
    int32_t dx, dy; // since the frame before
    LabVitals vitals;
    uint8_t facing; // see lab_facing()
} LabPose;

// Everyone's state at one tick.
typedef struct {
    int32_t tick;
    int agent_count;
    LabPose *poses;
    uint64_t doors;
    float *standing; // see sk_game_standing(); a reader has room for any number of props
} LabFrame;

// A run of frames, encoded.
typedef struct {
    int32_t first_tick;
    const uint8_t *bytes;
    size_t size;
} LabChunk;

// A frame's checksum of the game's running hash: enough to tell at which tick two games diverge.
typedef uint16_t LabChecksum;

static inline LabChecksum lab_checksum_of(uint64_t hash) {
    return (LabChecksum)(hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48);
}

// The unit vector that a pose's `facing` stands for, to within a degree.
SkVec2 lab_facing(uint8_t facing);
// The same in whole degrees, from 0 to 359.
int32_t lab_facing_degrees(uint8_t facing);

static inline int lab_pose_row_count(int agent_count) {
    return (agent_count + SK_BLOCK - 1) / SK_BLOCK;
}

typedef struct LabTrackWriter LabTrackWriter;

LabTrackWriter *lab_track_writer_create(int agent_count);
void lab_track_writer_destroy(LabTrackWriter *writer);
// Has each frame keep these numbers, as they are when it is added. Call it before the first.
void lab_track_watch(LabTrackWriter *writer, const float *standing, int size);
// Adds the frame of the next tick. Lanes past the last agent must be zero.
void lab_track_add(LabTrackWriter *writer, int32_t tick, const SkPoseRows *poses, uint64_t doors,
                   uint64_t hash);
bool lab_track_full(const LabTrackWriter *writer);
// Ends the chunk, which is valid until the next one ends.
LabChunk lab_track_end_chunk(LabTrackWriter *writer);

typedef struct LabTrackReader LabTrackReader;

LabTrackReader *lab_track_reader_create(int agent_count);
void lab_track_reader_destroy(LabTrackReader *reader);
// The number of its frames; 0 if it is damaged or of a newer version.
int32_t lab_track_load(LabTrackReader *reader, LabChunk chunk);
// NULL for a tick outside the loaded chunk, or if that is damaged. Going forward is cheapest.
const LabFrame *lab_track_seek(LabTrackReader *reader, int32_t tick);
// Writes the checksums of a chunk's frames and returns their number, or 0 as above.
int32_t lab_track_checksums(LabChunk chunk, LabChecksum *checks, int32_t room);
