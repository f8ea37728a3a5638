// An agent's controller: the `host` pointer that its senses and actions are given. It joins the
// agent's percept (what it knows), its SkAiState (what the AI keeps between ticks) and its brain.
#pragma once

#include "game/loop/game.h"
#include "game/loop/pacing.h"
#include "game/loop/radio.h"
#include "game/movement/trunk_route.h"
#include "sim/perception/percept.h"

// The bits of a sense's or an action's `needs`: work that perception does only if a brain asks.
enum {
    SK_NEEDS_ALLIES = 1
};

// The agent's progress along a route. It outlasts the action that asked for the route.
typedef struct {
    SkVec2 planned_goal, last_goal;
    SkVec2 waypoint, leg;    // the point it heads for; the unit vector to it from the last
    float overshoot;         // metres past the waypoint within which it must be able to stop
    float best_distance;     // getting nearer to the goal than this counts as progress
    int32_t deflected_ticks; // ticks on which others have deflected it since its last progress
    float circled_angle;     // the radians that it has gone round the goal in those ticks
    float settled_within;    // this near to the goal it has got as near as it can; 0 until it has
    int32_t next_check;
    int32_t followed_until;        // the tick after the last on which it was followed
    int32_t detour_until;          // until this tick it walks out of a jam, along `leg`
    uint64_t doors, watched_doors; // those open when it planned; those that affect the route
    bool planned;
    bool last_leg, agile;
    uint8_t next; // the waypoint's index in the route
    SkRoute route;
    SkTrunkProgress trunk;
} SkPathProgress;

// Right of way, for when bodies block each other.
typedef struct {
    uint32_t own_priority;      // drawn for each game; never 0
    uint32_t priority;          // that of the agent that it yields to, or just above
    int32_t depth;              // its place in the chain of those who yield, from 1
    int32_t until;              // it yields until this tick
    SkVec2 direction;           // in which it backs off
    int32_t right_of_way_until; // until this tick, others yield to it at once
    int32_t cornered_until;     // until this tick it keeps `priority`, to get out of a dead end
} SkYield;

// The last search for a spot from which to reach a target that it can't walk up to.
typedef struct {
    SkVec2 at;      // the spot; or the target, if none was found
    uint64_t doors; // those that were open
    int32_t until;  // it is forgotten on this tick
    bool found;
} SkApproach;

// The latest series of changes of action, each soon after the last.
typedef struct {
    int32_t changes, changed_at;
    int32_t since_shot; // changes since the last one that followed a shot
    int32_t counted_to; // the series' first tick, until it is long enough to count
    int32_t ticks;      // of all series that counted
} SkDithering;

// The AI layer's part of an agent's state, apart from its brain's.
typedef struct {
    int32_t action, action_changes;
    SkYield yield;
    SkPathProgress path;
    SkApproach approach;
    SkPacing pacing;
    SkPcg brain_rng, action_rng, blunder_rng;
    int32_t brain;     // an index into the match's brains
    uint32_t switched; // a bit for each switch that has fired
    uint64_t explored; // a bit for each zone of the map
    SkDithering dithering;
    SkSpan span; // the open one, if the game is logged
} SkAiState;

// The movement that the actions of a block's agents order in this tick. Steering turns it into
// intents.
typedef struct {
    SkRow to_target_x, to_target_y;   // to the point that it heads for
    SkRow overshoot;                  // negative to stop short of that point
    SkRow correction_x, correction_y; // to its velocity, for separation and avoidance
    SkRow separates, avoids;          // 1 or 0, by its `steering`; these two stay from tick to tick
    SkRow desired_speed;
    int32_t anyone_moves, corrected, padding[SK_BLOCK - 2];
} SkMoveOrders;

// Holds no game state: it can be rebuilt from a snapshot, and is kept only to save that work.
typedef struct {
    SkPercept percept;
    SkAiState *ai_state;
    SkMoveOrders *orders; // offset by the agent's lane, as an SkBody is
    SkRouteCache *route_cache;
    const SkRole *role;
    const SkBrain *brain;
    SkThinker thinker;

    SkDecision decision;
    SkThink think;
    SkRadio *radio;
    SkGame *game;      // for its forward model alone
    bool asks_program; // its brain is an outside program, and thought in this tick
    // A guess at the squared radius that holds the agents that a query considers, without tags and
    // with any; 0 for none. It only saves work.
    float considered2[SK_RELATION_COUNT][2];
    SkVec2 blunder_state; // the action state of a blunder, which lasts one tick
} SkController;

// From the `host` that senses and actions are given.
static inline const SkPercept *sk_percept_of(const void *host) {
    return &((const SkController *)host)->percept;
}

static inline SkVec2 sk_here(const SkController *controller) {
    return sk_position(controller->percept.self);
}

static inline void sk_order_move(SkController *controller, SkVec2 to_target, float overshoot) {
    SK_FIELD(controller->orders, to_target_x) = to_target.x;
    SK_FIELD(controller->orders, to_target_y) = to_target.y;
    SK_FIELD(controller->orders, overshoot) = overshoot;
}

static inline void sk_order_look(SkController *controller, SkVec2 direction) {
    SK_FIELD(controller->percept.self, look_x) = direction.x;
    SK_FIELD(controller->percept.self, look_y) = direction.y;
}

static inline void sk_look_around(SkController *controller) {
    const SkPercept *percept = &controller->percept;
    sk_order_look(controller,
                  sk_scale(sk_right_of(sk_facing(percept->self)), sk_handedness(percept)));
}
