// An agent as its senses and actions have it: the `host` pointer of the squad game.
#pragma once

#include "game/loop/game.h"
#include "game/loop/pacing.h"
#include "game/loop/radio.h"
#include "game/movement/route_cache.h"
#include "sim/perception/percept.h"

// The bits of `needs`.
enum {
    SK_NEEDS_ALLIES = 1
};

// A route being followed. It belongs to the body, so it outlasts the action that asked for it.
typedef struct {
    SkVec2 planned_goal, last_goal;
    SkVec2 aim, leg; // the point that it heads for, and the unit vector there from the one before
    float slack;     // how far past the aim it may be before it has to have stopped
    float to_beat;   // the distance to the goal that would count as coming nearer,
    int32_t turned_aside; // and the ticks on which others have turned it aside since it last did
    float lap;            // the radians that it has gone round the goal in those ticks
    int32_t next_check;
    int32_t followed_until;        // the tick after the last on which it was followed
    int32_t detour_until;          // up to this tick it leaves a jam, along `leg`
    uint64_t doors, watched_doors; // as they were when it planned; those whose change outdates that
    bool planned;
    bool last_leg, nimble;
    bool settled; // is as near to the goal as it can get
    uint8_t next; // the aim's index in the route
    SkRoute route;
} SkPathProgress;

// Who goes first where bodies block each other.
typedef struct {
    uint32_t own_rank;     // drawn for each game; never 0
    uint32_t rank;         // of the one that it backs off for,
    int32_t until;         // up to this tick,
    SkVec2 way;            // in this direction
    int32_t insists_until; // up to this tick, others back off for it at once
} SkYield;

// The AI layer's part of an agent's state, apart from its brain's.
typedef struct {
    int32_t action, action_changes;
    SkYield yield;
    SkPathProgress trip;
    SkPacing pacing;
    SkPcg thought, action_rng, blunder; // for the brain, for actions, and for blunders
    int32_t brain;                      // an index into the match's brains
    uint32_t switched;                  // a bit for each switch that has fired
    uint64_t explored;                  // a bit for each zone of the map
    SkSpan span;                        // the open one, if the game is logged
} SkAiState;

// How the agents of a block ask to move in this tick. Steering turns it into intents.
typedef struct {
    SkRow go_x, go_y;        // to the point that it heads for
    SkRow slack;             // negative to stop short of that point
    SkRow bend_x, bend_y;    // what other bodies add to its velocity
    SkRow separates, avoids; // 1 or 0, by its `steering`; these two stay from tick to tick
    SkRow pace;              // the speed that it means to go at
    int32_t anyone_goes, bent, padding[SK_BLOCK - 2];
} SkOrders;

// Holds no state: it is made anew from the state, and kept to save that work.
typedef struct {
    SkPercept percept;
    SkAiState *ai_state;
    SkOrders *orders; // shifted by its lane, as a body is
    SkRouteCache *route_cache;
    const SkRole *role;
    const SkBrain *brain;
    SkThinker thinker;

    SkDecision decision;
    SkThink think;
    SkRadio *radio;
    bool asks_program;    // its brain is an outside program, and thought in this tick
    SkVec2 blunder_state; // for one tick, and as large as that of any blunder
} SkActor;

// From the `host` that senses and actions are given.
static inline const SkPercept *sk_percept_of(const void *host) {
    return &((const SkActor *)host)->percept;
}

static inline SkVec2 sk_here(const SkActor *actor) {
    return sk_position(actor->percept.self);
}

static inline void sk_order_move(SkActor *actor, SkVec2 go, float slack) {
    SK_FIELD(actor->orders, go_x) = go.x;
    SK_FIELD(actor->orders, go_y) = go.y;
    SK_FIELD(actor->orders, slack) = slack;
}

static inline void sk_order_look(SkActor *actor, SkVec2 direction) {
    SK_FIELD(actor->percept.self, look_x) = direction.x;
    SK_FIELD(actor->percept.self, look_y) = direction.y;
}

static inline void sk_look_around(SkActor *actor) {
    const SkPercept *percept = &actor->percept;
    sk_order_look(actor, sk_scale(sk_right_of(sk_facing(percept->self)), sk_hand(percept)));
}
