// Missions: the seats of a suite, grouped by what a brain can tell of their objective and side. A
// rule that asks for one mission plays no part in the others, so it needs no games there.
#pragma once

#include "analysis/design/vocabulary/vocabulary.h"
#include "analysis/experiments/search/playouts.h"

enum {
    MOST_MISSIONS = 32, // more than there are ways to tell seats apart
    MOST_TRAITS = 3 + SK_BUILTIN_TAG_COUNT
};

// A bit for each mission.
typedef uint32_t MissionSet;

// Where a condition may be true, and where it may be false.
typedef struct {
    MissionSet may_hold, may_fail;
} Truth;

// A condition that tells missions apart, such as `defending`.
typedef struct {
    const char *text;
    Truth truth;
} Trait;

typedef struct {
    const char *condition; // false in all other missions; NULL if there is no such, or no other
    Vocabulary vocabulary; // the phrases that mean something in it
    size_t scenarios;
    double share; // of all seats
} Mission;

typedef struct {
    Mission items[MOST_MISSIONS];
    size_t count;
    Trait traits[MOST_TRAITS];
    size_t trait_count;
    MissionSet (*of_seat)[2]; // by scenario and side; empty for a side that isn't played
    SkArena arena;
} Missions;

// `matches` has one for each of the evaluator's scenarios. The vocabulary must outlive the result.
void missions_find(Missions *missions, const Evaluator *evaluator, SkMatch *const *matches,
                   const Vocabulary *vocabulary);
void missions_free(Missions *missions);

static inline MissionSet every_mission(const Missions *missions) {
    return (MissionSet)((1ull << missions->count) - 1);
}

static inline bool has_mission(MissionSet set, size_t mission) {
    return set >> mission & 1;
}

// `condition` may be NULL.
Truth truth_of(const Missions *missions, const char *condition, SkArena *arena);

// For each mission, a hash of those parts of a brain that can run in it. Brains that have the same
// hash play the same games there.
typedef struct {
    uint64_t hashes[MOST_MISSIONS];
} LiveParts;

LiveParts live_parts_of(const Missions *missions, const cJSON *brain);
// The missions in which two brains may play differently.
MissionSet live_parts_differ(const LiveParts *one, const LiveParts *other);
