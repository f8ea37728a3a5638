// The loaded scenario, with every type, override and default resolved: plain, immutable data.
#pragma once

#include "sim/map/generators/generate.h"
#include "sim/rules/definitions.h"
#include "sim/world/stats.h"

#include <skirmish/math.h>

enum {
    SK_MAX_AGENTS = 100000,
    SK_MAX_DOORS = 64,
    SK_MAX_TIME_LIMIT_SECONDS = 100000
};

typedef enum {
    SK_RED,
    SK_BLUE,
    SK_NEUTRAL
} SkSquad;

// The number of squads that can win, and of teams, which include the neutrals.
#define SK_SQUAD_COUNT 2
#define SK_TEAM_COUNT 3

typedef enum {
    SK_SPAWN_FORMATION,
    SK_SPAWN_SCATTER,
    SK_SPAWN_RANDOM,
    SK_SPAWN_PACKED
} SkSpawn;

// These two tags depend on who is looking, so no agent carries them.
enum {
    SK_TAG_ALLY,
    SK_TAG_ENEMY
};

#define SK_GIVEN_FIELD(name, ...) float name;
typedef struct {
    const char *name; // "red.soldier1"
    const char *type;
    SkSquad squad;
    SkStats stats;
    struct {
        SK_STARTING_STATS(SK_GIVEN_FIELD)
    } given;             // negative where `stats` just has the default
    bool placed, turned; // whether `at` and `facing` were given
    SkVec2 at;
    float facing; // degrees
    const char *pathfinder, *steering;
    const int32_t *tags; // into tag_names: its type, its own tags, its squad and its abilities
    int tag_count;
    uint32_t abilities; // a bit for each that it starts with
} SkAgentDef;

typedef struct {
    SkVec2 base;
    SkSpawn spawn;
    int first, count; // its run of `agents`
    uint32_t enemies; // a bit for each squad
    int32_t respawn;  // ticks; 0 for never
    int32_t lives;    // 0 for any number
} SkSquadDef;

// A rectangle that is floor while open and wall while shut, whatever the map has there.
typedef struct {
    const char *name;
    SkCell at, size;
    bool open;              // at the start
    const int32_t *toggles; // ascending ticks at which it opens or shuts
    int toggle_count;
} SkDoorDef;

typedef struct {
    const char *file; // for messages
    SkMap map;
    // NULL unless each game gets a map of its own, and then `map` is a sample of them.
    const SkMapRecipe *varied_maps;
    SkRulesDef rules;
    int32_t time_limit; // ticks
    SkSquadDef squads[SK_TEAM_COUNT];
    const SkAgentDef *agents; // squad by squad; an agent's number is its index here
    int agent_count;
    const SkDoorDef *doors;
    int door_count;
    const char *const *tag_names; // "ally", "enemy", every type, every other tag
    int tag_count;
} SkScenario;

static inline const char *sk_squad_name(SkSquad squad) {
    return squad == SK_RED ? "red" : squad == SK_BLUE ? "blue" : "neutral";
}

// The opposing squad; for the neutrals, themselves.
static inline SkSquad sk_rival(SkSquad squad) {
    return squad == SK_RED ? SK_BLUE : squad == SK_BLUE ? SK_RED : SK_NEUTRAL;
}
