// Tracks and spools: what is written reads back, and damaged chunks are harmless.
#include "lab/store/packed_rows.h"
#include "lab/store/track/track.h"
#include "lab/store/write/spool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include <cmocka.h>

enum {
    AGENTS = 11,
    FRAMES = 300,
    FIRST_TICK = 1024
};

typedef struct {
    SkPose poses[FRAMES][AGENTS];
    uint64_t doors[FRAMES], hashes[FRAMES];
    LabTrackWriter *writer;
    LabTrackReader *reader;
    LabChunk chunk;
} Film;

static float within(SkPcg *rng, float reach) {
    return (2 * sk_pcg_unit(rng) - 1) * reach;
}

static void wander(SkPcg *rng, SkPose *pose) {
    const uint32_t action_rng = sk_pcg_below(rng, 20);
    const float reach = action_rng == 0 ? SK_MAX_GRID_SIDE : action_rng < 8 ? 0.1f : 0;
    pose->at.x = sk_clamp(pose->at.x + within(rng, reach), 0, SK_MAX_GRID_SIDE);
    pose->at.y = sk_clamp(pose->at.y + within(rng, reach), 0, SK_MAX_GRID_SIDE);
    pose->facing = action_rng % 4 == 1 ? sk_heading(within(rng, 180)) : pose->facing;
    pose->health = action_rng == 2 ? sk_pcg_unit(rng) * 1e6f : action_rng == 12 ? 0 : pose->health;
    pose->ammo = action_rng == 14 ? (float)sk_pcg_below(rng, 1000000) : pose->ammo;
    pose->supplies = action_rng == 15 ? (float)sk_pcg_below(rng, 9) : pose->supplies;
}

static void add_frame(Film *film, int32_t tick, const SkPose *poses, uint64_t doors,
                      uint64_t hash) {
    SkPoseRows rows[(AGENTS + SK_BLOCK - 1) / SK_BLOCK] = {0};
    for (int i = 0; i < AGENTS; i++) {
        SkPoseRows *to = &rows[i / SK_BLOCK];
        to->x[i % SK_BLOCK] = poses[i].at.x;
        to->y[i % SK_BLOCK] = poses[i].at.y;
        to->facing_x[i % SK_BLOCK] = poses[i].facing.x;
        to->facing_y[i % SK_BLOCK] = poses[i].facing.y;
        to->health[i % SK_BLOCK] = poses[i].health;
        to->ammo[i % SK_BLOCK] = poses[i].ammo;
        to->supplies[i % SK_BLOCK] = poses[i].supplies;
    }
    lab_track_add(film->writer, tick, rows, doors, hash);
}

// The chunk is the writer's second, so nothing may carry over from the first.
static int shoot_film(void **state) {
    Film *film = *state = sk_alloc(1, sizeof *film);
    SkPcg rng = sk_pcg_seed(1, 2);
    SkPose poses[AGENTS];
    for (int i = 0; i < AGENTS; i++) {
        poses[i] = (SkPose){{5, 5}, sk_heading(90 * (float)i), 100, 3, 0};
    }
    film->writer = lab_track_writer_create(AGENTS);
    film->reader = lab_track_reader_create(AGENTS);
    for (int tick = FIRST_TICK - 3; tick < FIRST_TICK; tick++) {
        add_frame(film, tick, poses, 5, 0);
    }
    lab_track_end_chunk(film->writer);
    for (int frame = 0; frame < FRAMES; frame++) {
        memcpy(film->poses[frame], poses, sizeof poses);
        film->doors[frame] = (uint64_t)(frame / 100) << 62 | 5;
        film->hashes[frame] = sk_pcg_next(&rng) * UINT64_C(0x100000003);
        add_frame(film, FIRST_TICK + frame, poses, film->doors[frame], film->hashes[frame]);
        for (int i = 0; i < AGENTS; i++) {
            wander(&rng, &poses[i]);
        }
    }
    film->chunk = lab_track_end_chunk(film->writer);
    return 0;
}

static int burn_film(void **state) {
    Film *film = *state;
    lab_track_writer_destroy(film->writer);
    lab_track_reader_destroy(film->reader);
    free(film);
    return 0;
}

static void frames_come_back_in_any_order(void **state) {
    Film *film = *state;
    assert_int_equal(lab_track_load(film->reader, film->chunk), FRAMES);
    for (int visit = 0; visit < FRAMES; visit++) {
        const int at = visit * 77 % FRAMES;
        const LabFrame *frame = lab_track_seek(film->reader, FIRST_TICK + at);
        assert_int_equal(frame->tick, FIRST_TICK + at);
        assert_int_equal(frame->doors, film->doors[at]);
        for (int i = 0; i < AGENTS; i++) {
            const SkPose *given = &film->poses[at][i];
            const LabPose *read = &frame->poses[i];
            assert_true(fabs(read->x - 64.0 * (double)given->at.x) <= 0.52);
            assert_true(fabs(read->y - 64.0 * (double)given->at.y) <= 0.52);
            assert_true((double)sk_dot(lab_facing(read->facing), given->facing) > cos(M_PI / 180));
            assert_true(read->vitals.health == given->health && read->vitals.ammo == given->ammo &&
                        read->vitals.supplies == given->supplies);
        }
    }
    assert_null(lab_track_seek(film->reader, FIRST_TICK - 1));
    assert_null(lab_track_seek(film->reader, FIRST_TICK + FRAMES));
}

static void every_frame_has_its_check(void **state) {
    const Film *film = *state;
    LabChecksum checks[FRAMES];
    assert_int_equal(lab_track_checksums(film->chunk, checks, FRAMES - 1), 0);
    assert_int_equal(lab_track_checksums(film->chunk, checks, FRAMES), FRAMES);
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_int_equal(checks[frame], lab_checksum_of(film->hashes[frame]));
    }
}

static void short_and_damaged_chunks_are_harmless(void **state) {
    Film *film = *state;
    const size_t size = film->chunk.size;
    SkPcg rng = sk_pcg_seed(3, 4);
    uint8_t *bytes = sk_alloc(size, 1);
    for (int trial = 0; trial < 500; trial++) {
        memcpy(bytes, film->chunk.bytes, size);
        const size_t place = sk_pcg_below(&rng, (uint32_t)size);
        assert_int_equal(lab_track_load(film->reader, (LabChunk){0, bytes, place}), 0);
        bytes[place] = (uint8_t)sk_pcg_next(&rng);
        lab_track_load(film->reader, (LabChunk){0, bytes, size});
        const LabFrame *frame = lab_track_seek(film->reader, FRAMES - 1);
        assert_true(!frame || frame->tick == FRAMES - 1);
    }
    free(bytes);
}

// Spelled out from docs/reference/database.md, with a field and a stream that only a later release
// knows.
static void version_1_reads_as_documented(void **state) {
    (void)state;
    static const uint8_t STREAMS[] = {
        2, 121 | 0x80, 5 * 11 + 6,                   // moves: a jump and a turn; 1 faster in x
        1, 64,                                       // turns
        3, 0x80,       0x01,       6,                // jumps: 64, 3
        8, 1,          0,          0xc2, 0x90, 0x03, // changes: health 100,
        2, 99,         7,                            // and field 99
        1, 42};
    uint8_t bytes[128] = {1, 1, 2, 0, 0x34, 0x12, 0x78, 0x56};
    const LabChunk chunk = {0, bytes,
                            8 + ZSTD_compress(bytes + 8, 120, STREAMS, sizeof STREAMS, 1)};
    LabTrackReader *reader = lab_track_reader_create(1);
    assert_int_equal(lab_track_load(reader, chunk), 2);
    const LabPose *pose = lab_track_seek(reader, 1)->poses;
    assert_int_equal(pose->x, 64 + 65);
    assert_int_equal(pose->y, 3 + 3);
    assert_true(lab_facing(pose->facing).y == 1 && pose->vitals.health == 100);
    LabChecksum checks[2];
    lab_track_checksums(chunk, checks, 2);
    assert_int_equal(checks[1], 0x5678);
    bytes[0] = 2;
    assert_int_equal(lab_track_load(reader, chunk), 0);
    lab_track_reader_destroy(reader);
}

static void a_long_spool_leaves_memory_and_comes_back(void **state) {
    (void)state;
    const uint64_t total = 1000000;
    LabSpool spool = {.beside = P_tmpdir "/skirmish"};
    for (uint64_t i = 0; i < total; i++) {
        *(uint64_t *)lab_spool_add(&spool, sizeof i) = i;
    }
    assert_true(spool.capacity < total * sizeof total / 2);
    lab_spool_rewind(&spool);
    uint64_t read = 0;
    const void *items = NULL;
    for (size_t count; (count = lab_spool_take(&spool, sizeof read, 999, &items));) {
        for (size_t i = 0; i < count; i++) {
            assert_true(((const uint64_t *)items)[i] == read++);
        }
    }
    assert_int_equal(read, total);
    assert_int_equal(spool.failure, 0);
    lab_spool_free(&spool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_back_in_any_order),
        cmocka_unit_test(every_frame_has_its_check),
        cmocka_unit_test(short_and_damaged_chunks_are_harmless),
        cmocka_unit_test(version_1_reads_as_documented),
        cmocka_unit_test(a_long_spool_leaves_memory_and_comes_back),
    };
    return cmocka_run_group_tests(tests, shoot_film, burn_film);
}
