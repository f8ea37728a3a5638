// Agent traits, as a type, a roster entry or a `set` gives them: stats, navigation, tags, position.
#pragma once

#include "sim/load/files/key_lists.h"
#include "sim/load/files/reader.h"
#include "sim/world/stats.h"

// The rows of SK_STAT_ROWS come first.
enum {
    SK_TRAIT_PATHFINDER = SK_STAT_COUNT,
    SK_TRAIT_STEERING,
    SK_TRAIT_TAGS,
    SK_TRAIT_ABILITIES,
    SK_TRAIT_AT,
    SK_TRAIT_FACING,
    SK_TRAIT_COUNT
};

enum {
    SK_MAX_OWN_TAGS = 64
};

#define SK_STAT_TRAIT(stat) ((int)(offsetof(SkStats, stat) / sizeof(float)))

typedef struct {
    const SkJson *at;
    SkWatch *watch;
    union {
        float number;
        SkVec2 point;
        int choice;  // a row of the reader's pathfinders or steerings
        SkList tags; // of const char *
    };
} SkTrait;

// NULL for each trait that is not given.
typedef struct {
    const SkTrait *of[SK_TRAIT_COUNT];
} SkTraits;

typedef struct {
    const char *who;              // the type or agent that is being described; may be NULL
    bool may_place;               // whether `at` and `facing` are allowed
    const SkKeyList *object_keys; // the object's other keys, for hints; may be NULL
} SkTraitRules;

void sk_read_trait(SkReader *reader, const SkJson *at, const char *key, SkTraitRules rules,
                   SkTraits *traits);
// `top` may be NULL.
void sk_traits_overlay(SkTraits *traits, const SkTraits *top);
// Adds the traits to the object, except those equal in `known`, which may be NULL.
void sk_write_traits(const SkReader *reader, const SkTraits *traits, const SkTraits *known,
                     cJSON *object);
const char *sk_choice_name(SkChoices choices, int row);

// A `set` is a table of SkTraits for "all", for types and for agents. It is written as
// {"scout.speed": 4} or as {"scout": {"speed": 4}}.
void sk_read_set(SkReader *reader, const SkJson *at, bool may_place, SkNames *set);
void sk_read_set_member(SkReader *reader, const SkJson *member, bool may_place, SkNames *set);
void sk_read_set_value(SkReader *reader, const SkJson *at, const char *key, SkTraitRules rules,
                       SkNames *set);
// "all" for "default", and any other name as it is.
const char *sk_selector(const char *who);
cJSON *sk_write_set(const SkReader *reader, const SkNames *set);
