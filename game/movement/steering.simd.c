#include "game/movement/steering.h"

#include "ai/steer/neighbours.h"
#include "sim/base/math/simd.h"

#define PERSONAL_SPACE 0.5f // metres between skins
#define SEPARATION_WEIGHT 0.3f
#define AVOIDANCE_HORIZON 1.0f // seconds

static inline SkVec2 want_of(const SkBlock *block, int lane) {
    return (SkVec2){block->want_x[lane], block->want_y[lane]};
}

static inline void head_for_aims(SkBlock *restrict block, SkOrders *restrict orders) {
    orders->anyone_goes = sk_any((SkInts)sk_load(orders->go_x) | (SkInts)sk_load(orders->go_y));
    if (!orders->anyone_goes) {
        sk_store(block->want_x, sk_splat(0));
        sk_store(block->want_y, sk_splat(0));
        return;
    }
    SK_EACH(lane, SK_BLOCK) {
        const SkVec2 go = {orders->go_x[lane], orders->go_y[lane]};
        const float room = sk_max(sk_length(go) + orders->slack[lane], 0);
        const float stopping =
            sk_stopping_speed(room, block->stats.acceleration[lane], SK_TICK_SECONDS);
        const float pace = sk_min(block->stats.speed[lane], stopping);
        orders->pace[lane] = sk_dot(go, go) > 0 ? pace : 0;
        const SkVec2 want = sk_with_length(go, orders->pace[lane]);
        block->want_x[lane] = want.x;
        block->want_y[lane] = want.y;
        orders->go_x[lane] = orders->go_y[lane] = 0;
    }
}

// A moving body keeps a little room, and steps round the other by the shorter way; head on, by the
// game's hand, as the other will too.
static inline void make_room(const SkBlock *restrict block, SkOrders *restrict orders,
                             const SkTouch *restrict touch, float hand) {
    const SkVec2 other_want = want_of(touch->other, 0);
    SK_EACH(lane, SK_BLOCK) {
        const SkVec2 want = want_of(block, lane),
                     toward = {touch->toward_x[lane], touch->toward_y[lane]};
        const float gap = touch->gap[lane], span = touch->span[lane];
        const SkVec2 apart = sk_separation(sk_scale(toward, sk_max(gap + span, span / 2)),
                                           span + PERSONAL_SPACE, toward);
        const float closing =
            sk_max(sk_dot(want, toward) - sk_max(sk_dot(other_want, toward), 0), 0);
        const SkVec2 side = sk_scale(sk_right_of(toward), hand);
        // Those who meet keep to their hand more firmly, which sorts a crowd into lanes.
        const float bias = sk_dot(other_want, want) < 0 ? 1 : 0.3f;
        const float sidestep = copysignf(closing, sk_dot(side, want) + bias * closing);
        const float closeness =
            sk_clamp(1 - gap * (1 / PERSONAL_SPACE), 0, 1) * orders->separates[lane];
        const float weight = touch->felt[lane] ? closeness : 0;
        // It stops pressing on a body that it already overlaps.
        const float urge = SEPARATION_WEIGHT * orders->pace[lane] + (gap < 0 ? closing : 0);
        const SkVec2 change = sk_add(sk_scale(apart, urge), sk_scale(side, sidestep));
        orders->bend_x[lane] += change.x * weight;
        orders->bend_y[lane] += change.y * weight;
    }
}

static inline void swerve(const SkBlock *restrict block, SkOrders *restrict orders,
                          const SkTouch *restrict touch, float hand) {
    const SkVec2 other_velocity = sk_velocity(touch->other);
    SK_EACH(lane, SK_BLOCK) {
        const SkVec2 want = want_of(block, lane),
                     toward = {touch->toward_x[lane], touch->toward_y[lane]};
        const float span = touch->span[lane], avoids = orders->avoids[lane];
        const SkVec2 away =
            sk_avoidance(sk_scale(toward, touch->gap[lane] + span), sk_sub(want, other_velocity),
                         span + PERSONAL_SPACE / 2, AVOIDANCE_HORIZON, hand);
        const float weight = orders->pace[lane] * (touch->felt[lane] ? avoids : 0);
        orders->bend_x[lane] += away.x * weight;
        orders->bend_y[lane] += away.y * weight;
    }
}

SK_FLAT static void bend_round_bodies(const SkBlock *restrict block, SkOrders *restrict orders,
                                      const SkTouch *first, const SkTouch *end, float hand,
                                      bool anyone_avoids) {
    for (const SkTouch *touch = first; touch < end; touch++) {
        make_room(block, orders, touch, hand);
    }
    for (const SkTouch *touch = first; anyone_avoids && touch < end; touch++) {
        swerve(block, orders, touch, hand);
    }
    orders->bent = true;
}

static inline void apply_bends(SkBlock *restrict block, SkOrders *restrict orders) {
    orders->bent = false;
    SK_EACH(lane, SK_BLOCK) {
        const SkVec2 want = want_of(block, lane),
                     bend = {orders->bend_x[lane], orders->bend_y[lane]};
        const SkVec2 bent = sk_truncate(sk_add(want, bend), block->stats.speed[lane]);
        const SkVec2 chosen = sk_either(sk_dot(bend, bend) > 0, bent, want);
        block->want_x[lane] = chosen.x;
        block->want_y[lane] = chosen.y;
        orders->bend_x[lane] = orders->bend_y[lane] = 0;
    }
}

void SK_ISA_NAME(sk_steer_squads)(const SkSteered *steered) {
    const SkWorld *world = steered->world;
    const int32_t tick = world->progress->tick;
    const SkTouch *const end = world->touches + world->touch_count;
    for (int index = 0; index < world->model->block_count; index++) {
        if (world->lanes[index].alive) {
            head_for_aims(&world->blocks[index], &steered->orders[index]);
        }
    }
    for (const SkTouch *touch = world->touches; touch < end; touch++) {
        if (tick - SK_FIELD(touch->other, anchor_tick) >= SK_YIELD_AFTER_TICKS ||
            tick < steered->actors[sk_agent_of(touch->other)].ai_state->yield.insists_until) {
            sk_claim_way(steered, touch);
        }
    }
    // Touches come block by block. All read the wants of others as they were before any bent.
    for (const SkTouch *touch = world->touches; touch < end;) {
        const SkTouch *const first = touch;
        while (touch < end && touch->block == first->block) {
            touch++;
        }
        if (steered->orders[first->block].anyone_goes) {
            bend_round_bodies(&world->blocks[first->block], &steered->orders[first->block], first,
                              touch, world->progress->hand, steered->anyone_avoids);
        }
    }
    for (int index = 0; world->touch_count && index < world->model->block_count; index++) {
        if (steered->orders[index].bent) {
            apply_bends(&world->blocks[index], &steered->orders[index]);
        }
    }
}
