// A policy's view of one agent: the things in its slots, and the default parts of its observation.
// All of it comes from the percept, so the fog of war holds.
#pragma once

#include "sim/perception/percept.h"

#include <skirmish/method.h>

// What an observation or an action can be repeated for.
typedef enum {
    SK_ENEMY_SLOTS,
    SK_ALLY_SLOTS,
    SK_PROP_SLOTS,
    SK_DIRECTION_SLOTS,
    SK_SLOT_KINDS
} SkSlotKind;

enum {
    SK_DIRECTIONS = 8,
    SK_MAX_SLOTS = SK_CONSIDERED
};

typedef struct {
    // The map's axis that points most nearly from its base to the enemy's. Vectors are given along
    // it and to its right, so a policy plays either side.
    SkVec2 forward;
    SkVec2 here;
    float step_reach;                  // how far off the directions' points are, along each axis
    uint8_t forward_step;              // the direction of `forward`, clockwise from +x
    uint8_t wall_steps[SK_DIRECTIONS]; // to the first blocked cell, up to 5; clockwise from forward
    uint8_t first[SK_DIRECTION_SLOTS]; // where each kind starts in `things`
    uint8_t filled[SK_SLOT_KINDS];
    // Each kind nearest first. There are no gaps, so that a view takes few cache lines.
    SkThing things[SK_DIRECTION_SLOTS * SK_MAX_SLOTS];
} SkPolicyView;

void sk_fill_policy_view(const SkPercept *percept, const int slots[SK_SLOT_KINDS],
                         int ticks_per_step, SkPolicyView *view);

// False only for a direction whose next cell is blocked. The slot must be below `filled`.
static inline bool sk_slot_is_usable(const SkPolicyView *view, SkSlotKind kind, int slot) {
    return kind != SK_DIRECTION_SLOTS || view->wall_steps[slot] > 1;
}

// A point that way, or nothing if it isn't usable.
SkThing sk_direction_thing(const SkPolicyView *view, int direction);

static inline SkThing sk_slot_thing(const SkPolicyView *view, SkSlotKind kind, int slot) {
    return kind == SK_DIRECTION_SLOTS ? sk_direction_thing(view, slot)
                                      : view->things[view->first[kind] + slot];
}

typedef struct {
    const char *name;
    SkSlotKind kind;             // for whose slots it is repeated; SK_SLOT_KINDS for none
    const char *const *features; // their names, then NULL
    // Writes the features, for each filled slot if it has a kind.
    void (*write)(const SkPercept *percept, const SkPolicyView *view, float *out);
} SkObservationPart;

enum {
    SK_OBSERVATION_PART_COUNT = 6
};

extern const SkObservationPart SK_OBSERVATION_PARTS[SK_OBSERVATION_PART_COUNT];

// From 0 to 2. It clamps the ticks, for which compilers use no branch.
static inline float sk_reloading_seconds(int32_t ticks) {
    const int32_t most = 2 * SK_TICKS_PER_SECOND, left = ticks > 0 ? ticks : 0;
    return sk_seconds(left < most ? left : most);
}

// Scores have no common scale, so this brings any of them between -1 and 1.
static inline float sk_squashed(float score) {
    return score / (fabsf(score) + 10);
}
