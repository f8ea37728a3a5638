// Objectives: the ways to win a game. Each is one file in sim/objectives/ and one row of
// SK_EACH_OBJECTIVE; the first is the default.
#pragma once

#include "sim/expr/vocabulary.h"
#include "sim/world/scenario.h"

#define SK_EACH_OBJECTIVE(X)                                                                       \
    X(SK_ELIMINATE, "eliminate", "kill every enemy")                                               \
    X(SK_CAPTURE_THE_FLAG, "capture_the_flag", "bring the enemy's flag home")                      \
    X(SK_HOLD, "hold", "be alone in zones")                                                        \
    X(SK_ASSAULT, "assault", "reach a goal and stay there, or keep the attacker from it")          \
    X(SK_GATHER, "gather", "carry ore from mines to the base")                                     \
    X(SK_SURVIVE, "survive", "be alive at the time limit")

typedef struct SkWorld SkWorld;

typedef enum {
    SK_RED_WINS,
    SK_BLUE_WINS,
    SK_DRAW,
    SK_UNDECIDED
} SkWinner;

typedef enum {
    SK_BY_ELIMINATION,
    SK_BY_TIME_LIMIT,
    SK_BY_SCORE,
    SK_BY_DEFENCE,
    SK_BY_EXHAUSTION,
    SK_BY_SURVIVAL,
    SK_BY_TRIGGER,
    SK_REASON_COUNT
} SkReason;

extern const char *const SK_REASON_NAMES[SK_REASON_COUNT];

typedef struct {
    SkWinner winner;
    SkReason reason;
} SkVerdict;

// Where an agent is most useful, and how near its body must be to count as there.
typedef struct {
    SkThing thing;
    float radius;
} SkPlace;

// Who can win only by finding enemies.
typedef enum {
    SK_NONE_HUNT,
    SK_ATTACKER_HUNTS,
    SK_ALL_HUNT
} SkHunters;

typedef struct SkObjective {
    const char *const *keys; // those that it takes beside `type`; they end with NULL
    float win_at;
    int32_t attacker;
    bool needs_rival;
    int32_t place_tag; // an SkBuiltinTag, or SK_NONE

    // Where an agent of red or blue should go.
    SkPlace (*place)(const SkWorld *world, int agent);
    // Called after every tick in which nobody has won by score or elimination.
    SkVerdict (*judge)(const SkWorld *world, bool time_is_up);

    // The remaining members are optional.
    const struct SkWording *wording; // see wording.h; without it, the row's meaning and "points"
    SkHunters hunters;
    // Updates zones, flags or mines, after a tick's moves and deaths.
    void (*play)(SkWorld *world);
    // Points that follow from the state, added to those that a squad was awarded.
    float (*state_score)(const SkWorld *world, SkSquad squad);
    // Sets `at`, `radius` and `squad` of the places for a scenario that has none; gives their
    // count.
    int (*default_places)(const SkScenario *scenario, SkPropDef places[SK_SQUAD_COUNT]);
    // Whether this scenario plays with places. Without this, any objective with a `place_tag` does.
    bool (*has_places)(const SkObjectiveDef *def);
    // Whether one of its places has something for the agent to carry.
    bool (*offers)(const SkWorld *world, int agent, int prop);
} SkObjective;

#define SK_DECLARE_OBJECTIVE(objective, ...) extern const SkObjective objective;
SK_EACH_OBJECTIVE(SK_DECLARE_OBJECTIVE)
#undef SK_DECLARE_OBJECTIVE

typedef struct {
    const char *name, *meaning;
    const SkObjective *rules;
} SkObjectiveRow;

extern const SkObjectiveRow SK_OBJECTIVES[];
extern const size_t SK_OBJECTIVE_COUNT;

float sk_score(const SkWorld *world, SkSquad squad);
SkVerdict sk_judge(const SkWorld *world);
SkPlace sk_objective_place(const SkWorld *world, int agent);
