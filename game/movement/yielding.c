// Where bodies block each other and there is no way round, the one of lower rank backs off. It
// takes on the other's rank meanwhile, so that those behind it back off too.
#include "game/movement/steering.h"

enum {
    STIR_AFTER_TICKS = 15, // a standing ally waits longer, so that a crowd can settle
    YIELD_TICKS = 4,
    INSIST_TICKS = 12
};

#define BLOCKING_GAP 0.3f // metres between skins

static SkVec2 want_of(const SkActor *actor) {
    return (SkVec2){SK_FIELD(actor->percept.self, want_x), SK_FIELD(actor->percept.self, want_y)};
}

static uint32_t rank_of(const SkActor *actor) {
    const SkYield *yield = &actor->ai_state->yield;
    return sk_now(&actor->percept) < yield->until ? yield->rank : yield->own_rank;
}

// `toward` leads from the pusher to the blocker, which only gives way if it pushes back or stands.
static bool must_yield(const SkActor *pusher, const SkActor *blocker, SkVec2 toward) {
    const SkVec2 push = want_of(pusher), resistance = want_of(blocker);
    const int32_t tick = sk_now(&pusher->percept);
    if (sk_dot(push, toward) <= 0.2f * sk_length(push)) {
        return false;
    }
    if (sk_dot(resistance, resistance) == 0) {
        return pusher->percept.squad == blocker->percept.squad &&
               (tick < pusher->ai_state->yield.insists_until ||
                sk_stalled_ticks(&pusher->percept) >= STIR_AFTER_TICKS);
    }
    const bool yields_already =
        tick < blocker->ai_state->yield.until && rank_of(blocker) == rank_of(pusher);
    return yields_already || (rank_of(pusher) > rank_of(blocker) && sk_dot(resistance, toward) < 0);
}

// Claims take effect on the next tick, and in the order of slots, which chance has set.
void sk_claim_way(const SkSteered *steered, const SkTouch *touch) {
    const SkActor *pusher = &steered->actors[sk_agent_of(touch->other)];
    const int32_t tick = sk_now(&pusher->percept);
    for (int lane = 0; lane < SK_BLOCK; lane++) {
        if (!touch->felt[lane] || touch->gap[lane] >= BLOCKING_GAP) {
            continue;
        }
        const SkActor *blocker =
            &steered->actors[steered->world->blocks[touch->block].derived.agent[lane]];
        const SkVec2 toward = {-touch->toward_x[lane], -touch->toward_y[lane]};
        if (must_yield(pusher, blocker, toward)) {
            SkYield *yield = &blocker->ai_state->yield;
            const bool leads = tick >= pusher->ai_state->yield.until;
            yield->rank = rank_of(pusher);
            yield->way = toward;
            // Only the one in front keeps the others going, or they would keep each other going.
            yield->until = yield->insists_until =
                leads ? tick + 1 + YIELD_TICKS : pusher->ai_state->yield.until;
            pusher->ai_state->yield.insists_until =
                leads ? tick + INSIST_TICKS : pusher->ai_state->yield.insists_until;
        }
    }
}
