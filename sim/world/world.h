// The world: the state of one game. Each tick, set every living agent's intent, then call
// sk_resolve() and sk_perceive().
#pragma once

#include "sim/map/generated_map.h"
#include "sim/map/terrain.h"
#include "sim/objectives/objective.h"
#include "sim/perception/knowledge.h"
#include "sim/world/events.h"
#include "sim/world/model.h"

// The purposes of random streams. The AI layer numbers its own from SK_RNG_AI.
enum {
    SK_RNG_GAME,
    SK_RNG_SPAWN,
    SK_RNG_SLOTS,
    SK_RNG_AIM,
    SK_RNG_SURVIVAL,
    SK_RNG_AI
};

enum {
    SK_TERRAINS_KEPT = 2,
    SK_MAX_STATE_PARTS = 32
};

typedef struct {
    unsigned char *start;
    size_t size;
} SkStatePart;

// The part of an agent's state that no vector loop reads.
typedef struct {
    SkPcg aim;
    bool survives_lethal_hit; // will outlive its next lethal tick
    int32_t died_at;          // the number of ticks that it lived
    int32_t born_at;          // 0, unless a fork added it
    int32_t ticks_dead;       // before its respawns
    int32_t hurt_until[2];    // when its last ranged and melee wounds stop being recent
    float damage_factor;      // multiplies the damage that it takes
    int32_t shots, hits;
    float damage_dealt, damage_taken, healing_given;
} SkAgentRecord;

typedef struct {
    int32_t tick;
    SkWinner winner;
    SkReason reason;
    // Drawn for each game, so that ties broken by direction favour neither squad.
    bool mirrored;
    float handedness; // 1 or -1
    SkSquad favoured; // goes first where bodies of both squads block each other
    int32_t living_count, alive[SK_TEAM_COUNT], deaths[SK_TEAM_COUNT];
    int64_t agent_ticks;
    int32_t map_seed; // 0 on the scenario's own map
    uint64_t doors;
    SkIntRow rules_hash;   // of all state that no body holds, on every tick so far
    bool perception_dirty; // in the last tick, something other than motion changed what can be
                           // perceived
    int32_t next_toggle, toggles_done[SK_MAX_DOORS];
} SkProgress;

// For each block, a bit a lane.
typedef struct {
    uint8_t alive, fired; // fired: in the last tick
    // Those that may have, in the last tick. These only save work, so all bits may be set.
    uint8_t moved, turned;
} SkLaneBits;

// A contact: one body within contact range of some of a block's agents.
typedef struct {
    SkMaskRow in_contact;
    SkRow toward_x, toward_y; // the unit vector from each to the other
    SkRow gap;                // between their surfaces
    SkRow span;               // the sum of their radii
    SkBody other;
    int32_t block;
    uint32_t other_slot;
    int32_t padding[4]; // to a whole number of rows
} SkContact;

typedef enum {
    SK_SHOOT,
    SK_HEAL,
    SK_RESUPPLY,
    SK_AFFECT // the rules have added to its target's SkVitalsChange
} SkInteractionKind;

typedef struct {
    SkInteractionKind kind;
    int32_t agent, target;
} SkInteraction;

// The summed changes of one tick to an agent's health, ammunition and supplies.
typedef struct {
    float damage, healing, ammo, supplies;
    int32_t last_hit_by;
} SkVitalsChange;

typedef struct {
    bool tracks_allies[SK_TEAM_COUNT]; // false saves the work where nothing asks about them
    bool logged;
} SkWorldDef;

struct SkWorld {
    const SkModel *model;
    SkWorldDef def;

    // The state: these all point into `state`, which holds no pointers.
    void *state;
    size_t state_size;
    SkStatePart parts[SK_MAX_STATE_PARTS]; // all of the following, for sim/world/fork_state.c
    int part_count;
    SkProgress *progress;
    SkBlock *blocks;
    SkLaneBits *lanes;    // by block
    SkAgentRecord *lives; // by agent
    int32_t *slots;       // by agent
    int32_t *living;      // agents, in the order of their slots
    SkMemory *memories;   // by agent, then relation

    struct SkRules *rules; // NULL in a scenario that uses none

    // Derived from the state, and rebuilt after a restore.
    SkSparseSets known[SK_RELATION_COUNT];
    SkContact *contacts;
    size_t contact_count, contact_capacity;
    SkGeneratedMap *generated_map; // NULL on the scenario's own map
    SkTerrain *terrain,
        *terrains[SK_TERRAINS_KEPT]; // for the doors as they start, and for any other

    // Working memory of one tick.
    SkInteraction *interactions;
    int interaction_count;
    SkVitalsChange *effects; // by agent
    int32_t *newly_dead;
    int newly_dead_count;
    int32_t *respawned; // those who respawned as the tick ended
    int respawned_count;
    uint64_t toggled; // a bit for each door that its timetable moved
    SkEvent *events;
    int event_count;
    size_t event_capacity;
    struct SkPerceptionScratch *scratch;
    uint8_t *taken;
    SkVec2 *places;

    void (*sense)(SkWorld *world, bool time_has_passed);
    void (*begin_tick)(SkWorld *world);
    void (*move_bodies)(SkWorld *world);
    void (*hash_bodies)(SkWorld *world);
    void (*hash_rows)(int32_t *chain, const void *rows, size_t size);
    SkArena arena;
};

SkWorld *sk_world_create(const SkModel *model, const SkWorldDef *def);
void sk_world_destroy(SkWorld *world);
// Both leave perception up to date. The second copies in another world's `state`.
void sk_world_reset(SkWorld *world, uint64_t seed, uint64_t number);
void sk_world_restore(SkWorld *world, const void *state);
// As sk_world_reset(), but on the map of the game that `other` is of, with its sides and
// tie-breaks. Perception is not brought up to date.
void sk_world_reset_alike(SkWorld *world, const SkProgress *other, uint64_t seed, uint64_t number);
// Seeds the random streams that are used during play. A fork calls it to reseed them.
void sk_world_seed_streams(SkWorld *world, uint64_t seed, uint64_t number);

// Carries out all intents at once, and appends to `events`. False if that ends the game.
bool sk_resolve(SkWorld *world);
// Works out what everyone knows for the next tick. True if agents have changed slots.
bool sk_perceive(SkWorld *world);
uint64_t sk_world_hash(const SkWorld *world);

// The scenario with the map that this game is played on.
static inline const SkScenario *sk_played_scenario(const SkWorld *world) {
    return world->generated_map ? &world->generated_map->scenario : world->model->scenario;
}

static inline SkBody sk_body(const SkWorld *world, int agent) {
    return sk_slot_body(world->blocks, world->slots[agent]);
}

// Where a squad's run of `living` begins.
static inline const int32_t *sk_living_of(const SkWorld *world, SkSquad squad) {
    const int32_t *alive = world->progress->alive;
    return world->living + (squad > SK_RED ? alive[SK_RED] : 0) +
           (squad > SK_BLUE ? alive[SK_BLUE] : 0);
}

// Contacts are resolved one after another, so their order matters. Red's come first, or blue's in a
// mirrored game. Neutrals stay last.
static inline SkSquad sk_squad_in_turn(const SkWorld *world, SkSquad turn) {
    return turn == SK_NEUTRAL ? turn : turn ^ world->progress->mirrored;
}

static inline SkMemory *sk_memory(const SkWorld *world, int agent, SkRelation relation) {
    return &world->memories[agent * SK_RELATION_COUNT + (int)relation];
}

// Whether a body sees a point in that cell: in its cone, and behind no wall.
static inline bool sk_sees(const SkWorld *world, SkBody body, SkVec2 at, SkCell cell) {
    const SkVec2 offset = sk_sub(at, sk_position(body));
    const float distance2 = sk_dot(offset, offset), ahead = sk_dot(offset, sk_facing(body));
    return distance2 <= SK_FIELD(body, derived.view2) &&
           SK_FIELD(body, derived.cone) * distance2 <= ahead * fabsf(ahead) &&
           sk_in_sight(&world->terrain->sight, sk_body_cell(body), cell);
}

// Makes room for this many, and beyond them for all that sk_log_event() is given in a tick.
void sk_reserve_events(SkWorld *world, size_t count);

static inline void sk_log_event(SkWorld *world, SkEventKind kind, int agent, int target,
                                float amount) {
    if (world->def.logged) {
        world->events[world->event_count++] =
            (SkEvent){kind, world->progress->tick, agent, target, amount, 0};
    }
}

// Teleports a body.
void sk_place_body(SkWorld *world, SkBody body, SkVec2 at);

// The owner of an agent's random streams: its squad and index, whatever the other squad's size.
static inline uint32_t sk_rng_owner(const SkScenario *scenario, int agent) {
    const SkSquad squad = scenario->agents[agent].squad;
    return (uint32_t)squad << 24 | (uint32_t)(agent - scenario->squads[squad].first);
}
