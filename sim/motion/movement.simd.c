// Movement integration with SIMD: acceleration, turning, then collisions with bodies and walls.
#include "sim/base/math/simd.h"
#include "sim/base/math/ticks.h"
#include "sim/motion/wall_collision.h"
#include "sim/world/phases.h"

// An agent that tries to move is stuck once it has made no progress for this long.
enum {
    STUCK_AFTER_TICKS = 20
};

typedef struct {
    SkFloats x, y;
} Vectors;

static inline Vectors load(const float *x, const float *y) {
    return (Vectors){sk_load(x), sk_load(y)};
}

static inline void store(float *x, float *y, Vectors v) {
    sk_store(x, v.x);
    sk_store(y, v.y);
}

static inline SkFloats length2(Vectors v) {
    return v.x * v.x + v.y * v.y;
}

static inline Vectors choose(SkInts mask, Vectors yes, Vectors no) {
    return (Vectors){sk_choose(mask, yes.x, no.x), sk_choose(mask, yes.y, no.y)};
}

static inline Vectors truncate_to(Vectors v, SkFloats longest) {
    const SkFloats length = sk_maxes(sk_square_roots(length2(v)), sk_splat(SK_TINY));
    const SkFloats factor = sk_mins(longest / length, sk_splat(1));
    return (Vectors){v.x * factor, v.y * factor};
}

static inline SkInts bits_of(Vectors v) {
    return (SkInts)v.x | (SkInts)v.y;
}

static inline uint32_t differences(Vectors a, Vectors b) {
    return sk_nonzero(((SkInts)a.x ^ (SkInts)b.x) | ((SkInts)a.y ^ (SkInts)b.y));
}

// Returns the lanes that have a velocity, or want one.
static inline uint32_t accelerate(SkBlock *block) {
    SkVisibleRows *now = &block->now;
    const Vectors velocity = load(now->vx, now->vy), want = load(block->want_x, block->want_y);
    const uint32_t active = sk_nonzero(bits_of(velocity) | bits_of(want));
    sk_store_ints(block->bumped, (SkInts){0});
    if (!active) {
        store(block->step_x, block->step_y, velocity);
        return 0;
    }
    const Vectors change = truncate_to((Vectors){want.x - velocity.x, want.y - velocity.y},
                                       sk_load(block->stats.acceleration) * SK_TICK_SECONDS);
    const Vectors next = {velocity.x + change.x, velocity.y + change.y};
    // Rounding would leave a stopping body creeping for ever.
    const SkInts moves = sk_load_ints(block->alive) & sk_below(sk_splat(1e-10f), length2(next));
    const Vectors kept = choose(moves, next, (Vectors){0});
    store(now->vx, now->vy, kept);
    store(block->step_x, block->step_y,
          (Vectors){kept.x * SK_TICK_SECONDS, kept.y * SK_TICK_SECONDS});
    return active;
}

// Returns the lanes that move.
static inline uint32_t advance(SkBlock *block) {
    SkVisibleRows *now = &block->now;
    Vectors step = load(block->step_x, block->step_y);
    const SkInts bumped = sk_load_ints(block->bumped);
    if (sk_bits(bumped)) {
        // A pushed body moves no faster than its top speed, and gains no speed from the push.
        const Vectors velocity = load(now->vx, now->vy);
        step =
            choose(bumped, truncate_to(step, sk_load(block->stats.speed) * SK_TICK_SECONDS), step);
        const Vectors moved = {step.x * SK_TICKS_PER_SECOND, step.y * SK_TICKS_PER_SECOND};
        store(now->vx, now->vy,
              choose(bumped, truncate_to(moved, sk_square_roots(length2(velocity))), velocity));
    }
    store(now->x, now->y, (Vectors){sk_load(now->x) + step.x, sk_load(now->y) + step.y});
    return sk_bits(sk_below(sk_splat(0), length2(step)));
}

static void slide(const SkTerrain *terrain, SkBody body) {
    const SkVec2 from = {SK_FIELD(body, before.x), SK_FIELD(body, before.y)};
    const SkSlide slid = sk_slide(&terrain->floor, from, sk_position(body), SK_STAT(body, radius));
    if (slid.touched) {
        const SkVec2 moved = sk_scale(sk_sub(slid.at, from), SK_TICKS_PER_SECOND);
        const SkVec2 velocity = sk_truncate(moved, sk_length(sk_velocity(body)));
        SK_NOW(body, x) = slid.at.x;
        SK_NOW(body, y) = slid.at.y;
        SK_NOW(body, vx) = velocity.x;
        SK_NOW(body, vy) = velocity.y;
        SK_FIELD(body, bumped) = -1;
    }
}

// How many rings of cells beyond its old cell a body reaches into, along one axis.
static inline SkFloats overhang(const float *at, const int32_t *cell, SkFloats radius) {
    const SkFloats centre = __builtin_convertvector(sk_load_ints(cell), SkFloats) + 0.5f;
    return sk_magnitudes(sk_load(at) - centre) + radius + 0.5f;
}

static inline void keep_off_walls(const SkTerrain *terrain, SkBlock *block, uint32_t moving) {
    const SkFloats radius = sk_load(block->stats.radius);
    const SkFloats rings = sk_maxes(overhang(block->now.x, block->cell_x, radius),
                                    overhang(block->now.y, block->cell_y, radius));
    const SkInts cells =
        sk_load_ints(block->cell_y) * terrain->floor.width + sk_load_ints(block->cell_x);
    SkInts wall_distance;
    for (int lane = 0; lane < SK_BLOCK; lane++) {
        wall_distance[lane] = terrain->wall_distance[cells[lane]];
    }
    moving &= sk_bits(sk_below(__builtin_convertvector(wall_distance, SkFloats), rings));
    for (; moving; moving &= moving - 1) {
        slide(terrain, sk_lane_body(block, __builtin_ctz(moving)));
    }
}

// As sk_cell_along() does.
static inline void find_cells(int32_t *cells, const float *at, bool mirrored) {
    const SkInts whole = __builtin_convertvector(sk_load(at), SkInts);
    const SkInts on_edge = sk_at_most(sk_load(at), __builtin_convertvector(whole, SkFloats));
    const SkInts inside = sk_ints_below(sk_splat_int(0), whole);
    sk_store_ints(cells, whole + (on_edge & inside & -(int32_t)mirrored));
}

// Returns the lanes that turn.
static inline uint32_t turn(SkBlock *block, Vectors look, float handedness) {
    SkVisibleRows *now = &block->now;
    const SkFloats zero = sk_splat(0);
    const Vectors facing = load(now->facing_x, now->facing_y);
    const Vectors way = choose(sk_below(zero, length2(look)), look, load(now->vx, now->vy));
    const SkFloats length = sk_square_roots(length2(way));
    const SkFloats inverse = 1 / sk_maxes(length, sk_splat(SK_TINY));
    const Vectors wanted = {way.x * inverse, way.y * inverse};

    const SkFloats cosine = sk_load(block->derived.turn_cos);
    const SkFloats side = (facing.x * way.y - facing.y * way.x) * handedness;
    const SkFloats sine =
        sk_load(block->derived.turn_sin) *
        sk_choose(sk_below(side, zero), sk_splat(-handedness), sk_splat(handedness));
    Vectors turned = {facing.x * cosine - facing.y * sine, facing.x * sine + facing.y * cosine};
    // One Newton step toward length 1 keeps rounding from adding up.
    const SkFloats correction = 1.5f - 0.5f * length2(turned);
    turned = (Vectors){turned.x * correction, turned.y * correction};

    const SkFloats ahead = sk_maxes(facing.x * wanted.x + facing.y * wanted.y, sk_splat(-1));
    const SkInts turns = sk_load_ints(block->alive) & sk_below(sk_splat(1e-6f), length);
    const Vectors next = choose(turns, choose(sk_at_most(cosine, ahead), wanted, turned), facing);
    store(now->facing_x, now->facing_y, next);
    return differences(next, facing);
}

static inline void track_progress(SkBlock *block, int32_t tick) {
    const Vectors at = load(block->now.x, block->now.y);
    const Vectors anchor = load(block->anchor_x, block->anchor_y);
    const SkInts trying = sk_load_ints(block->alive) &
                          sk_below(sk_splat(0), length2(load(block->want_x, block->want_y)));
    const SkInts held = trying & sk_below(length2((Vectors){at.x - anchor.x, at.y - anchor.y}),
                                          sk_load(block->derived.progress2));
    const SkInts since =
        sk_choose_ints(held, sk_load_ints(block->anchor_tick), sk_splat_int(tick + 1));
    store(block->anchor_x, block->anchor_y, choose(held, anchor, at));
    sk_store_ints(block->anchor_tick, since);
    // A true mask lane is -1.
    sk_store_ints(block->stuck_ticks,
                  sk_load_ints(block->stuck_ticks) -
                      sk_ints_below(since + STUCK_AFTER_TICKS, sk_splat_int(tick + 1)));
}

// In a fight most blocks neither move nor turn, and skip this work.
static inline void move_block(const SkWorld *world, SkBlock *block, SkLaneBits *lanes) {
    const Vectors look = load(block->look_x, block->look_y);
    if (lanes->moved | lanes->turned |
        differences(look, load(block->last_look_x, block->last_look_y))) {
        lanes->turned = (uint8_t)turn(block, look, world->progress->handedness);
        store(block->last_look_x, block->last_look_y, look);
    }
    store(block->look_x, block->look_y, (Vectors){0});
    lanes->moved |= (uint8_t)sk_bits(sk_load_ints(block->bumped));
    const uint32_t moving = lanes->moved ? advance(block) : 0;
    if (moving) {
        keep_off_walls(world->terrain, block, moving);
    }
}

static inline void finish_block(const SkProgress *progress, SkBlock *block, bool moved) {
    if (!moved) {
        sk_store_ints(block->anchor_tick, sk_splat_int(progress->tick + 1));
        store(block->anchor_x, block->anchor_y, load(block->now.x, block->now.y));
        return;
    }
    find_cells(block->cell_x, block->now.x, progress->mirrored);
    find_cells(block->cell_y, block->now.y, progress->mirrored);
    track_progress(block, progress->tick);
}

void SK_ISA_NAME(sk_move_bodies)(SkWorld *world) {
    SkBlock *const blocks = world->blocks;
    SkLaneBits *const lanes = world->lanes;
    const int count = world->model->block_count;
    for (int index = 0; index < count; index++) {
        lanes[index].moved = lanes[index].alive ? (uint8_t)accelerate(&blocks[index]) : 0;
    }
    if (world->contact_count) {
        SK_ISA_NAME(sk_separate_bodies)(world);
    }
    for (int index = 0; index < count; index++) {
        if (lanes[index].alive) {
            move_block(world, &blocks[index], &lanes[index]);
        }
    }
    if (world->contact_count) {
        SK_ISA_NAME(sk_undo_penetration)(world);
    }
    for (int index = 0; index < count; index++) {
        if (lanes[index].alive) {
            finish_block(world->progress, &blocks[index], lanes[index].moved);
        }
    }
}
