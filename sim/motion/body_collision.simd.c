// Collisions between bodies. Each shortens its own step so as to stay within its half of the gap,
// so a crowd doesn't press on its front rank. Bodies are slightly soft, and any overlap pushes both
// apart, which lets one nudge another out of its way.
#include "sim/base/math/simd.h"
#include "sim/base/math/ticks.h"
#include "sim/perception/perception_scratch.h"
#include "sim/world/phases.h"

#define SOFTNESS 0.15f // of the sum of the radii
#define CORE 0.65f     // of that sum: no two centres come nearer
#define STIFFNESS 0.4f // the share of an overlap that each gives way in a tick

void SK_ISA_NAME(sk_separate_bodies)(SkWorld *world) {
    const SkFloats zero = sk_splat(0);
    for (const SkContact *contact = world->contacts;
         contact < world->contacts + world->contact_count; contact++) {
        SkBlock *block = &world->blocks[contact->block];
        const SkFloats x = sk_load(contact->toward_x), y = sk_load(contact->toward_y),
                       gap = sk_load(contact->gap);
        if (!world->lanes[contact->block].moved &&
            !sk_bits(sk_load_ints(block->bumped) |
                     (sk_load_ints(contact->in_contact) & sk_below(gap, zero)))) {
            continue;
        }
        const SkFloats step_x = sk_load(block->step_x), step_y = sk_load(block->step_y);
        const SkFloats approach = step_x * x + step_y * y;
        const SkFloats other_approach =
            (SK_NOW(contact->other, vx) * x + SK_NOW(contact->other, vy) * y) * -SK_TICK_SECONDS;
        const SkFloats slack = sk_maxes(gap + SOFTNESS * sk_load(contact->span), zero);
        const SkFloats yields =
            sk_maxes(approach - sk_maxes(0.5f * slack, slack - other_approach), zero);
        const SkFloats back = sk_choose(sk_load_ints(contact->in_contact),
                                        yields + sk_maxes(-gap, zero) * STIFFNESS, zero);
        sk_store(block->step_x, step_x - x * back);
        sk_store(block->step_y, step_y - y * back);
        sk_store_ints(block->bumped, sk_load_ints(block->bumped) | sk_below(zero, back));
    }
}

static inline SkFloats distance2(const float *x, const float *y, float other_x, float other_y) {
    const SkFloats dx = other_x - sk_load(x), dy = other_y - sk_load(y);
    return dx * dx + dy * dy;
}

// Marks the steps to undo where two bodies penetrate too deeply. A body is at fault if its step
// alone would have caused that, or if the other's alone would not. Returns whether any is.
static inline bool find_fault(const SkWorld *world, const SkContact *contact) {
    const SkBlock *block = &world->blocks[contact->block];
    const SkVisibleRows *now = &block->now, *before = &block->before;
    const SkVec2 other = sk_position(contact->other);
    const SkFloats core = CORE * sk_load(contact->span),
                   after = distance2(now->x, now->y, other.x, other.y);
    if (!sk_bits(sk_load_ints(contact->in_contact) & sk_below(after, core * core))) {
        return false;
    }
    const SkVec2 was = {SK_FIELD(contact->other, before.x), SK_FIELD(contact->other, before.y)};
    const SkFloats limit = sk_mins(core * core, distance2(before->x, before->y, was.x, was.y));
    const SkInts by_itself = sk_below(distance2(now->x, now->y, was.x, was.y), limit);
    const SkInts by_other = sk_below(distance2(before->x, before->y, other.x, other.y), limit);
    const SkInts at_fault =
        sk_load_ints(contact->in_contact) & sk_below(after, limit) & (by_itself | ~by_other);
    int32_t *undone = world->scratch->undone[contact->block];
    sk_store_ints(undone, sk_load_ints(undone) | at_fault);
    return sk_bits(at_fault);
}

static inline void step_back(SkBlock *block, int32_t *row) {
    const SkInts undone = sk_load_ints(row);
    SkVisibleRows *now = &block->now;
    sk_store(now->x, sk_choose(undone, sk_load(block->before.x), sk_load(now->x)));
    sk_store(now->y, sk_choose(undone, sk_load(block->before.y), sk_load(now->y)));
    sk_store(now->vx, sk_choose(undone, sk_splat(0), sk_load(now->vx)));
    sk_store(now->vy, sk_choose(undone, sk_splat(0), sk_load(now->vy)));
    sk_store_ints(block->bumped, sk_load_ints(block->bumped) | undone);
    sk_store_ints(row, (SkInts){0});
}

// A body that steps back may be in another's new place, so this repeats around those that
// did. Each steps back once.
void SK_ISA_NAME(sk_undo_penetration)(SkWorld *world) {
    const SkContact *const end = world->contacts + world->contact_count;
    bool again = false;
    for (const SkContact *contact = world->contacts; contact < end; contact++) {
        again |= world->lanes[contact->block].moved && find_fault(world, contact);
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
        for (const SkContact *contact = world->contacts; contact < end; contact++) {
            again |=
                stepped_back[contact->other_slot / SK_BLOCK] >> contact->other_slot % SK_BLOCK &
                    1 &&
                find_fault(world, contact);
        }
    }
}
