// The percept: one agent's view of the game, and the fog of war. It gives the agent's own body,
// what is common knowledge (the map, doors, scores, the roster, starting stats, deaths), and what
// the agent has perceived of others.
//
// Senses, actions and plug-ins have no other way to the world: the names that lead there are
// poisoned at the end of this file. If a new sense needs more, add a call here that gives only what
// the agent knows.
#pragma once

#include "sim/base/math/ticks.h"
#include "sim/expr/vocabulary.h"
#include "sim/motion/crowding.h"
#include "sim/objectives/common.h"
#include "sim/perception/perception_scratch.h"
#include "sim/rules/rules.h"
#include "sim/world/world.h"

typedef struct {
    SkWorld *private_world;
    SkBody self;
    int32_t agent, slot;
    SkSquad squad;
    const bool *is_enemy; // by agent
} SkPercept;

// Valid until agents change slots.
static inline SkPercept sk_percept(SkWorld *world, int agent) {
    const SkSquad squad = world->model->scenario->agents[agent].squad;
    return (SkPercept){world, sk_body(world, agent),        agent, world->slots[agent],
                       squad, world->model->is_enemy[squad]};
}

// The agent itself, and the map -------------------------------------------------------------------

static inline int32_t sk_now(const SkPercept *percept) {
    return percept->private_world->progress->tick;
}

static inline const SkScenario *sk_scenario(const SkPercept *percept) {
    return percept->private_world->model->scenario;
}

static inline SkTerrain *sk_terrain(const SkPercept *percept) {
    return percept->private_world->terrain;
}

static inline bool sk_mirrored(const SkPercept *percept) {
    return percept->private_world->progress->mirrored;
}

static inline float sk_handedness(const SkPercept *percept) {
    return percept->private_world->progress->handedness;
}

static inline SkCell sk_cell_of(const SkPercept *percept, SkVec2 at) {
    return sk_cell_at(&sk_terrain(percept)->floor, at, sk_mirrored(percept));
}

static inline bool sk_bumped(const SkPercept *percept) {
    return SK_FIELD(percept->self, bumped);
}

// Whether it has come up to a standing body that keeps it over `near` metres from `goal`.
static inline bool sk_goal_is_occupied(const SkPercept *percept, SkVec2 goal, float near) {
    return sk_touches_occupant(percept->private_world, percept->agent, goal, near);
}

// How many allies are within `radius` of its goal. For movement alone: no brain may read it.
static inline int sk_crowd_size(const SkPercept *percept, SkVec2 goal, float radius) {
    return sk_count_squad_near(percept->private_world, percept->agent, goal, radius);
}

// For how many ticks it has tried to move without getting anywhere.
static inline int32_t sk_stalled_ticks(const SkPercept *percept) {
    return sk_now(percept) - SK_FIELD(percept->self, anchor_tick);
}

static inline float sk_damage_taken(const SkPercept *percept) {
    return percept->private_world->lives[percept->agent].damage_taken;
}

// Whether it lately took melee damage, or else damage of any other kind.
static inline bool sk_was_hurt(const SkPercept *percept, bool in_melee) {
    return sk_now(percept) < percept->private_world->lives[percept->agent].hurt_until[in_melee];
}

// Other agents ------------------------------------------------------------------------------------

static inline SkThing sk_thing_in(const SkThingRows *rows) {
    return (SkThing){{rows->x[0], rows->y[0]}, rows->id[0], rows->detail[0]};
}

static inline SkThing sk_nearest_of(const SkPercept *percept, SkRelation relation) {
    return sk_thing_in(&percept->self->knows[relation].nearest);
}

static inline SkThing sk_itself(const SkPercept *percept) {
    return (SkThing){sk_position(percept->self), percept->agent, percept->slot};
}

// The bitset words that hold, in the agent's lane, the slots of the agents that it knows of now.
static inline void sk_known_words(const SkPercept *percept, SkRelation relation,
                                  const SkSetWord **first, const SkSetWord **end) {
    const SkSparseSets *known = &percept->private_world->known[relation];
    const int32_t *starts = known->starts + (unsigned)percept->slot / SK_BLOCK;
    *first = known->words + starts[0];
    *end = known->words + starts[1];
}

// No more than the squared distance to any agent in one of those words. Boxes are as perception
// left them, so they are out of date once the game has ended.
static inline float sk_least_distance2(const SkPercept *percept, const SkSetWord *word) {
    const SkWorld *world = percept->private_world;
    if (!world->scratch->is_large || world->progress->winner != SK_UNDECIDED) {
        return 0;
    }
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    const unsigned group = (unsigned)crowd->group_of_block[(unsigned)word->first_slot / SK_BLOCK];
    const SkBoxRows *boxes = &crowd->group_boxes[group / SK_BLOCK];
    const unsigned lane = group % SK_BLOCK;
    const SkVec2 at = sk_position(percept->self);
    return sk_distance2(at, (SkVec2){sk_clamp(at.x, boxes->low_x[lane], boxes->high_x[lane]),
                                     sk_clamp(at.y, boxes->low_y[lane], boxes->high_y[lane])});
}

// The most that one query considers of enemies, and of allies: the nearest that have its tags.
enum {
    SK_CONSIDERED = 16
};

// Lists those that it knows of and that have all the tags in a set of SK_TAG_BITS, in an order
// that the game's slots fix. Returns their count.
int sk_list_known(const SkPercept *percept, SkRelation relation, uint32_t tags,
                  SkThing out[SK_CONSIDERED]);
// The same for any of the scenario's tags, `ally` and `enemy` included.
int sk_list_tagged(const SkPercept *percept, SkRelation relation, const int32_t *tags,
                   int tag_count, SkThing out[SK_CONSIDERED]);
// What it knows now of an agent; maybe nothing.
SkThing sk_recall(const SkPercept *percept, int32_t agent);

// Whether the thing is another agent.
static inline bool sk_is_other(const SkPercept *percept, SkThing thing) {
    return thing.id >= 0 && thing.id != percept->agent;
}

// Whether the thing is perceived in this tick, rather than only remembered.
static inline bool sk_is_current(SkThing thing) {
    return thing.detail >= 0;
}

// An agent's live body. The thing must be current.
static inline SkBody sk_private_body(const SkPercept *percept, SkThing agent) {
    return sk_slot_body(percept->private_world->blocks, agent.detail);
}

// One field of an agent's SkStats, by its offset. A boost shows only while the agent is current.
static inline float sk_known_stat(const SkPercept *percept, SkThing agent, size_t offset) {
    return sk_is_current(agent)
               ? sk_row_value(&sk_private_body(percept, agent)->stats, offset)
               : *(const float *)((const char *)&sk_scenario(percept)->agents[agent.id].stats +
                                  offset);
}

static inline bool sk_is_enemy(const SkPercept *percept, SkThing thing) {
    return percept->is_enemy[thing.id < 0 ? percept->agent : thing.id];
}

static inline bool sk_is_dead(const SkPercept *percept, int agent) {
    return !sk_alive(sk_body(percept->private_world, agent));
}

static inline SkThing sk_remembered_thing(const SkMemory *memory, SkRelation relation, int entry) {
    return (SkThing){{memory->x[entry], memory->y[entry]},
                     memory->agent[entry],
                     sk_memory_detail(relation, entry)};
}

// The memory that holds a remembered thing, and its entry there.
static inline const SkMemory *sk_private_memory(const SkPercept *percept, SkThing thing,
                                                int *entry) {
    *entry = ~thing.detail % SK_REMEMBERED;
    return sk_memory(percept->private_world, percept->agent,
                     (SkRelation)(~thing.detail / SK_REMEMBERED));
}

static inline int32_t sk_age_ticks(const SkPercept *percept, SkThing thing) {
    int entry = 0;
    const SkMemory *memory =
        sk_is_current(thing) ? NULL : sk_private_memory(percept, thing, &entry);
    return memory ? sk_now(percept) - memory->tick[entry] : 0;
}

// One field of an agent's SkVisibleState, by its offset, as it is or as it was last known.
static inline float sk_last_known(const SkPercept *percept, SkThing agent, size_t offset) {
    if (sk_is_current(agent)) {
        return sk_row_value(&sk_private_body(percept, agent)->now, offset);
    }
    int entry = 0;
    const SkMemory *memory = sk_private_memory(percept, agent, &entry);
    return *(const float *)((const char *)&memory->looks[entry] + offset);
}

// Both are 0 for a point.
#define SK_LAST_KNOWN(percept, thing, field)                                                       \
    ((thing).id < 0 ? 0 : sk_last_known(percept, thing, offsetof(SkVisibleState, field)))
#define SK_STAT_OF(percept, thing, name)                                                           \
    ((thing).id < 0 ? 0 : sk_known_stat(percept, thing, offsetof(SkStats, name)))

static inline SkVec2 sk_thing_velocity(const SkPercept *percept, SkThing thing) {
    return (SkVec2){SK_LAST_KNOWN(percept, thing, vx), SK_LAST_KNOWN(percept, thing, vy)};
}

static inline SkVec2 sk_thing_facing(const SkPercept *percept, SkThing thing) {
    return (SkVec2){SK_LAST_KNOWN(percept, thing, facing_x),
                    SK_LAST_KNOWN(percept, thing, facing_y)};
}

// The tick from which an agent can shoot again, by its last known shot.
static inline int32_t sk_known_weapon_ready(const SkPercept *percept, SkThing agent) {
    int entry = 0;
    const SkMemory *memory =
        sk_is_current(agent) ? NULL : sk_private_memory(percept, agent, &entry);
    return memory ? memory->weapon_ready[entry]
                  : SK_FIELD(sk_private_body(percept, agent), weapon_ready);
}

static inline float sk_known_carrying(const SkPercept *percept, SkThing agent) {
    int entry = 0;
    const SkMemory *memory =
        sk_is_current(agent) ? NULL : sk_private_memory(percept, agent, &entry);
    return memory ? memory->carrying[entry] : SK_FIELD(sk_private_body(percept, agent), carrying);
}

// An agent's field of view, as in SkDerivedRows.
typedef struct {
    float distance2, cone;
} SkView;

// As for its stats, a boost shows only while the agent is current.
static inline SkView sk_known_view(const SkPercept *percept, SkThing agent) {
    const SkBody body = sk_is_current(agent)
                            ? sk_private_body(percept, agent)
                            : sk_slot_body(percept->private_world->model->prototypes, agent.id);
    return (SkView){SK_FIELD(body, derived.view2), SK_FIELD(body, derived.cone)};
}

static inline int sk_living_squad_size(const SkPercept *percept) {
    return percept->private_world->progress->alive[percept->squad];
}

// Whether no wall stands between it and a current agent, whichever way it faces.
static inline bool sk_has_line_to(const SkPercept *percept, SkThing agent) {
    const SkBody other = sk_private_body(percept, agent);
    return sk_in_sight(&sk_terrain(percept)->sight, sk_body_cell(other),
                       sk_body_cell(percept->self));
}

static inline bool sk_is_on_map(const SkGrid *map, SkVec2 at) {
    return at.x >= 0 && at.y >= 0 && at.x <= (float)map->width && at.y <= (float)map->height;
}

static inline bool sk_sees_point(const SkPercept *percept, SkVec2 at) {
    return sk_is_on_map(&sk_terrain(percept)->floor, at) &&
           sk_sees(percept->private_world, percept->self, at, sk_cell_of(percept, at));
}

// The agent must be current.
static inline bool sk_sees_agent(const SkPercept *percept, SkThing agent) {
    return sk_sees(percept->private_world, percept->self, agent.at,
                   sk_body_cell(sk_private_body(percept, agent)));
}

// The agent if it sees it now; else nothing. For bystanders, whom perception doesn't track.
static inline SkThing sk_sighting_of(const SkPercept *percept, int agent) {
    const SkWorld *world = percept->private_world;
    const SkBody body = sk_body(world, agent);
    return sk_alive(body) && sk_sees(world, percept->self, sk_position(body), sk_body_cell(body))
               ? (SkThing){sk_position(body), agent, world->slots[agent]}
               : sk_nothing();
}

// Props -------------------------------------------------------------------------------------------

static inline const SkPropDef *sk_prop_def(const SkPercept *percept, int prop) {
    return &percept->private_world->rules->def->props[prop];
}

static inline bool sk_knows_prop(const SkPercept *percept, int prop) {
    const SkProp *state = &percept->private_world->rules->props[prop];
    return state->present &&
           (!sk_prop_def(percept, prop)->hidden || sk_sees_point(percept, state->at));
}

// The prop, or nothing if it doesn't know of it.
static inline SkThing sk_known_prop(const SkPercept *percept, int prop) {
    return sk_knows_prop(percept, prop) ? sk_prop_thing(percept->private_world, prop)
                                        : sk_nothing();
}

// The same, and nothing also if the prop doesn't pass the filter.
static inline SkThing sk_known_prop_if(const SkPercept *percept, int prop, SkFilter filter) {
    const SkWorld *world = percept->private_world;
    return world->rules->props[prop].present &&
                   sk_matches_filter(sk_scenario(percept), filter, sk_prop_thing(world, prop).id,
                                     (int32_t)percept->squad)
               ? sk_known_prop(percept, prop)
               : sk_nothing();
}

// Of a prop that one of these calls gave in this tick.
static inline const SkProp *sk_prop_state(const SkPercept *percept, SkThing prop) {
    return &percept->private_world->rules->props[sk_prop_of(prop)];
}

// The squad that carries or holds such a prop, or SK_NONE.
static inline int32_t sk_prop_holders(const SkPercept *percept, SkThing prop) {
    return sk_holding_squad(percept->private_world, sk_prop_of(prop));
}

// Whether the agent would set off the `touch` that the prop has.
static inline bool sk_can_touch(const SkPercept *percept, SkThing prop) {
    return sk_may_touch(percept->private_world, percept->agent, sk_prop_of(prop));
}

// The objective, whose places are common knowledge even if they are hidden ------------------------

static inline const SkObjective *sk_objective_rules(const SkPercept *percept) {
    return SK_OBJECTIVES[sk_scenario(percept)->rules.objective.row].rules;
}

// Where the agent is most useful to the objective now.
static inline SkPlace sk_own_objective(const SkPercept *percept) {
    return sk_objective_place(percept->private_world, percept->agent);
}

// The nearest of its squad's flags, or of the others; maybe nothing.
static inline SkThing sk_known_flag(const SkPercept *percept, bool own) {
    const SkWorld *world = percept->private_world;
    const int flag = sk_objective_rules(percept)->place_tag == SK_TAG_FLAG
                         ? sk_nearest_flag(world, percept->agent, own)
                         : SK_NONE;
    return flag == SK_NONE ? sk_nothing() : sk_prop_thing(world, flag);
}

// Whether the objective lets the agent take ore or a flag from the prop now.
static inline bool sk_can_take_from(const SkPercept *percept, SkThing prop) {
    const SkWorld *world = percept->private_world;
    const SkObjective *objective = sk_objective_rules(percept);
    return objective->offers && sk_is_place(world, sk_prop_of(prop)) &&
           sk_takes_part(world, percept->agent) &&
           objective->offers(world, percept->agent, sk_prop_of(prop));
}

static inline float sk_squad_score(const SkPercept *percept, SkSquad squad) {
    return sk_score(percept->private_world, squad);
}

static inline float sk_scenario_variable(const SkPercept *percept, uint32_t variable) {
    return percept->private_world->rules->totals->variables[variable];
}

static inline bool sk_door_is_open(const SkPercept *percept, int door) {
    return percept->private_world->progress->doors >> door & 1;
}

// Its own abilities -------------------------------------------------------------------------------

// Its part of the rules' state; NULL in a scenario that uses no rules.
static inline const SkAgentRuleState *sk_own_kit(const SkPercept *percept) {
    const SkRules *rules = percept->private_world->rules;
    return rules ? &rules->agent_states[percept->agent] : NULL;
}

static inline int32_t sk_uses_left(const SkPercept *percept, int ability) {
    return sk_ability_state(percept->private_world->rules, percept->agent, ability)->uses;
}

static inline bool sk_can_use(const SkPercept *percept, int ability) {
    return sk_is_ready(percept->private_world, percept->agent, ability);
}

// Whether the ability could act on the target from where the agent stands.
static inline bool sk_can_use_on(const SkPercept *percept, const SkAbilityDef *ability,
                                 SkThing target) {
    return sk_ability_reaches(percept->private_world, percept->self, ability, target);
}

// Intents, which take effect when the tick is resolved --------------------------------------------

// At most one for each agent in a tick. The kernel drops one that the rules don't allow yet.
static inline void sk_intend(const SkPercept *percept, SkInteractionKind kind, int target) {
    const int32_t *ready =
        kind == SK_SHOOT ? percept->self->weapon_ready : percept->self->aid_ready;
    SkWorld *world = percept->private_world;
    if (*ready <= sk_now(percept)) {
        world->interactions[world->interaction_count++] =
            (SkInteraction){kind, percept->agent, target};
    }
}

static inline void sk_intend_use(const SkPercept *percept, int32_t ability, SkThing target) {
    SkRules *rules = percept->private_world->rules;
    rules->uses[rules->use_count++] = (SkUse){percept->agent, ability, target};
}

// Only the files that implement the percept define this; .ci/check-includes lists them.
#ifndef SK_PERCEPT_IMPLEMENTATION
#pragma GCC poison private_world sk_private_body sk_private_memory
#endif
