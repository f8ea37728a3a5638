// One agent's view of the game: its own body, the map, and what it knows of others. The AI layer
// reads the world through this and nothing else.
#pragma once

#include "sim/base/math/ticks.h"
#include "sim/expr/vocabulary.h"
#include "sim/world/world.h"

typedef struct {
    SkWorld *world;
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

static inline int32_t sk_now(const SkPercept *percept) {
    return percept->world->progress->tick;
}

static inline const SkScenario *sk_scenario(const SkPercept *percept) {
    return percept->world->model->scenario;
}

static inline SkTerrain *sk_terrain(const SkPercept *percept) {
    return percept->world->terrain;
}

static inline bool sk_mirrored(const SkPercept *percept) {
    return percept->world->progress->mirrored;
}

static inline float sk_hand(const SkPercept *percept) {
    return percept->world->progress->hand;
}

static inline SkCell sk_cell_of(const SkPercept *percept, SkVec2 at) {
    return sk_cell_at(&sk_terrain(percept)->floor, at, sk_mirrored(percept));
}

static inline bool sk_bumped(const SkPercept *percept) {
    return SK_FIELD(percept->self, bumped);
}

// For how many ticks it has tried to move without getting anywhere.
static inline int32_t sk_stalled_ticks(const SkPercept *percept) {
    return sk_now(percept) - SK_FIELD(percept->self, anchor_tick);
}

static inline SkThing sk_thing_in(const SkThingRows *rows) {
    return (SkThing){{rows->x[0], rows->y[0]}, rows->id[0], rows->detail[0]};
}

static inline SkThing sk_nearest_of(const SkPercept *percept, SkRelation relation) {
    return sk_thing_in(&percept->self->knows[relation].nearest);
}

static inline SkThing sk_itself(const SkPercept *percept) {
    return (SkThing){sk_position(percept->self), percept->agent, percept->slot};
}

// The words whose bits, in its lane, are the slots of those that it knows of now.
static inline void sk_known_words(const SkPercept *percept, SkRelation relation,
                                  const SkWord **first, const SkWord **end) {
    const SkSets *known = &percept->world->known[relation];
    const int32_t *starts = known->starts + (unsigned)percept->slot / SK_BLOCK;
    *first = known->words + starts[0];
    *end = known->words + starts[1];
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

// Whether the thing is where it is thought to be, and not only remembered there.
static inline bool sk_is_current(SkThing thing) {
    return thing.detail >= 0;
}

// Who is in the game, what their stats are and who has fallen is common knowledge. The rest of
// this body is not, unless the thing is current.
static inline SkBody sk_body_of(const SkPercept *percept, SkThing agent) {
    return sk_is_current(agent) ? sk_slot_body(percept->world->blocks, agent.detail)
                                : sk_body(percept->world, agent.id);
}

static inline bool sk_is_enemy(const SkPercept *percept, SkThing thing) {
    return percept->is_enemy[thing.id < 0 ? percept->agent : thing.id];
}

static inline bool sk_is_dead(const SkPercept *percept, int agent) {
    return !sk_alive(sk_body(percept->world, agent));
}

static inline SkThing sk_remembered_thing(const SkMemory *memory, SkRelation relation, int entry) {
    return (SkThing){{memory->x[entry], memory->y[entry]},
                     memory->agent[entry],
                     sk_memory_detail(relation, entry)};
}

// The memory that holds a remembered thing, and its entry there.
static inline const SkMemory *sk_memory_of(const SkPercept *percept, SkThing thing, int *entry) {
    *entry = ~thing.detail % SK_REMEMBERED;
    return sk_memory(percept->world, percept->agent, (SkRelation)(~thing.detail / SK_REMEMBERED));
}

static inline int32_t sk_age_ticks(const SkPercept *percept, SkThing thing) {
    int entry = 0;
    const SkMemory *memory = sk_is_current(thing) ? NULL : sk_memory_of(percept, thing, &entry);
    return memory ? sk_now(percept) - memory->tick[entry] : 0;
}

// One field of an agent's SkLooks, by its offset, as it is or as it was last known.
static inline float sk_known_look(const SkPercept *percept, SkThing agent, size_t offset) {
    if (sk_is_current(agent)) {
        return sk_row_value(&sk_body_of(percept, agent)->now, offset);
    }
    int entry = 0;
    const SkMemory *memory = sk_memory_of(percept, agent, &entry);
    return *(const float *)((const char *)&memory->looks[entry] + offset);
}

// Both are 0 for a point.
#define SK_LOOK_OF(percept, thing, field)                                                          \
    ((thing).id < 0 ? 0 : sk_known_look(percept, thing, offsetof(SkLooks, field)))
#define SK_STAT_OF(percept, thing, name)                                                           \
    ((thing).id < 0 ? 0 : SK_STAT(sk_body_of(percept, thing), name))

static inline SkVec2 sk_thing_velocity(const SkPercept *percept, SkThing thing) {
    return (SkVec2){SK_LOOK_OF(percept, thing, vx), SK_LOOK_OF(percept, thing, vy)};
}

static inline SkVec2 sk_thing_facing(const SkPercept *percept, SkThing thing) {
    return (SkVec2){SK_LOOK_OF(percept, thing, facing_x), SK_LOOK_OF(percept, thing, facing_y)};
}

static inline int sk_squad_strength(const SkPercept *percept) {
    return percept->world->progress->alive[percept->squad];
}

// Whether no wall stands between it and another body, whichever way it faces.
static inline bool sk_has_line_to(const SkPercept *percept, SkBody other) {
    return sk_in_sight(&sk_terrain(percept)->sight, sk_body_cell(other),
                       sk_body_cell(percept->self));
}

// Quicker, and false also where it would take work to tell.
static inline bool sk_plainly_has_line_to(const SkPercept *percept, SkBody other) {
    const int x = SK_FIELD(other, cell_x), y = SK_FIELD(other, cell_y);
    return sk_plainly_in_sight(&sk_terrain(percept)->sight, x, y,
                               SK_FIELD(percept->self, cell_x) - x,
                               SK_FIELD(percept->self, cell_y) - y);
}

static inline bool sk_sees_point(const SkPercept *percept, SkVec2 at) {
    const SkGrid *map = &sk_terrain(percept)->floor;
    const bool on_map =
        at.x >= 0 && at.y >= 0 && at.x <= (float)map->width && at.y <= (float)map->height;
    return on_map && sk_sees(percept->world, percept->self, at, sk_cell_of(percept, at));
}

// At most one for each agent in a tick. The kernel drops one that the rules don't allow yet.
static inline void sk_intend(const SkPercept *percept, SkInteractionKind kind, int target) {
    const int32_t *ready =
        kind == SK_SHOOT ? percept->self->weapon_ready : percept->self->aid_ready;
    SkWorld *world = percept->world;
    if (*ready <= sk_now(percept)) {
        world->interactions[world->interaction_count++] =
            (SkInteraction){kind, percept->agent, target};
    }
}
