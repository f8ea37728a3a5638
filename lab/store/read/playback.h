// The map of a logged game, and its frames in any order.
#pragma once

#include "lab/store/read/history.h"
#include "lab/store/track/track.h"

typedef struct {
    int x, y, width, height;
} LabDoor;

typedef struct {
    const LabHistory *history;
    int width, height;
    char *cells;
    LabDoor doors[SK_MAX_DOORS];
    int door_count;
    LabTrackReader *track;
} LabPlayback;

// The figures of a prop in a frame, by SK_PROP_STATE and so on.
static inline const float *lab_prop_figures(const LabFrame *frame, int prop) {
    return frame->standing + sk_standing_size(prop);
}

static inline int lab_prop_count(const LabHistory *history) {
    return history->props.count < SK_MAX_PROPS ? (int)history->props.count : SK_MAX_PROPS;
}

// Close it either way.
bool lab_playback_open(LabPlayback *playback, const LabHistory *history, SkError *error);
void lab_playback_close(LabPlayback *playback);
// The frame before that tick, or the last at `history->ticks`. Valid until the next call; NULL on
// errors.
const LabFrame *lab_playback_frame(LabPlayback *playback, int32_t tick, SkError *error);
// The cell's map symbol, with the doors as they are in that frame; a blank outside the map.
char lab_playback_ground(const LabPlayback *playback, const LabFrame *frame, int x, int y);

// A game's chunks in order, as rows for lab_chunk_at(); end it with lab_end().
LabQuery *lab_chunks(LabStore *store, int64_t game);
LabChunk lab_chunk_at(const LabQuery *row);

// A checksum for each frame of a game; none if it has no log. Release `items` with free().
typedef struct {
    LabChecksum *items;
    size_t count, capacity;
} LabChecksums;

// Replaces what `checks` held.
void lab_read_checksums(LabStore *store, int64_t game, LabChecksums *checks);
