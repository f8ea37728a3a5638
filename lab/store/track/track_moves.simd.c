// Delta-encodes agents' positions and facings with SIMD.
#include "lab/store/track/track_moves.h"
#include "lab/store/packed_rows.h"
#include "lab/store/track/track_format.h"
#include "sim/base/math/simd.h"

static SkInts rounded(SkFloats values) {
    return __builtin_convertvector(values + 0.5f, SkInts);
}

// The diamond angle, which needs no trigonometry.
static SkInts facing_codes(SkFloats x, SkFloats y) {
    const SkFloats rise = y / sk_maxes(sk_magnitudes(x) + sk_magnitudes(y), sk_splat(SK_TINY));
    const SkFloats from_top = (SkFloats)((SkInts)(1 - rise) | ((SkInts)x & INT32_MIN));
    return rounded((1 - from_top + 4) * (float)TRACK_QUARTER_TURN) & UINT8_MAX;
}

// Keeps the new values, and returns how far they are from the old.
static SkInts advance(int32_t *row, SkInts values) {
    const SkInts change = values - sk_load_ints(row);
    sk_store_ints(row, values);
    return change;
}

static SkInts differences(const float *was, const float *is) {
    return (SkInts)sk_load(was) ^ (SkInts)sk_load(is);
}

static SkInts out_of_reach(SkInts change) {
    return sk_ints_below(change, sk_splat_int(-TRACK_REACH)) |
           sk_ints_below(sk_splat_int(TRACK_REACH), change);
}

static void store_bytes(uint8_t *to, SkInts values) {
    typedef int16_t Shorts __attribute__((vector_size(2 * SK_LANES)));
    typedef uint8_t Bytes __attribute__((vector_size(SK_LANES)));
    const Bytes bytes = __builtin_convertvector(__builtin_convertvector(values, Shorts), Bytes);
    memcpy(to, &bytes, sizeof bytes);
}

bool SK_ISA_NAME(lab_track_moves)(TrackBlock *block, const SkPoseRows *poses, int count,
                                  uint8_t *moves, uint8_t *turns) {
    const float steps = LAB_STEPS_PER_METRE;
    uint32_t any_changed = 0;
    for (int first = 0; first < count; first += SK_BLOCK, block++, poses++) {
        const SkInts ddx =
            advance(block->dx, advance(block->x, rounded(sk_load(poses->x) * steps)));
        const SkInts ddy =
            advance(block->dy, advance(block->y, rounded(sk_load(poses->y) * steps)));
        const SkInts facings = facing_codes(sk_load(poses->facing_x), sk_load(poses->facing_y));
        const SkInts turn = advance(block->facing, facings);
        const SkInts turned = ~sk_ints_equal(turn, sk_splat_int(0));
        const SkInts jumped = out_of_reach(ddx) | out_of_reach(ddy);
        const SkInts nearby = (ddy + TRACK_REACH) * TRACK_SPAN + ddx + TRACK_REACH;
        sk_store_ints(block->ddx, ddx);
        sk_store_ints(block->ddy, ddy);
        block->jumped = sk_bits(jumped);
        block->changed = sk_nonzero(differences(block->health, poses->health) |
                                    differences(block->ammo, poses->ammo) |
                                    differences(block->supplies, poses->supplies));
        any_changed |= block->jumped | block->changed;
        const SkInts move = sk_choose_ints(jumped, sk_splat_int(TRACK_JUMP), nearby);
        store_bytes(moves + first, move | (turned & TRACK_TURNED));
        store_bytes(turns + first, turn);
    }
    return any_changed;
}
