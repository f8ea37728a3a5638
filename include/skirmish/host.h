// What a game offers to brains: its senses and its actions. `host` is the game's own pointer, and
// stands for the agent that is asking.
#pragma once

#include <skirmish/math.h>

#ifdef __cplusplus
#pragma GCC system_header // the inline functions use C's compound literals
#endif

SK_BEGIN_API

enum {
    SK_NOTHING = -1,
    SK_POINT = -2,
    SK_MAX_CANDIDATES = 64,
    SK_MAX_PLACE_RADIUS = 10,
    SK_MAX_PLACES = 317 // the cells within that radius
};

// An entity, a point, or nothing. An entity that the agent doesn't know of is nothing.
typedef struct {
    SkVec2 at;
    int32_t id;     // the host's number for the entity, or SK_POINT, or SK_NOTHING
    int32_t detail; // the host's own, valid during this tick
} SkThing;

typedef union {
    float number; // NaN is "unknown": it makes comparisons false and scores 0
    SkThing thing;
    int32_t tag; // an index into `tags`
} SkValue;

typedef enum {
    SK_NUMBER = 'n',
    SK_THING = 't',
    SK_TAG = 'g'
} SkType;

enum {
    SK_ABILITY = 'a' // as a parameter's letter: a tag that names an ability
};

// A name, or a function when it has parameters. It has no effects, and within a tick it gives the
// same value for the same arguments.
typedef struct {
    const char *name;
    const char *parameters; // an SkType letter for each
    SkType result;
    // NULL for a value that is stored `data` bytes after the agent's `facts`: a number as a float,
    // a thing as its x, y, id and detail, `fact_stride` bytes apart.
    SkValue (*read)(void *host, const SkValue *arguments, uint32_t data);
    uint32_t data;
    uint32_t needs; // host's bits, gathered over a brain, so that unread senses cost nothing
    const char *usage, *meaning;
} SkSense;

// `thing.name`. It is never asked of nothing; `.x` and `.y` are built in.
typedef struct {
    const char *name;
    float (*read)(void *host, SkThing thing, uint32_t data);
    uint32_t data;
    const char *meaning;
} SkMember;

// Optional, for speed: a sense of one thing that mostly goes by its distance alone. It is true
// within the fact at `sure_at`, and false beyond both that and the fact at `doubt_at` plus
// `margin`.
typedef struct {
    SkValue (*read)(void *host, const SkValue *arguments, uint32_t data); // the sense's
    uint32_t sure_at, doubt_at;
    float margin;
} SkRangeSense;

// Built in, and so not listed by a host: point, distance, exists, is, random, the queries,
// arithmetic functions and curves.
typedef struct {
    const SkSense *senses;
    size_t sense_count;
    const SkMember *members;
    size_t member_count;
    const char *const *tags;
    size_t tag_count;
    // `distance(thing)` is measured from the floats at these offsets from `facts`.
    uint32_t x_offset, y_offset;
    uint32_t fact_stride;
    SkRangeSense reach;

    // The rest is NULL in a host without entities.
    bool (*has_tag)(void *host, SkThing entity, int32_t tag);
    // The other entities that the agent knows of and that have all these tags, in a fixed order.
    int (*candidates)(void *host, const int32_t *tags, int tag_count,
                      SkThing out[SK_MAX_CANDIDATES]);
    // SIMD queries, for the engine's own host. Other hosts leave these three NULL.
    const struct SkBatching *batching;
    // Whether `batching` finds all entities that have these tags. It is given `context`.
    bool (*can_batch)(const void *context, const int32_t *tags, int tag_count);
    const void *context;
    // The `needs` of a query with these tags.
    uint32_t (*query_needs)(const int32_t *tags, int tag_count);
    // What the agent knows now of an entity that it kept from an earlier tick; maybe nothing.
    // In a host without entities, a thing that a brain keeps is its place.
    SkThing (*recall)(void *host, int32_t id);
    // For a host with SK_ABILITY parameters: by tag, below 0 for one that names no ability.
    const int32_t *ability_of;
    // For `best_place`: the points round `centre` where the agent could stand. Of those that score
    // the same, the first is chosen.
    int (*places)(void *host, SkVec2 centre, float radius, SkVec2 out[SK_MAX_PLACES]);
} SkVocabulary;

// Neither a point nor nothing. A host may number entities from 0 up, and from below SK_POINT down.
static inline bool sk_is_entity(SkThing thing) {
    return thing.id != SK_NOTHING && thing.id != SK_POINT;
}

// The thing that stands for none.
static inline SkThing sk_nothing(void) {
    return (SkThing){.id = SK_NOTHING};
}

// A place as a thing.
static inline SkThing sk_point(SkVec2 at) {
    return (SkThing){.at = at, .id = SK_POINT};
}

enum {
    SK_MAX_ARGUMENTS = 16
};

typedef enum {
    SK_RUNNING,
    SK_SUCCESS,
    SK_FAILURE
} SkStatus;

// One use of an action in one tick.
typedef struct {
    void *state; // `state_size` bytes of this use's own, 4-aligned, zero when it begins
    int32_t argument_count;
    SkValue arguments[SK_MAX_ARGUMENTS]; // read afresh each tick
} SkCall;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): in the order that rows read in
    const char *name;
    // An SkType letter for each. Those after `|` may be left out, and `+` repeats the last.
    const char *parameters;
    uint32_t state_size;
    // Asked on each tick that a brain reaches the action. SK_RUNNING asks for it to be carried out;
    // the other two end it without using the tick. NULL means SK_RUNNING. It may change nothing but
    // `call->state`, as the brain may still choose another action.
    SkStatus (*check)(void *host, const SkCall *call);
    // Carries out the action for one tick. Only one action does so in a tick.
    void (*act)(void *host, const SkCall *call);
    uint32_t needs; // as for senses
    const char *usage, *meaning;
} SkAction;

typedef struct {
    SkVocabulary vocabulary;
    const SkAction *actions;
    size_t action_count;

    // The rest is optional.
    // The agent wrote a squad variable or sent a message: one of its brain's channels. The host
    // hands it to sk_brain_receive() for whoever is to know of it on the next tick.
    void (*post)(void *host, int32_t channel, SkValue value);
    // Methods besides the built-in ones; see method.h.
    const struct SkMethod *const *methods;
    size_t method_count;
    // For speed: false if the `check` of this row of `actions` would fail on its first tick,
    // whatever its arguments. A brain may ask this to spare itself evaluating them.
    bool (*can_start)(void *host, int32_t action);
} SkHost;

// A compiled expression.
typedef struct SkExpr SkExpr;

// The agent for which expressions are evaluated.
typedef struct {
    void *host;
    const void *facts; // where the senses without a `read` are stored
    SkPcg *random;
} SkSubject;

// An agent's stats in Skirmish's own game; `skirmish reference` explains them. New ones are added
// at the end.
typedef struct {
    float max_health, max_ammo, max_supplies;
    float radius, speed, acceleration, turn_rate;                 // m, m/s, m/s^2, deg/s
    float view_distance, view_angle, hearing, comm_range, memory; // m, deg, m, m, s
    float range, damage, cooldown, accuracy;                      // m, health, s, 0 to 1
    float heal_amount, supply_amount, aid_range, aid_cooldown;    // health, count, m, s
    float expertise, aim, blunder_rate, survival;                 // 0 to 1
    float health, ammo, supplies;                                 // at the start
} SkStats;

SK_END_API
