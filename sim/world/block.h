// Agent blocks: the state of eight agents as a struct of arrays, the unit of every SIMD loop. Each
// field is a row, and each agent a lane.
#pragma once

#include "sim/world/scenario.h"

#include <skirmish/math.h>

#include <stdint.h>

enum {
    SK_BLOCK = 8
};

typedef float SkRow[SK_BLOCK];
typedef int32_t SkIntRow[SK_BLOCK];
typedef int32_t SkMaskRow[SK_BLOCK]; // -1 or 0

// What others can perceive of an agent.
#define SK_VISIBLE_FIELDS(X)                                                                       \
    X(x) X(y) X(vx) X(vy) X(facing_x) X(facing_y) X(health) X(ammo) X(supplies)

#define SK_AS_ROW(name, ...) SkRow name;
#define SK_AS_VISIBLE_ROW(name) SkRow name;
typedef struct {
    SK_VISIBLE_FIELDS(SK_AS_VISIBLE_ROW)
} SkVisibleRows;

typedef struct {
    SK_STATS(SK_AS_ROW)
} SkStatRows;
#undef SK_AS_VISIBLE_ROW
#undef SK_AS_ROW

// Stats in the form that the loops use. A squared range of -1 reaches nothing.
typedef struct {
    SkRow view2, cone; // cone: the cosine of half the view angle, times its own magnitude
    SkRow hearing2, comm2;
    SkRow turn_cos, turn_sin; // of one tick's turn
    SkRow progress2;          // how far it must get to count as moving
    SkRow contact_range;      // its contact range; a pair's is the sum
    SkIntRow memory_ticks;
    SkIntRow agent; // its number in the scenario
    SkIntRow squad;
    SkRow hunting, defending; // 1 or 0: its part in the objective
    SkIntRow tags;            // a bit for each of the scenario's first SK_TAG_BITS
} SkDerivedRows;

enum {
    SK_TAG_BITS = 32
};

// An SkThing for each lane.
typedef struct {
    SkRow x, y;
    SkIntRow id, detail;
} SkThingRows;

// How others stand to an agent.
typedef enum {
    SK_ENEMIES,
    SK_ALLIES,
    SK_RELATION_COUNT
} SkRelation;

// A summary of what each agent knows of its enemies, or of its allies.
typedef struct {
    SkRow count;
    SkThingRows nearest;
    SkIntRow remembered; // a bit for each entry of its SkMemory in use
    SkIntRow oldest;     // no entry is from before this tick
} SkKnownSummaryRows;

typedef struct {
    SkVisibleRows now;
    SkIntRow weapon_ready, aid_ready; // ticks
    SkRow carrying;                   // its ore, or 1 with a flag
    SkIntRow hashes[2];               // of the rows above, on every tick so far
    SkMaskRow alive;
    SkMaskRow bumped; // a wall or a body was in its way in the last tick

    // The intent: a velocity, and a direction to face, or zero for that of the motion.
    SkRow want_x, want_y, look_x, look_y;
    SkRow last_look_x, last_look_y;
    SkRow step_x, step_y; // while it is resolved

    SkIntRow cell_x, cell_y;
    SkIntRow fired_at, shot_at; // the last ticks on which it shot, and was shot at
    SkRow anchor_x, anchor_y;   // where it last made progress,
    SkIntRow anchor_tick;       // and when
    SkIntRow stuck_ticks;
    SkVisibleRows before; // a tick ago
    SkIntRow weapon_ready_before;
    SkRow carrying_before;

    // Senses precomputed for brains.
    SkRow time, under_fire, reloading;
    SkKnownSummaryRows knows[SK_RELATION_COUNT];
    SkThingRows bases[SK_RELATION_COUNT];

    SkDerivedRows derived;
    SkStatRows stats;
} SkBlock;

// One agent: its block's address shifted by its lane, so that every row starts with its value.
typedef SkBlock *SkBody;

#define SK_FIELD(body, row) ((body)->row[0])
#define SK_NOW(body, field) SK_FIELD(body, now.field)
#define SK_STAT(body, name) SK_FIELD(body, stats.name)

static inline SkBody sk_lane_body(SkBlock *block, int lane) {
    return (SkBody)((float *)block + lane);
}

// A slot is a lane of one of several blocks.
static inline SkBody sk_slot_body(SkBlock *blocks, int slot) {
    return sk_lane_body(blocks + (unsigned)slot / SK_BLOCK, (int)((unsigned)slot % SK_BLOCK));
}

static inline bool sk_alive(SkBody body) {
    return SK_FIELD(body, alive);
}

static inline int32_t sk_agent_of(SkBody body) {
    return SK_FIELD(body, derived.agent);
}

static inline SkVec2 sk_position(SkBody body) {
    return (SkVec2){SK_NOW(body, x), SK_NOW(body, y)};
}

static inline SkVec2 sk_velocity(SkBody body) {
    return (SkVec2){SK_NOW(body, vx), SK_NOW(body, vy)};
}

static inline SkVec2 sk_facing(SkBody body) {
    return (SkVec2){SK_NOW(body, facing_x), SK_NOW(body, facing_y)};
}

static inline SkCell sk_body_cell(SkBody body) {
    return sk_cell(SK_FIELD(body, cell_x), SK_FIELD(body, cell_y));
}

// Reads from a body's struct of rows the field that the matching struct of floats has at `offset`.
static inline float sk_row_value(const void *rows, size_t offset) {
    return *(const float *)((const char *)rows + offset * SK_BLOCK);
}

// Copies one agent's part of `size` bytes of rows.
static inline void sk_copy_lane(void *to, const void *from, size_t size) {
#pragma GCC unroll 8
    for (size_t row = 0; row < size; row += sizeof(SkRow)) {
        __builtin_memcpy((char *)to + row, (const char *)from + row, sizeof(float));
    }
}
