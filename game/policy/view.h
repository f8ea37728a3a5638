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
    int filled[SK_SLOT_KINDS];
    // Nearest first. A direction is a point that way, or nothing if the next cell is blocked.
    SkThing things[SK_SLOT_KINDS][SK_MAX_SLOTS];
    float walls[SK_DIRECTIONS]; // 1 for a blocked cell next to it, down to 0 for none within 4
} SkPolicyView;

void sk_fill_policy_view(const SkPercept *percept, const int slots[SK_SLOT_KINDS],
                         int ticks_per_step, SkPolicyView *view);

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

// Scores have no common scale, so this brings any of them between -1 and 1.
static inline float sk_squashed(float score) {
    return score / (fabsf(score) + 10);
}
