// The optional game rules: scores, props, abilities, triggers and respawning. A tick's effects are
// first queued from the state at its start, and then applied together.
#pragma once

#include "sim/base/math/ticks.h"
#include "sim/expr/vocabulary.h"
#include "sim/world/world.h"

// The structs that are hashed have 4-byte fields only, so that they have no padding.
typedef struct {
    float tenths[SK_SQUAD_COUNT];   // of a point, so that a tick's worth adds up exactly
    uint32_t winners;               // a bit for each squad that an effect has made win
    int32_t waiting[SK_TEAM_COUNT]; // to respawn
    float variables[SK_MAX_VARIABLES];
    int32_t next_return; // nobody respawns before this tick
} SkRuleTotals;

typedef struct {
    SkVec2 at;
    float amount;
    int32_t present;
    int32_t due;     // the tick at which it expires, or else from which it may appear
    int32_t touched; // consecutive ticks of being touched
    int32_t holder;  // the agent that carries it or stands nearest its centre, or SK_NOBODY
} SkProp;

// What the rules keep for each agent.
typedef struct {
    SkVec2 home, home_facing;
    int32_t deaths, returns_at;
    int32_t digging, digging_until; // consecutive ticks, and the tick after the last
    float damage_boost;
    int32_t boosted_until;
    int32_t used_until, touched_until; // the ticks after its last use and its last touch,
    int32_t touched_prop;              // and what it touched
} SkAgentRuleState;

typedef struct {
    int32_t uses, ready_at;
    int32_t winding_since, winding_until; // the ticks of the current wind-up
} SkAbilityState;

typedef enum {
    SK_TRIGGER_ARMED,
    SK_TRIGGER_HOLDING, // its condition has stayed true since it fired
    SK_TRIGGER_SPENT
} SkTriggerState;

typedef struct {
    int32_t agent, ability;
    SkThing target;
} SkUse;

// What this tick's effects will do to an agent beyond its SkVitalsChange, or to a prop.
typedef struct {
    bool affected, shown, hidden;
    SkVec2 push;
    SkBoost boost;
    int32_t boost_ticks;
} SkPending;

typedef struct SkRules {
    const SkRulesDef *def;

    // The state, inside the world's. Everything from `tally` up to `rng` is hashed.
    SkRuleTotals *totals;
    SkProp *props;
    SkAgentRuleState *agent_states; // by agent
    int32_t *triggers;              // of SkTriggerState
    SkAbilityState *charges;        // by agent, then ability
    SkPcg *rng;

    int32_t *loud; // agents
    int loud_count;

    // Working memory of one tick.
    SkUse *uses;
    int use_count;
    SkPending *pending_agents, *pending_props;
    int32_t *affected; // agents
    int affected_count;
    int32_t *granted_uses; // as `charges`
    uint64_t opening, shutting;
    float scored[SK_SQUAD_COUNT], assigned[SK_MAX_VARIABLES];
    uint32_t assigning;
    int32_t *present, *reached; // lists of agents: at a prop, and in an effect's area
} SkRules;

// For the world ----------------------------------------------------------------------------------

// All but the state, which the world lays out.
SkRules *sk_rules_create(const SkScenario *scenario, SkArena *arena);
void sk_rules_reset(SkWorld *world);
// The rules' phases: before combat, after the dead are removed, and before the next tick.
void sk_rules_queue_effects(SkWorld *world);
void sk_rules_apply_effects(SkWorld *world);
void sk_rules_prepare_tick(SkWorld *world);

// For objectives and senses ----------------------------------------------------------------------

// A prop is a thing with an id below SK_POINT, so whatever needs no agent takes it for a point.
static inline SkThing sk_prop_thing(const SkWorld *world, int prop) {
    return (SkThing){world->rules->props[prop].at, SK_POINT - 1 - prop, 0};
}

static inline bool sk_is_prop(SkThing thing) {
    return thing.id < SK_POINT;
}

static inline int sk_prop_of(SkThing thing) {
    return SK_POINT - 1 - thing.id;
}

// How an event or a span names the thing as its target.
static inline int32_t sk_target_number(SkThing thing) {
    return thing.id >= 0       ? thing.id
           : sk_is_prop(thing) ? SK_FIRST_PROP_TARGET + sk_prop_of(thing)
                               : SK_NOBODY;
}

static inline SkSquad sk_squad_of(const SkWorld *world, int agent) {
    return world->model->scenario->agents[agent].squad;
}

// The squad that carries or holds the prop, or SK_NONE.
static inline int32_t sk_holding_squad(const SkWorld *world, int prop) {
    const int32_t holder = world->rules->props[prop].holder;
    return holder == SK_NOBODY ? SK_NONE : (int32_t)sk_squad_of(world, holder);
}

static inline bool sk_is_at(SkBody body, SkVec2 centre, float radius) {
    const float reach = radius + SK_STAT(body, radius);
    return sk_distance2(sk_position(body), centre) <= reach * reach;
}

static inline float *sk_carrying(const SkWorld *world, int agent) {
    return sk_body(world, agent)->carrying;
}

static inline SkAbilityState *sk_ability_state(const SkRules *rules, int agent, int ability) {
    return &rules->charges[agent * rules->def->ability_count + ability];
}

// `viewer` is the squad for which `ally` and `enemy` are meant, or SK_NONE.
bool sk_has_tag(const SkScenario *scenario, int32_t id, int32_t tag, int32_t viewer);
bool sk_matches_filter(const SkScenario *scenario, SkFilter filter, int32_t id, int32_t viewer);

// Lists the living agents whose bodies reach into a circle, and returns their count.
int sk_agents_at(const SkWorld *world, SkVec2 centre, float radius, int32_t *agents);
// The game's random stream breaks ties. SK_NOBODY from an empty list.
int32_t sk_nearest_agent(SkWorld *world, SkVec2 to, const int32_t *agents, int count);
bool sk_no_wall_between(const SkWorld *world, SkVec2 from, SkVec2 to);

// Like sk_log_event(), for any number of events. The tick is filled in.
void sk_log_rule_event(SkWorld *world, SkEventKind kind, int32_t agent, int32_t target,
                       float amount, int32_t subject);
void sk_award(SkWorld *world, SkSquad squad, float points);

bool sk_may_touch(const SkWorld *world, int agent, int prop);
bool sk_is_ready(const SkWorld *world, int agent, int ability);
// Whether the ability could act on that target from where the agent stands.
bool sk_ability_reaches(const SkWorld *world, SkBody user, const SkAbilityDef *ability,
                        SkThing target);

// Within the rules -------------------------------------------------------------------------------

// Where an effect comes from.
typedef struct {
    int32_t agent, squad; // may be SK_NOBODY and SK_NONE
    SkVec2 at;
    int32_t subject;
    float damage_factor;
} SkEffectSource;

// Queues an effect on its target, or on the area around it. With no target, it affects everything.
void sk_queue_effect(SkWorld *world, const SkEffectDef *effect, const SkEffectSource *source,
                     SkThing target);
void sk_apply_pending_effects(SkWorld *world);
void sk_end_boosts(SkWorld *world);

void sk_use_abilities(SkWorld *world);

void sk_touch_props(SkWorld *world);
void sk_apply_pending_props(SkWorld *world);
void sk_spawn_due_props(SkWorld *world);
// Where a body of this radius ends up after a push.
SkVec2 sk_position_after_push(const SkWorld *world, SkVec2 from, SkVec2 push, float radius);

void sk_fire_triggers(SkWorld *world);
// The names in conditions. It keeps pointers into the scenario, which needs its tags and variables.
const SkVocabulary *sk_condition_vocabulary(const SkScenario *scenario, SkArena *arena);
bool sk_is_condition_name(const char *name);
float sk_evaluate(SkWorld *world, const struct SkExpr *expression);
// A NULL condition holds.
bool sk_condition_holds(SkWorld *world, const struct SkExpr *condition);

// Gives an agent what it starts each life with.
void sk_reset_loadout(SkWorld *world, int agent);
void sk_schedule_respawns(SkWorld *world);
void sk_respawn(SkWorld *world);
