// Actions, events and agents' results as they are stored. SQLite's cost is mostly per column, so
// their fields are packed into few integers, which lab/store/views.sql takes apart again.
#pragma once

#include "game/loop/game.h"
#include "sim/base/math/ticks.h"

#include <math.h>

enum {
    LAB_STEPS_PER_METRE = 64,
    LAB_KEY_BITS = 20, // the key of an agent's result or a track's chunk: game << 20 | n
    LAB_KEY_MASK = (1 << LAB_KEY_BITS) - 1,

    LAB_CODE_BITS = 7,
    LAB_TICK_BITS = 20,
    LAB_AGENT_BITS = 18,
    LAB_PLACE_BITS = 19,
    LAB_ACTION_BITS = 12,
    LAB_NODE_BITS = 30,
    LAB_SHOT_BITS = 31,
    LAB_TICK_SHIFT = LAB_CODE_BITS,
    LAB_AGENT_SHIFT = LAB_TICK_SHIFT + LAB_TICK_BITS,
    LAB_TARGET_SHIFT = LAB_AGENT_SHIFT + LAB_AGENT_BITS
};

_Static_assert(SK_MAX_TIME_LIMIT_SECONDS < (1 << LAB_TICK_BITS) / SK_TICKS_PER_SECOND, "ticks fit");
_Static_assert(SK_MAX_AGENTS - SK_FIRST_PROP_TARGET < 0, "agents fit");
_Static_assert(SK_FIRST_PROP_TARGET + SK_MAX_PROPS < (1 << LAB_AGENT_BITS) - 1, "props fit");
_Static_assert(SK_MAX_GRID_SIDE < (1 << LAB_PLACE_BITS) / LAB_STEPS_PER_METRE, "places fit");

typedef struct {
    int64_t head, span, deed;
} LabActionRow;

typedef struct {
    int64_t head;
    double amount;
    int64_t subject;
} LabEventRow;

// What actions and events have in common. `code` is an action's outcome, or an event's kind.
typedef struct {
    int32_t tick, agent, target, code;
} LabHead;

static inline int64_t lab_key(int64_t game, int64_t n) {
    return (int64_t)((uint64_t)game << LAB_KEY_BITS) | n;
}

static inline int32_t lab_steps(float metres) {
    return (int32_t)(metres * LAB_STEPS_PER_METRE + 0.5f);
}

// The double that prints as a float would: 12.3, not 12.300000190734863.
static inline double lab_round_amount(float amount) {
    return rint((double)amount * 1e4) / 1e4;
}

static inline int32_t lab_field(int64_t packed, int shift, int bits) {
    return (int32_t)((uint64_t)packed >> shift & ((UINT64_C(1) << bits) - 1));
}

static inline int64_t lab_pack_head(LabHead head) {
    return (int64_t)(head.target + 1) << LAB_TARGET_SHIFT |
           (int64_t)(head.agent + 1) << LAB_AGENT_SHIFT | (int64_t)head.tick << LAB_TICK_SHIFT |
           head.code;
}

static inline LabHead lab_unpack_head(int64_t head) {
    return (LabHead){.tick = lab_field(head, LAB_TICK_SHIFT, LAB_TICK_BITS),
                     .agent = lab_field(head, LAB_AGENT_SHIFT, LAB_AGENT_BITS) - 1,
                     .target = lab_field(head, LAB_TARGET_SHIFT, LAB_AGENT_BITS) - 1,
                     .code = lab_field(head, 0, LAB_CODE_BITS)};
}

// `node` is its code in the legend.
static inline LabActionRow lab_pack_action(const SkSpan *span, int64_t node) {
    return (LabActionRow){
        .head = lab_pack_head((LabHead){span->tick, span->agent, span->target, (int32_t)span->end}),
        .span = (int64_t)span->ticks << 2 * LAB_PLACE_BITS |
                (int64_t)lab_steps(span->at.y) << LAB_PLACE_BITS | lab_steps(span->at.x),
        .deed = (int64_t)span->stuck_ticks << (LAB_NODE_BITS + LAB_ACTION_BITS) |
                node << LAB_ACTION_BITS | span->action};
}

static inline int32_t lab_action_ticks(const LabActionRow *row) {
    return lab_field(row->span, 2 * LAB_PLACE_BITS, LAB_TICK_BITS + 1);
}

static inline int32_t lab_action_code(const LabActionRow *row) {
    return lab_field(row->deed, 0, LAB_ACTION_BITS);
}

static inline int64_t lab_action_node(const LabActionRow *row) {
    return lab_field(row->deed, LAB_ACTION_BITS, LAB_NODE_BITS);
}

static inline LabEventRow lab_pack_event(const SkEvent *event) {
    const LabHead head = {event->tick, event->agent, event->target, (int32_t)event->kind};
    return (LabEventRow){lab_pack_head(head), lab_round_amount(event->amount), event->subject};
}

static inline int64_t lab_pack_life(const SkAgentResult *agent) {
    return (int64_t)agent->stuck_ticks << (1 + 2 * LAB_TICK_BITS) |
           (int64_t)agent->action_changes << (1 + LAB_TICK_BITS) | (int64_t)agent->ticks << 1 |
           agent->survived;
}

static inline int64_t lab_pack_fire(const SkAgentResult *agent) {
    return (int64_t)agent->hits << LAB_SHOT_BITS | agent->shots;
}

// All but the amounts.
static inline SkAgentResult lab_unpack_agent(int64_t life, int64_t fire) {
    return (SkAgentResult){.survived = life & 1,
                           .ticks = lab_field(life, 1, LAB_TICK_BITS),
                           .action_changes = lab_field(life, 1 + LAB_TICK_BITS, LAB_TICK_BITS),
                           .stuck_ticks = lab_field(life, 1 + 2 * LAB_TICK_BITS, LAB_TICK_BITS),
                           .shots = lab_field(fire, 0, LAB_SHOT_BITS),
                           .hits = lab_field(fire, LAB_SHOT_BITS, LAB_SHOT_BITS)};
}
