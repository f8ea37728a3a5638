// Local steering with SIMD, a block of agents at a time: arrival, separation and collision
// avoidance.
#include "game/movement/steering.h"

#include "sim/base/math/simd.h"

#include <skirmish/steer.h>

#define PERSONAL_SPACE 0.5f // metres between the bodies' edges
#define BLOCKING_GAP 0.3f   // likewise
#define SEPARATION_WEIGHT 0.3f
#define AVOIDANCE_HORIZON 1.0f // seconds

static inline SkVec2 desired_velocity(const SkBlock *block, int lane) {
    return (SkVec2){block->want_x[lane], block->want_y[lane]};
}

static inline void arrive_at_targets(SkBlock *restrict block, SkMoveOrders *restrict orders) {
    orders->anyone_moves =
        sk_any((SkInts)sk_load(orders->to_target_x) | (SkInts)sk_load(orders->to_target_y));
    if (!orders->anyone_moves) {
        sk_store(block->want_x, sk_splat(0));
        sk_store(block->want_y, sk_splat(0));
        return;
    }
    SK_EACH(lane, SK_BLOCK) {
        const SkVec2 to_target = {orders->to_target_x[lane], orders->to_target_y[lane]};
        const float room = sk_max(sk_length(to_target) + orders->overshoot[lane], 0);
        const float stopping =
            sk_stopping_speed(room, block->stats.acceleration[lane], SK_TICK_SECONDS);
        const float desired_speed = sk_min(block->stats.speed[lane], stopping);
        orders->desired_speed[lane] = sk_dot(to_target, to_target) > 0 ? desired_speed : 0;
        const SkVec2 want = sk_with_length(to_target, orders->desired_speed[lane]);
        block->want_x[lane] = want.x;
        block->want_y[lane] = want.y;
        orders->to_target_x[lane] = orders->to_target_y[lane] = 0;
    }
}

// Separation: a moving body keeps a little room, and steps round the other by the shorter way. Head
// on, both go by the game's handedness.
static inline void separate(const SkBlock *restrict block, SkMoveOrders *restrict orders,
                            const SkContact *restrict touch, float handedness) {
    const SkVec2 other_want = desired_velocity(touch->other, 0);
    SK_EACH(lane, SK_BLOCK) {
        const SkVec2 want = desired_velocity(block, lane),
                     toward = {touch->toward_x[lane], touch->toward_y[lane]};
        const float gap = touch->gap[lane], span = touch->span[lane];
        const SkVec2 apart = sk_separation(sk_scale(toward, sk_max(gap + span, span / 2)),
                                           span + PERSONAL_SPACE, toward);
        const float closing =
            sk_max(sk_dot(want, toward) - sk_max(sk_dot(other_want, toward), 0), 0);
        const SkVec2 side = sk_scale(sk_right_of(toward), handedness);
        // Oncoming agents keep to their side more firmly, which sorts a crowd into lanes.
        const float bias = sk_dot(other_want, want) < 0 ? 1 : 0.3f;
        const float sidestep = copysignf(closing, sk_dot(side, want) + bias * closing);
        const float closeness =
            sk_clamp(1 - gap * (1 / PERSONAL_SPACE), 0, 1) * orders->separates[lane];
        const float weight = touch->in_contact[lane] ? closeness : 0;
        // It stops pressing on a body that it already overlaps.
        const float strength =
            SEPARATION_WEIGHT * orders->desired_speed[lane] + (gap < 0 ? closing : 0);
        const SkVec2 change = sk_add(sk_scale(apart, strength), sk_scale(side, sidestep));
        orders->correction_x[lane] += change.x * weight;
        orders->correction_y[lane] += change.y * weight;
    }
}

static inline void avoid(const SkBlock *restrict block, SkMoveOrders *restrict orders,
                         const SkContact *restrict touch, float handedness) {
    const SkVec2 other_velocity = sk_velocity(touch->other);
    SK_EACH(lane, SK_BLOCK) {
        const SkVec2 want = desired_velocity(block, lane),
                     toward = {touch->toward_x[lane], touch->toward_y[lane]};
        const float span = touch->span[lane], avoids = orders->avoids[lane];
        const SkVec2 away =
            sk_avoidance(sk_scale(toward, touch->gap[lane] + span), sk_sub(want, other_velocity),
                         span + PERSONAL_SPACE / 2, AVOIDANCE_HORIZON, handedness);
        const float weight = orders->desired_speed[lane] * (touch->in_contact[lane] ? avoids : 0);
        orders->correction_x[lane] += away.x * weight;
        orders->correction_y[lane] += away.y * weight;
    }
}

SK_FLAT static void steer_round_bodies(const SkBlock *restrict block, SkMoveOrders *restrict orders,
                                       const SkContact *first, const SkContact *end,
                                       float handedness, bool anyone_avoids) {
    for (const SkContact *touch = first; touch < end; touch++) {
        separate(block, orders, touch, handedness);
    }
    for (const SkContact *touch = first; anyone_avoids && touch < end; touch++) {
        avoid(block, orders, touch, handedness);
    }
    orders->corrected = true;
}

static inline void apply_corrections(SkBlock *restrict block, SkMoveOrders *restrict orders) {
    orders->corrected = false;
    SK_EACH(lane, SK_BLOCK) {
        const SkVec2 want = desired_velocity(block, lane),
                     correction = {orders->correction_x[lane], orders->correction_y[lane]};
        const SkVec2 corrected = sk_truncate(sk_add(want, correction), block->stats.speed[lane]);
        const SkVec2 chosen = sk_either(sk_dot(correction, correction) > 0, corrected, want);
        block->want_x[lane] = chosen.x;
        block->want_y[lane] = chosen.y;
        orders->correction_x[lane] = orders->correction_y[lane] = 0;
    }
}

void SK_ISA_NAME(sk_steer_squads)(const SkSteeringInput *steering_input) {
    const SkWorld *world = steering_input->world;
    const int32_t tick = world->progress->tick;
    const SkContact *const end = world->contacts + world->contact_count;
    for (int index = 0; index < world->model->block_count; index++) {
        if (world->lanes[index].alive) {
            arrive_at_targets(&world->blocks[index], &steering_input->orders[index]);
        }
    }
    for (const SkContact *touch = world->contacts; touch < end; touch++) {
        if (tick - SK_FIELD(touch->other, anchor_tick) >= SK_YIELD_AFTER_TICKS ||
            tick < steering_input->controllers[sk_agent_of(touch->other)]
                       .ai_state->yield.right_of_way_until) {
            const uint32_t blockers =
                sk_bits(sk_load_ints(touch->in_contact) &
                        sk_below(sk_load(touch->gap), sk_splat(BLOCKING_GAP)));
            sk_make_blockers_yield(steering_input, touch, blockers);
        }
    }
    // A block's contacts lie together. All read the others' desired velocities before any is
    // corrected.
    for (const SkContact *touch = world->contacts; touch < end;) {
        const SkContact *const first = touch;
        while (touch < end && touch->block == first->block) {
            touch++;
        }
        if (steering_input->orders[first->block].anyone_moves) {
            steer_round_bodies(&world->blocks[first->block], &steering_input->orders[first->block],
                               first, touch, world->progress->handedness,
                               steering_input->anyone_avoids);
        }
    }
    for (int index = 0; world->contact_count && index < world->model->block_count; index++) {
        if (steering_input->orders[index].corrected) {
            apply_corrections(&world->blocks[index], &steering_input->orders[index]);
        }
    }
}
