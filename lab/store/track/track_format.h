// The track format's constants, for its writer and reader. Tracks outlive releases: new things go
// in new streams and fields, which older readers skip, and any other change needs a new version.
#pragma once

#include <stdint.h>

enum {
    TRACK_VERSION = 1,
    TRACK_MOST_FRAMES = 1024,
    TRACK_MOST_BYTES = 256 * 1024 * 1024, // of a chunk's streams
    TRACK_VARINT_BYTES = 10,

    // A move's low bits hold the change of velocity, each part from -REACH to REACH, or JUMP.
    TRACK_REACH = 5,
    TRACK_SPAN = 2 * TRACK_REACH + 1,
    TRACK_JUMP = TRACK_SPAN * TRACK_SPAN,
    TRACK_TURNED = 0x80,

    TRACK_QUARTER_TURN = 64
};

typedef enum {
    TRACK_MOVES,
    TRACK_TURNS,
    TRACK_JUMPS,
    TRACK_CHANGES,
    TRACK_STREAM_COUNT
} TrackStream;

typedef enum {
    TRACK_HEALTH,
    TRACK_AMMO,
    TRACK_SUPPLIES,
    TRACK_DOORS,
    TRACK_STANDING = 64 // of the world, plus the number's place in the standing
} TrackField;

typedef union {
    float number;
    uint32_t bits;
} TrackFloat;
