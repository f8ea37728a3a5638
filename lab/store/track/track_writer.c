// The track encoder: delta-codes frames into streams, and compresses each chunk with zstd.
#include "lab/store/track/track.h"
#include "lab/store/track/track_format.h"
#include "lab/store/track/track_moves.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum {
    POSES_IN_CHUNK = 1 << 20,
    LEAST_FRAMES = 32,
    MOST_BYTES_FOR_POSE = 3 * (2 * TRACK_VARINT_BYTES + 1)
};

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} Buffer;

struct LabTrackWriter {
    SkIsa isa;
    int agent_count, block_count;
    // As of the latest frame.
    int32_t tick;
    TrackBlock *blocks;
    uint64_t doors;
    float *last_standing;

    int32_t frames, most_frames;
    uint64_t last_change; // its slot
    uint64_t hash;
    const float *standing;
    int standing_size;
    LabChecksum checks[TRACK_MOST_FRAMES];
    Buffer streams[TRACK_STREAM_COUNT], plain, chunk;
    ZSTD_CCtx *zstd;
};

LabTrackWriter *lab_track_writer_create(int agent_count) {
    LabTrackWriter *writer = sk_alloc(1, sizeof *writer);
    const int frames = POSES_IN_CHUNK / agent_count;
    writer->most_frames = frames < LEAST_FRAMES        ? LEAST_FRAMES
                          : frames > TRACK_MOST_FRAMES ? TRACK_MOST_FRAMES
                                                       : frames;
    writer->isa = sk_isa();
    writer->agent_count = agent_count;
    writer->block_count = lab_pose_row_count(agent_count);
    writer->blocks = sk_alloc((size_t)writer->block_count, sizeof(TrackBlock));
    writer->zstd = sk_allocated(ZSTD_createCCtx());
    // Moves are noisy: short or distant matches cost more time than they save bytes.
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_minMatch, 7);
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_hashLog, 8);
    return writer;
}

void lab_track_writer_destroy(LabTrackWriter *writer) {
    if (!writer) {
        return;
    }
    for (int i = 0; i < TRACK_STREAM_COUNT; i++) {
        free(writer->streams[i].bytes);
    }
    free(writer->plain.bytes);
    free(writer->chunk.bytes);
    free(writer->blocks);
    free(writer->last_standing);
    ZSTD_freeCCtx(writer->zstd);
    free(writer);
}

void lab_track_watch(LabTrackWriter *writer, const float *standing, int size) {
    writer->standing = standing;
    writer->standing_size = size;
    writer->last_standing = sk_alloc((size_t)size, sizeof *standing);
}

static void make_room(Buffer *buffer, size_t more) {
    if (buffer->size + more > buffer->capacity) {
        buffer->bytes = sk_reserve(buffer->bytes, &buffer->capacity, buffer->size + more, 1);
    }
}

static void put_varint(Buffer *buffer, uint64_t value) {
    uint8_t *next = buffer->bytes + buffer->size;
    for (; value >= 0x80; value >>= 7) {
        *next++ = (uint8_t)(value | 0x80);
    }
    *next++ = (uint8_t)value;
    buffer->size = (size_t)(next - buffer->bytes);
}

static void put_signed(Buffer *buffer, int32_t value) {
    put_varint(buffer, (uint32_t)value << 1 ^ -(uint32_t)(value < 0));
}

// Subject 0 is the world, and the agents follow.
static void put_change(LabTrackWriter *writer, int subject, TrackField field, uint64_t value) {
    const uint64_t slot =
        (uint64_t)writer->frames * (uint64_t)(writer->agent_count + 1) + (uint64_t)subject;
    Buffer *changes = &writer->streams[TRACK_CHANGES];
    put_varint(changes, slot - writer->last_change);
    put_varint(changes, field);
    put_varint(changes, value);
    writer->last_change = slot;
}

// Round numbers end in zero bytes, so swapping the bytes makes their varints short.
static void put_vital(LabTrackWriter *writer, int agent, TrackField field, float *was, float is) {
    if (*was != is) {
        put_change(writer, agent + 1, field, __builtin_bswap32((TrackFloat){is}.bits));
        *was = is;
    }
}

static void start_chunk(LabTrackWriter *writer) {
    memset(writer->blocks, 0, (size_t)writer->block_count * sizeof(TrackBlock));
    writer->doors = 0;
    for (int i = 0; i < writer->standing_size; i++) {
        writer->last_standing[i] = 0;
    }
    writer->last_change = 0;
    for (int i = 0; i < TRACK_STREAM_COUNT; i++) {
        writer->streams[i].size = 0;
    }
}

static void put_jumps_and_vitals(LabTrackWriter *writer, int index, const SkPoseRows *is) {
    TrackBlock *was = &writer->blocks[index];
    for (uint32_t lanes = was->jumped; lanes; lanes &= lanes - 1) {
        put_signed(&writer->streams[TRACK_JUMPS], was->ddx[__builtin_ctz(lanes)]);
        put_signed(&writer->streams[TRACK_JUMPS], was->ddy[__builtin_ctz(lanes)]);
    }
    for (uint32_t lanes = was->changed; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes), agent = index * SK_BLOCK + lane;
        put_vital(writer, agent, TRACK_HEALTH, &was->health[lane], is->health[lane]);
        put_vital(writer, agent, TRACK_AMMO, &was->ammo[lane], is->ammo[lane]);
        put_vital(writer, agent, TRACK_SUPPLIES, &was->supplies[lane], is->supplies[lane]);
    }
}

static void put_poses(LabTrackWriter *writer, const SkPoseRows *poses) {
    Buffer *moves = &writer->streams[TRACK_MOVES], *turns = &writer->streams[TRACK_TURNS];
    const bool any_changed = SK_ISA_PICK(writer->isa, lab_track_moves)(
        writer->blocks, poses, writer->agent_count, moves->bytes + moves->size,
        turns->bytes + turns->size);
    moves->size += (size_t)writer->agent_count;
    turns->size += (size_t)writer->agent_count;
    for (int i = 0; any_changed && i < writer->block_count; i++) {
        put_jumps_and_vitals(writer, i, &poses[i]);
    }
}

void lab_track_add(LabTrackWriter *writer, int32_t tick, const SkPoseRows *poses, uint64_t doors,
                   uint64_t hash) {
    if (writer->frames == 0) {
        start_chunk(writer);
    }
    for (int i = 0; i < TRACK_STREAM_COUNT; i++) {
        make_room(&writer->streams[i],
                  (size_t)(writer->agent_count + 1 + writer->standing_size) * MOST_BYTES_FOR_POSE);
    }
    if (doors != writer->doors) {
        put_change(writer, 0, TRACK_DOORS, doors);
        writer->doors = doors;
    }
    for (int i = 0; i < writer->standing_size; i++) {
        put_vital(writer, SK_NOBODY, TRACK_STANDING + (TrackField)i, &writer->last_standing[i],
                  writer->standing[i]);
    }
    put_poses(writer, poses);
    writer->tick = tick;
    writer->hash = hash;
    writer->checks[writer->frames++] = lab_checksum_of(hash);
}

bool lab_track_full(const LabTrackWriter *writer) {
    return writer->frames == writer->most_frames;
}

// Until the chunk ends, the stream has a byte for every pose, so that no tick waits for its count.
static void drop_zeros(Buffer *turns) {
    uint8_t *kept = turns->bytes;
    for (const uint8_t *next = kept, *end = next + turns->size; next < end; next++) {
        const uint8_t turn = *next;
        *kept = turn;
        kept += turn != 0;
    }
    turns->size = (size_t)(kept - turns->bytes);
}

static void join_streams(LabTrackWriter *writer) {
    Buffer *plain = &writer->plain;
    plain->size = 0;
    for (int i = 0; i < TRACK_STREAM_COUNT; i++) {
        const Buffer *stream = &writer->streams[i];
        make_room(plain, TRACK_VARINT_BYTES + stream->size);
        put_varint(plain, stream->size);
        memcpy(plain->bytes + plain->size, stream->bytes, stream->size);
        plain->size += stream->size;
    }
}

LabChunk lab_track_end_chunk(LabTrackWriter *writer) {
    drop_zeros(&writer->streams[TRACK_TURNS]);
    join_streams(writer);
    Buffer *chunk = &writer->chunk;
    const size_t most_packed = ZSTD_compressBound(writer->plain.size);
    chunk->size = 0;
    make_room(chunk, (size_t)4 * TRACK_VARINT_BYTES + sizeof writer->checks + most_packed);
    put_varint(chunk, TRACK_VERSION);
    put_varint(chunk, (uint64_t)writer->agent_count);
    put_varint(chunk, (uint64_t)writer->frames);
    put_varint(chunk, writer->hash);
    for (int32_t i = 0; i < writer->frames; i++) {
        chunk->bytes[chunk->size++] = (uint8_t)writer->checks[i];
        chunk->bytes[chunk->size++] = (uint8_t)(writer->checks[i] >> 8);
    }
    const size_t packed = ZSTD_compress2(writer->zstd, chunk->bytes + chunk->size, most_packed,
                                         writer->plain.bytes, writer->plain.size);
    // With that much room, zstd fails only when out of memory.
    sk_allocated(ZSTD_isError(packed) ? NULL : chunk->bytes);
    const int32_t first_tick = writer->tick + 1 - writer->frames;
    writer->frames = 0;
    return (LabChunk){first_tick, chunk->bytes, chunk->size + packed};
}
