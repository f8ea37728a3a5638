// The actions of the squad game: what brains can do.
//
// To add one, write its check (can it run, or has it ended?) and its act (one tick of it) in the
// file of its kind, declare them here, and give it a row in actions.c. `host` is the agent's
// controller. Read the game through sk_percept_of(host); move with travel.h; affect others with
// sk_intend(). tests/unit/game/senses/fog_of_war_test.c checks every row for leaks of hidden state.
#pragma once

#include "game/actions/targets.h"
#include "game/movement/escape.h"
#include "game/movement/travel.h"

extern const SkAction SK_ACTIONS[];
extern const size_t SK_ACTION_COUNT;
enum {
    SK_MAX_BUILTIN_ACTIONS = 48 // plugin.c has wrappers for this many
};

// The rows that the game loop refers to by number, for idling and blunders.
enum {
    SK_IDLE,
    SK_WANDER,
    SK_FLEE,
    SK_ATTACK
};

// The host's `can_start`.
bool sk_can_start_action(void *host, int32_t action);

typedef SkStatus SkActionCheck(void *host, const SkCall *call);
typedef void SkActionAct(void *host, const SkCall *call);

// path_actions.c: by a route
SkActionCheck sk_check_move_to, sk_check_patrol, sk_check_pursue, sk_check_flank,
    sk_check_take_cover;
SkActionAct sk_act_move_to, sk_act_patrol, sk_act_follow, sk_act_pursue, sk_act_flank,
    sk_act_take_cover;

typedef struct {
    int32_t place;
} SkPatrolState;

typedef struct {
    SkVec2 offset; // from the target
    int32_t chosen;
} SkFlankState;

typedef struct {
    SkCell spot;
    int32_t chosen;
} SkCoverState;

// explore_action.c
SkActionAct sk_act_explore;

typedef struct {
    SkVec2 goal;
    int32_t zone; // plus one; 0 until chosen
} SkExploreState;

// combat_actions.c: on another agent
SkActionCheck sk_check_attack, sk_check_heal, sk_check_resupply;
SkActionAct sk_act_attack, sk_act_heal, sk_act_resupply;

typedef struct {
    int32_t last_target; // its id plus one
} SkCombatActionState;

// steering_actions.c: without a route
SkActionCheck sk_check_seek, sk_check_arrive;
SkActionAct sk_act_flee, sk_act_evade, sk_act_wander, sk_act_orbit, sk_act_seek, sk_act_arrive,
    sk_act_flock;

typedef struct {
    SkVec2 spot;
} SkWanderState;

typedef struct {
    int32_t reversed, next_reversal;
} SkOrbitState;

// objective_actions.c: on places and props, and with abilities
SkActionCheck sk_check_occupy, sk_check_collect, sk_check_deliver, sk_check_use;
SkActionAct sk_act_occupy, sk_act_collect, sk_act_deliver, sk_act_use;
typedef struct {
    int32_t begun_by; // the tick after its first; 0 until then
    int32_t prop;
} SkObjectiveActionState;
