// The immutable definitions of a scenario's objective, props, abilities, triggers and variables.
#pragma once

#include <skirmish/math.h>

#include <stdbool.h>
#include <stdint.h>

enum {
    SK_MAX_PROPS = 4096,
    SK_MAX_ABILITIES = 32,
    SK_MAX_VARIABLES = 32,
    SK_MAX_TRIGGERS = 256,
    SK_NONE = -1 // for a tag, a squad or an index
};

// A weapon or an ability that reaches no further than this, in metres, does melee damage.
#define SK_MELEE_RANGE 2.0f

// The tags that every scenario has. The first three are in the order of SkSquad.
typedef enum {
    SK_TAG_RED,
    SK_TAG_BLUE,
    SK_TAG_NEUTRAL,
    SK_TAG_PROP,
    SK_TAG_DOOR,
    SK_TAG_FLAG,
    SK_TAG_ZONE,
    SK_TAG_GOAL,
    SK_TAG_MINE,
    SK_TAG_LOUD,
    SK_BUILTIN_TAG_COUNT
} SkBuiltinTag;

// Tags that must all hold. One that must not is written as its complement, ~tag.
typedef struct {
    const int32_t *tags;
    int count;
} SkFilter;

typedef struct {
    float damage, speed, damage_taken;
} SkBoost;

typedef struct {
    int32_t variable;
    float number;
    const struct SkExpr *expression; // NULL for the number
} SkAssignment;

// What an ability, a prop or a trigger does. docs/reference/props.md explains each field.
typedef struct {
    float radius;
    SkFilter affects;

    float damage, heal, heal_share, ammo, supplies, push;
    bool melee, remove;
    int32_t give; // an ability
    const SkBoost *boost;
    int32_t lasts;

    int32_t show, hide, open, shut; // tags
    const SkAssignment *assignments;
    int assignment_count;
    float score;
    bool win;
    int32_t squad;
} SkEffectDef;

typedef struct {
    SkEffectDef effect;
    int32_t tag; // its name
    float range;
    int32_t cooldown, takes, uses;
} SkAbilityDef;

typedef struct {
    SkEffectDef effect;
    int32_t takes;
    bool stays;
} SkTouchDef;

typedef struct {
    const char *name;
    const int32_t *tags;
    int tag_count;
    SkVec2 at;
    float radius, amount;
    int32_t squad;
    bool hidden;
    // It appears from this tick on, once the condition holds. SK_FOREVER stands for never.
    int32_t appears_at, lasts, again;
    const struct SkExpr *condition;
    SkTouchDef *touch;
    SkEffectDef *expire;
} SkPropDef;

typedef struct {
    SkEffectDef effect;
    const char *name;
    const struct SkExpr *condition;
    int32_t every;
    bool once;
    SkVec2 at;
} SkTriggerDef;

typedef struct {
    const char *name;
    float value;
} SkVariableDef;

typedef struct {
    int row; // of SK_OBJECTIVES
    float win_at;
    bool play_on;
    SkFilter who;
    int32_t attacker;
    float load, base_radius;
    float zone_radius; // of `eliminate`; 0 for no zone
    int32_t takes;
    const int32_t *places; // the props that it is about
    int place_count;
} SkObjectiveDef;

typedef struct {
    bool used; // if not, a game is plain `eliminate` and keeps no state for any of this
    SkObjectiveDef objective;
    const SkPropDef *props; // door i is prop i
    int prop_count;
    const SkAbilityDef *abilities;
    int ability_count;
    const SkTriggerDef *triggers;
    int trigger_count;
    const SkVariableDef *variables;
    int variable_count;

    int32_t builtin_tags[SK_BUILTIN_TAG_COUNT];
    const bool *is_prop_tag;   // by tag
    const int32_t *ability_of; // by tag; may be SK_NONE
    bool has_boosts;
    float top_speed_boost;
    // The names of events' subjects: props, abilities, triggers and variables, in that order.
    const char *const *subjects;
    int subject_count;
} SkRulesDef;

// A subject is counted from 1, since most events have none.
static inline int32_t sk_prop_subject(int prop) {
    return 1 + prop;
}

static inline int32_t sk_ability_subject(const SkRulesDef *rules, int ability) {
    return 1 + rules->prop_count + ability;
}

static inline int32_t sk_trigger_subject(const SkRulesDef *rules, int trigger) {
    return sk_ability_subject(rules, rules->ability_count) + trigger;
}

static inline int32_t sk_variable_subject(const SkRulesDef *rules, int variable) {
    return sk_trigger_subject(rules, rules->trigger_count) + variable;
}

static inline bool sk_lists_tag(const int32_t *tags, int tag_count, int32_t tag) {
    bool found = false;
    for (int index = 0; index < tag_count; index++) {
        found |= tags[index] == tag;
    }
    return found;
}
