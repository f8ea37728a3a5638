// The track decoder. Chunks come from files, so nothing in them is trusted.
#include "lab/store/track/track.h"
#include "lab/store/track/track_format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

typedef struct {
    const uint8_t *next;
    size_t left;
    bool overrun;
} Cursor;

typedef struct {
    uint64_t agents;
    int32_t frames; // 0 when damaged
    Cursor checks, packed;
} Header;

struct LabTrackReader {
    LabFrame frame;
    int32_t first_tick, frames, frames_read;
    uint64_t next_change; // its slot
    Cursor starts[TRACK_STREAM_COUNT], streams[TRACK_STREAM_COUNT];
    uint8_t *plain;
    size_t capacity;
    ZSTD_DCtx *zstd;
};

SkVec2 lab_facing(uint8_t facing) {
    const float share = (float)(facing % TRACK_QUARTER_TURN) / TRACK_QUARTER_TURN;
    SkVec2 direction = {1 - share, share};
    for (int quarter = 0; quarter < facing / TRACK_QUARTER_TURN; quarter++) {
        direction = sk_right_of(direction);
    }
    return sk_with_length(direction, 1);
}

int32_t lab_facing_degrees(uint8_t facing) {
    const SkVec2 direction = lab_facing(facing);
    return (int32_t)(round(atan2((double)direction.y, (double)direction.x) * 180 / M_PI) + 360) %
           360;
}

LabTrackReader *lab_track_reader_create(int agent_count) {
    LabTrackReader *reader = sk_alloc(1, sizeof *reader);
    reader->frame.agent_count = agent_count;
    reader->frame.poses = sk_alloc((size_t)agent_count, sizeof(LabPose));
    reader->frame.standing = sk_alloc((size_t)sk_standing_size(SK_MAX_PROPS), sizeof(float));
    reader->zstd = sk_allocated(ZSTD_createDCtx());
    return reader;
}

void lab_track_reader_destroy(LabTrackReader *reader) {
    if (reader) {
        ZSTD_freeDCtx(reader->zstd);
        free(reader->plain);
        free(reader->frame.poses);
        free(reader->frame.standing);
        free(reader);
    }
}

static uint8_t take_byte(Cursor *cursor) {
    if (cursor->left == 0) {
        cursor->overrun = true;
        return 0;
    }
    cursor->left--;
    return *cursor->next++;
}

static uint64_t take_varint(Cursor *cursor) {
    uint64_t value = 0;
    uint8_t byte = 0x80;
    for (int shift = 0; shift < 64 && byte & 0x80; shift += 7) {
        byte = take_byte(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    return value;
}

static int32_t take_signed(Cursor *cursor) {
    const uint32_t folded = (uint32_t)take_varint(cursor);
    return (int32_t)(folded >> 1 ^ -(folded & 1));
}

static Cursor take_bytes(Cursor *cursor, uint64_t size) {
    if (cursor->overrun || size > cursor->left) {
        cursor->overrun = true;
        return (Cursor){0};
    }
    const Cursor part = {cursor->next, size, false};
    cursor->next += size;
    cursor->left -= size;
    return part;
}

static Header read_header(LabChunk chunk) {
    Cursor cursor = {chunk.bytes, chunk.size, false};
    const uint64_t version = take_varint(&cursor);
    const uint64_t agents = take_varint(&cursor);
    const uint64_t frames = take_varint(&cursor);
    take_varint(&cursor); // the whole hash at the last frame
    const Cursor checks = take_bytes(&cursor, frames * sizeof(LabChecksum));
    const bool sound = version == TRACK_VERSION && frames <= TRACK_MOST_FRAMES && !cursor.overrun;
    return (Header){agents, sound ? (int32_t)frames : 0, checks, cursor};
}

int32_t lab_track_checksums(LabChunk chunk, LabChecksum *checks, int32_t room) {
    Header header = read_header(chunk);
    if (header.frames > room) {
        return 0;
    }
    for (int32_t i = 0; i < header.frames; i++) {
        const uint8_t low = take_byte(&header.checks);
        checks[i] = (LabChecksum)(take_byte(&header.checks) << 8 | low);
    }
    return header.frames;
}

static void find_next_change(LabTrackReader *reader) {
    Cursor *changes = &reader->streams[TRACK_CHANGES];
    reader->next_change = changes->left ? reader->next_change + take_varint(changes) : UINT64_MAX;
}

static void restart(LabTrackReader *reader) {
    memcpy(reader->streams, reader->starts, sizeof reader->streams);
    memset(reader->frame.poses, 0, (size_t)reader->frame.agent_count * sizeof(LabPose));
    reader->frame.doors = 0;
    memset(reader->frame.standing, 0, (size_t)sk_standing_size(SK_MAX_PROPS) * sizeof(float));
    reader->frames_read = 0;
    reader->next_change = 0;
    find_next_change(reader);
}

int32_t lab_track_load(LabTrackReader *reader, LabChunk chunk) {
    const Header header = read_header(chunk);
    const unsigned long long size =
        ZSTD_getFrameContentSize(header.packed.next, header.packed.left);
    reader->frames = 0;
    if (header.agents != (uint64_t)reader->frame.agent_count || size > TRACK_MOST_BYTES) {
        return 0;
    }
    reader->plain = sk_reserve(reader->plain, &reader->capacity, size, 1);
    Cursor plain = {reader->plain, size, false};
    plain.overrun = ZSTD_decompressDCtx(reader->zstd, reader->plain, size, header.packed.next,
                                        header.packed.left) != size;
    for (int i = 0; i < TRACK_STREAM_COUNT && !plain.overrun; i++) {
        reader->starts[i] = take_bytes(&plain, take_varint(&plain));
    }
    if (!plain.overrun) {
        reader->first_tick = chunk.first_tick;
        reader->frames = header.frames;
        restart(reader);
    }
    return reader->frames;
}

static int32_t wrapping_sum(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

static void read_pose(Cursor *streams, LabPose *pose) {
    const int byte = take_byte(&streams[TRACK_MOVES]), move = byte & ~TRACK_TURNED;
    int32_t ddx = move % TRACK_SPAN - TRACK_REACH, ddy = move / TRACK_SPAN - TRACK_REACH;
    if (move >= TRACK_JUMP) {
        ddx = take_signed(&streams[TRACK_JUMPS]);
        ddy = take_signed(&streams[TRACK_JUMPS]);
    }
    pose->dx = wrapping_sum(pose->dx, ddx);
    pose->dy = wrapping_sum(pose->dy, ddy);
    pose->x = wrapping_sum(pose->x, pose->dx);
    pose->y = wrapping_sum(pose->y, pose->dy);
    if (byte & TRACK_TURNED) {
        pose->facing = (uint8_t)(pose->facing + take_byte(&streams[TRACK_TURNS]));
    }
}

static void read_change(LabFrame *frame, uint64_t subject, Cursor *changes) {
    const uint64_t field = take_varint(changes);
    const uint64_t value = take_varint(changes);
    const float number = (TrackFloat){.bits = __builtin_bswap32((uint32_t)value)}.number;
    if (subject == 0) {
        frame->doors = field == TRACK_DOORS ? value : frame->doors;
        if (field - TRACK_STANDING < (uint64_t)sk_standing_size(SK_MAX_PROPS)) {
            frame->standing[field - TRACK_STANDING] = number;
        }
        return;
    }
    LabVitals *vitals = &frame->poses[subject - 1].vitals;
    vitals->health = field == TRACK_HEALTH ? number : vitals->health;
    vitals->ammo = field == TRACK_AMMO ? number : vitals->ammo;
    vitals->supplies = field == TRACK_SUPPLIES ? number : vitals->supplies;
}

static void read_frame(LabTrackReader *reader) {
    LabFrame *frame = &reader->frame;
    for (int i = 0; i < frame->agent_count; i++) {
        read_pose(reader->streams, &frame->poses[i]);
    }
    frame->tick = reader->first_tick + reader->frames_read++;
    const uint64_t subjects = (uint64_t)frame->agent_count + 1;
    while (reader->next_change < (uint64_t)reader->frames_read * subjects) {
        read_change(frame, reader->next_change % subjects, &reader->streams[TRACK_CHANGES]);
        find_next_change(reader);
    }
}

const LabFrame *lab_track_seek(LabTrackReader *reader, int32_t tick) {
    const int32_t frames = tick - reader->first_tick + 1;
    if (frames < 1 || frames > reader->frames) {
        return NULL;
    }
    if (frames < reader->frames_read) {
        restart(reader);
    }
    while (reader->frames_read < frames) {
        read_frame(reader);
    }
    for (int i = 0; i < TRACK_STREAM_COUNT; i++) {
        if (reader->streams[i].overrun) {
            return NULL;
        }
    }
    return &reader->frame;
}
