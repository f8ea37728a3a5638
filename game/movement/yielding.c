// Right of way: where bodies block each other, the one of lower priority backs off. Meanwhile it
// inherits the other's priority, so that those behind it back off too. One that is cornered takes
// the right of way instead.
#include "game/movement/retreat.h"
#include "game/movement/steering.h"

enum {
    CONTEST_AFTER_TICKS = 10,
    MOVE_ALLY_AFTER_TICKS = 15, // for an ally that stands near the goal, so that a crowd can settle
    CORNERED_TICKS = 30,
    LONGEST_CHAIN = 64,
    YIELD_TICKS = 4,
    RIGHT_OF_WAY_TICKS = 12
};

#define SAME_PLACE 2.0f // metres

static SkVec2 desired_velocity(const SkController *controller) {
    return (SkVec2){SK_FIELD(controller->percept.self, want_x),
                    SK_FIELD(controller->percept.self, want_y)};
}

static uint32_t priority_of(const SkController *controller) {
    const SkYield *yield = &controller->ai_state->yield;
    const int32_t tick = sk_now(&controller->percept);
    return tick < yield->until || tick < yield->cornered_until ? yield->priority
                                                               : yield->own_priority;
}

static int32_t depth_of(const SkController *controller) {
    const SkYield *yield = &controller->ai_state->yield;
    return sk_now(&controller->percept) < yield->until ? yield->depth : 0;
}

// Whether the pusher only wants to get past, and not to where the standing blocker has gone too.
static bool is_passing(const SkController *pusher, const SkController *blocker) {
    const SkPathProgress *path = &pusher->ai_state->path, *other = &blocker->ai_state->path;
    return path->followed_until > sk_now(&pusher->percept) &&
           sk_distance(path->last_goal, sk_here(blocker)) > SAME_PLACE &&
           (!other->followed_until || sk_distance(path->last_goal, other->last_goal) > SAME_PLACE);
}

// `toward` leads from the pusher to the blocker, which only gives way if it pushes back or stands.
static bool must_yield(const SkController *pusher, const SkController *blocker, SkVec2 toward) {
    const SkVec2 push = desired_velocity(pusher), resistance = desired_velocity(blocker);
    const int32_t tick = sk_now(&pusher->percept);
    if (sk_dot(push, toward) <= 0.2f * sk_length(push) || depth_of(pusher) >= LONGEST_CHAIN) {
        return false;
    }
    const int32_t waited = tick < pusher->ai_state->yield.right_of_way_until
                               ? INT32_MAX
                               : sk_stalled_ticks(&pusher->percept);
    if (sk_dot(resistance, resistance) == 0) {
        return pusher->percept.squad == blocker->percept.squad &&
               (waited >= MOVE_ALLY_AFTER_TICKS || is_passing(pusher, blocker));
    }
    if (waited < CONTEST_AFTER_TICKS) {
        return false;
    }
    // Yielding is renewed only down the chain, or those who yield would renew each other's.
    const bool down_the_chain =
        priority_of(blocker) == priority_of(pusher) && depth_of(blocker) > depth_of(pusher);
    return down_the_chain ||
           (priority_of(pusher) > priority_of(blocker) && sk_dot(resistance, toward) < 0);
}

// Straight back, a standing body would only be driven along in front of the pusher.
static SkVec2 aside(const SkController *pusher, SkVec2 toward) {
    const SkVec2 right = sk_right_of(sk_with_length(desired_velocity(pusher), 1));
    const float side = sk_dot(right, toward);
    return sk_add(
        toward, sk_scale(right, copysignf(2, side == 0 ? sk_handedness(&pusher->percept) : side)));
}

static void give_way(const SkController *pusher, const SkController *blocker, SkVec2 toward) {
    SkYield *yield = &blocker->ai_state->yield, *pushers = &pusher->ai_state->yield;
    const int32_t tick = sk_now(&pusher->percept);
    const uint32_t priority = priority_of(pusher);
    const SkVec2 resistance = desired_velocity(blocker);
    const bool leads = tick >= pushers->until, stands = sk_dot(resistance, resistance) == 0;
    const SkRetreat retreat = sk_find_retreat(pusher, blocker, desired_velocity(pusher),
                                              stands ? aside(pusher, toward) : toward);
    if (retreat.cornered && !stands && tick >= yield->until) {
        yield->priority = priority + (priority < UINT32_MAX);
        yield->cornered_until = yield->right_of_way_until = tick + CORNERED_TICKS;
        return;
    }
    yield->priority = priority;
    yield->direction = retreat.direction;
    yield->cornered_until = 0;
    yield->depth = depth_of(pusher) + 1;
    yield->until = yield->right_of_way_until = tick + 1 + YIELD_TICKS;
    if (leads) {
        pushers->right_of_way_until = tick + RIGHT_OF_WAY_TICKS;
        pushers->cornered_until = tick < pushers->cornered_until ? tick + CORNERED_TICKS : 0;
    }
}

// Yielding starts on the next tick. Conflicts go by the order of slots, which is random.
void sk_make_blockers_yield(const SkSteeringInput *steering_input, const SkContact *touch,
                            uint32_t lanes) {
    const SkController *pusher = &steering_input->controllers[sk_agent_of(touch->other)];
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const SkController *blocker =
            &steering_input
                 ->controllers[steering_input->world->blocks[touch->block].derived.agent[lane]];
        const SkVec2 toward = {-touch->toward_x[lane], -touch->toward_y[lane]};
        if (must_yield(pusher, blocker, toward)) {
            give_way(pusher, blocker, toward);
        }
    }
}
