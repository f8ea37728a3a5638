// Keeps bodies apart. Each gives up as much of its own step as would take it past its half of the
// gap, so a crowd doesn't press on its front rank. Bodies are a little soft, and what overlap there
// is pushes both apart, which lets one nudge another out of its way.
#include "sim/base/math/simd.h"
#include "sim/base/math/ticks.h"
#include "sim/perception/perception_scratch.h"
#include "sim/world/phases.h"

#define SOFTNESS 0.15f // of the sum of the radii
#define CORE 0.65f     // of that sum: no two centres come nearer
#define STIFFNESS 0.4f // the share of an overlap that each gives way in a tick

void SK_ISA_NAME(sk_part_bodies)(SkWorld *world) {
    const SkFloats zero = sk_splat(0);
    for (const SkTouch *touch = world->touches; touch < world->touches + world->touch_count;
         touch++) {
        SkBlock *block = &world->blocks[touch->block];
        const SkFloats x = sk_load(touch->toward_x), y = sk_load(touch->toward_y),
                       gap = sk_load(touch->gap);
        if (!world->lanes[touch->block].moved &&
            !sk_bits(sk_load_ints(block->bumped) |
                     (sk_load_ints(touch->felt) & sk_below(gap, zero)))) {
            continue;
        }
        const SkFloats step_x = sk_load(block->step_x), step_y = sk_load(block->step_y);
        const SkFloats nears = step_x * x + step_y * y;
        const SkFloats other_nears =
            (SK_NOW(touch->other, vx) * x + SK_NOW(touch->other, vy) * y) * -SK_TICK_SECONDS;
        const SkFloats play = sk_maxes(gap + SOFTNESS * sk_load(touch->span), zero);
        const SkFloats yields = sk_maxes(nears - sk_maxes(0.5f * play, play - other_nears), zero);
        const SkFloats back =
            sk_choose(sk_load_ints(touch->felt), yields + sk_maxes(-gap, zero) * STIFFNESS, zero);
        sk_store(block->step_x, step_x - x * back);
        sk_store(block->step_y, step_y - y * back);
        sk_store_ints(block->bumped, sk_load_ints(block->bumped) | sk_below(zero, back));
    }
}

static inline SkFloats distance2(const float *x, const float *y, float other_x, float other_y) {
    const SkFloats dx = other_x - sk_load(x), dy = other_y - sk_load(y);
    return dx * dx + dy * dy;
}

// Of two that crush each other, a body is at fault if it alone would have done so, or if the other
// alone would not. Returns whether any is.
static inline bool find_fault(const SkWorld *world, const SkTouch *touch) {
    const SkBlock *block = &world->blocks[touch->block];
    const SkLookRows *now = &block->now, *before = &block->before;
    const SkVec2 other = sk_position(touch->other);
    const SkFloats core = CORE * sk_load(touch->span),
                   after = distance2(now->x, now->y, other.x, other.y);
    if (!sk_bits(sk_load_ints(touch->felt) & sk_below(after, core * core))) {
        return false;
    }
    const SkVec2 was = {SK_FIELD(touch->other, before.x), SK_FIELD(touch->other, before.y)};
    const SkFloats limit = sk_mins(core * core, distance2(before->x, before->y, was.x, was.y));
    const SkInts by_itself = sk_below(distance2(now->x, now->y, was.x, was.y), limit);
    const SkInts by_other = sk_below(distance2(before->x, before->y, other.x, other.y), limit);
    const SkInts at_fault =
        sk_load_ints(touch->felt) & sk_below(after, limit) & (by_itself | ~by_other);
    int32_t *undone = world->scratch->undone[touch->block];
    sk_store_ints(undone, sk_load_ints(undone) | at_fault);
    return sk_bits(at_fault);
}

static inline void step_back(SkBlock *block, int32_t *row) {
    const SkInts undone = sk_load_ints(row);
    SkLookRows *now = &block->now;
    sk_store(now->x, sk_choose(undone, sk_load(block->before.x), sk_load(now->x)));
    sk_store(now->y, sk_choose(undone, sk_load(block->before.y), sk_load(now->y)));
    sk_store(now->vx, sk_choose(undone, sk_splat(0), sk_load(now->vx)));
    sk_store(now->vy, sk_choose(undone, sk_splat(0), sk_load(now->vy)));
    sk_store_ints(block->bumped, sk_load_ints(block->bumped) | undone);
    sk_store_ints(row, (SkInts){0});
}

// A body that steps back may be in another's new place, so this repeats around those that
// did. Each steps back once.
void SK_ISA_NAME(sk_undo_crushing)(SkWorld *world) {
    const SkTouch *const end = world->touches + world->touch_count;
    bool again = false;
    for (const SkTouch *touch = world->touches; touch < end; touch++) {
        again |= world->lanes[touch->block].moved && find_fault(world, touch);
    }
    uint8_t *stepped_back = world->scratch->stepped_back;
    while (again) {
        again = false;
        for (int index = 0; index < world->model->block_count; index++) {
            stepped_back[index] = (uint8_t)sk_bits(sk_load_ints(world->scratch->undone[index]));
            if (stepped_back[index]) {
                step_back(&world->blocks[index], world->scratch->undone[index]);
            }
        }
        for (const SkTouch *touch = world->touches; touch < end; touch++) {
            again |=
                stepped_back[touch->other_slot / SK_BLOCK] >> touch->other_slot % SK_BLOCK & 1 &&
                find_fault(world, touch);
        }
    }
}
