// Right of way: where bodies block each other, the one of lower priority backs off. Meanwhile it
// inherits the other's priority, so that those behind it back off too.
#include "game/movement/steering.h"

enum {
    MOVE_ALLY_AFTER_TICKS = 15, // a standing ally waits longer, so that a crowd can settle
    YIELD_TICKS = 4,
    RIGHT_OF_WAY_TICKS = 12
};

#define BLOCKING_GAP 0.3f // metres between the bodies' edges

static SkVec2 desired_velocity(const SkController *controller) {
    return (SkVec2){SK_FIELD(controller->percept.self, want_x),
                    SK_FIELD(controller->percept.self, want_y)};
}

static uint32_t priority_of(const SkController *controller) {
    const SkYield *yield = &controller->ai_state->yield;
    return sk_now(&controller->percept) < yield->until ? yield->priority : yield->own_priority;
}

// `toward` leads from the pusher to the blocker, which only gives way if it pushes back or stands.
static bool must_yield(const SkController *pusher, const SkController *blocker, SkVec2 toward) {
    const SkVec2 push = desired_velocity(pusher), resistance = desired_velocity(blocker);
    const int32_t tick = sk_now(&pusher->percept);
    if (sk_dot(push, toward) <= 0.2f * sk_length(push)) {
        return false;
    }
    if (sk_dot(resistance, resistance) == 0) {
        return pusher->percept.squad == blocker->percept.squad &&
               (tick < pusher->ai_state->yield.right_of_way_until ||
                sk_stalled_ticks(&pusher->percept) >= MOVE_ALLY_AFTER_TICKS);
    }
    const bool yields_already =
        tick < blocker->ai_state->yield.until && priority_of(blocker) == priority_of(pusher);
    return yields_already ||
           (priority_of(pusher) > priority_of(blocker) && sk_dot(resistance, toward) < 0);
}

// Yielding starts on the next tick. Conflicts go by the order of slots, which is random.
void sk_make_blockers_yield(const SkSteeringInput *steering_input, const SkContact *touch) {
    const SkController *pusher = &steering_input->controllers[sk_agent_of(touch->other)];
    const int32_t tick = sk_now(&pusher->percept);
    for (int lane = 0; lane < SK_BLOCK; lane++) {
        if (!touch->in_contact[lane] || touch->gap[lane] >= BLOCKING_GAP) {
            continue;
        }
        const SkController *blocker =
            &steering_input
                 ->controllers[steering_input->world->blocks[touch->block].derived.agent[lane]];
        const SkVec2 toward = {-touch->toward_x[lane], -touch->toward_y[lane]};
        if (must_yield(pusher, blocker, toward)) {
            SkYield *yield = &blocker->ai_state->yield;
            const bool leads = tick >= pusher->ai_state->yield.until;
            yield->priority = priority_of(pusher);
            yield->direction = toward;
            // Only the original pusher renews the yielding, or those who yield would renew each
            // other's.
            yield->until = yield->right_of_way_until =
                leads ? tick + 1 + YIELD_TICKS : pusher->ai_state->yield.until;
            pusher->ai_state->yield.right_of_way_until =
                leads ? tick + RIGHT_OF_WAY_TICKS : pusher->ai_state->yield.right_of_way_until;
        }
    }
}
