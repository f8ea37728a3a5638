// Attaches a moment to the match that carries on from it, and rejects changes that a fork can't
// make.
#include "game/fork/moment.h"

#include <string.h>
#include <strings.h>

// Their values may differ, but the state has to keep its shape.
static bool same_kinds_of_rules(const SkRulesDef *now, const SkRulesDef *past) {
    bool same = now->used == past->used && now->objective.row == past->objective.row &&
                now->subject_count == past->subject_count &&
                now->ability_count == past->ability_count;
    for (int index = 0; same && index < now->subject_count; index++) {
        same = strcasecmp(now->subjects[index], past->subjects[index]) == 0;
    }
    return same;
}

static bool check_same_map_and_rules(const SkScenario *now, const SkScenario *past,
                                     SkError *error) {
    return (sk_same_map_and_doors(now, past) && same_kinds_of_rules(&now->rules, &past->rules)) ||
           sk_reject(error,
                     "%s: a fork keeps the map, doors and objective of its game, and adds no "
                     "props, abilities, triggers or respawning",
                     now->file);
}

// Whether a door is open is read as a game starts, which for a fork is in the past.
static void check_same_doors(const SkScenario *now, const SkScenario *past, SkError *error) {
    for (int door = 0; door < now->door_count; door++) {
        if (now->doors[door].open != past->doors[door].open) {
            sk_reject(error,
                      "%s: `open` of the door \"%s\" affects nothing in a fork; set its `toggles`",
                      now->file, now->doors[door].name);
        }
    }
}

// These are read as a life begins, which takes an agent that joins or respawns.
static void check_new_lives(const SkScenario *now, const SkScenario *past, SkError *error) {
    bool any_begin = false;
    for (SkSquad side = 0; side < SK_TEAM_COUNT; side++) {
        const SkSquadDef *is = &now->squads[side], *was = &past->squads[side];
        const bool begin = is->respawn > 0 || is->count > was->count;
        any_begin |= begin;
        if (!begin && is->spawn != was->spawn) {
            sk_reject(error,
                      "%s: %s.spawn affects nothing in a fork where none of that squad joins or "
                      "respawns; set an agent's `at`",
                      now->file, sk_squad_name(side));
        }
    }
    for (int i = 0; !any_begin && i < now->rules.ability_count; i++) {
        if (now->rules.abilities[i].uses != past->rules.abilities[i].uses) {
            sk_reject(error,
                      "%s: `uses` of the ability \"%s\" affects nothing in a fork where nobody "
                      "joins or respawns; set its `cooldown`",
                      now->file, now->tag_names[now->rules.abilities[i].tag]);
        }
    }
}

// The past's scenario, on the one map that its game was played on.
static SkScenario scenario_as_played(const SkMoment *moment, SkArena *arena) {
    SkScenario played = moment->past->scenario;
    if (played.varied_maps) {
        SkGame *game = sk_game_create(moment->past, false);
        sk_game_reset(game, moment->seed, moment->number);
        played.map.cells = sk_arena_copy(arena, sk_game_map(game)->cells, (size_t)played.map.width,
                                         (size_t)played.map.height);
        played.varied_maps = NULL;
        sk_game_destroy(game);
    }
    return played;
}

static const cJSON *map_in(const SkJson *definition) {
    return cJSON_GetObjectItem(cJSON_GetObjectItem(definition->node, "scenario"), "map");
}

static const int32_t *make_agent_remap(SkMatch *match, const SkScenario *past, SkError *error) {
    const SkScenario *now = &match->scenario;
    int32_t *agent_remap = SK_NEW(&match->arena, int32_t, past->agent_count);
    for (int old = 0, agent = 0; old < past->agent_count; agent_remap[old++] = agent++) {
        while (agent < now->agent_count &&
               strcasecmp(now->agents[agent].name, past->agents[old].name) != 0) {
            agent++;
        }
        if (agent == now->agent_count) {
            sk_reject(error,
                      "%s: %s is missing or out of order; a fork can add agents, but keeps those "
                      "of its game",
                      now->file, past->agents[old].name);
            break;
        }
    }
    return agent_remap;
}

// The log of the ticks before the moment names the past's brains, so the match gets those too.
static const int32_t *adopt_brains(SkMatch *match, const SkMatch *past) {
    SkMatchBrain *rows =
        SK_NEW(&match->arena, SkMatchBrain, match->brain_count + past->brain_count);
    memcpy(rows, match->brains, (size_t)match->brain_count * sizeof *rows);
    match->brains = rows;
    int32_t *places = SK_NEW(&match->arena, int32_t, past->brain_count);
    for (int old = 0; old < past->brain_count; old++) {
        const SkMatchBrain *brain = &past->brains[old];
        int row = 0;
        while (row < match->brain_count &&
               (strcmp(rows[row].id, brain->id) != 0 || strcmp(rows[row].name, brain->name) != 0)) {
            row++;
        }
        if (row == match->brain_count) {
            rows[match->brain_count++] = *brain;
        }
        places[old] = row;
    }
    return places;
}

void sk_moment_attach(SkMatch *match, SkMoment moment, const SkJson *definition, SkError *error) {
    const SkJson past = sk_json_get(definition, "past");
    const SkScenario played = scenario_as_played(&moment, &match->arena);
    // A map generator clears floor for agents and bases, so running it again could draw another
    // map.
    if (cJSON_Compare(map_in(definition), map_in(&past), true)) {
        match->scenario.map = played.map;
        match->scenario.varied_maps = NULL;
    }
    if (check_same_map_and_rules(&match->scenario, &played, error)) {
        check_same_doors(&match->scenario, &played, error);
        check_new_lives(&match->scenario, &played, error);
    }
    match->plugins |= moment.past->plugins;
    moment.agent_remap = make_agent_remap(match, &moment.past->scenario, error);
    moment.brains = adopt_brains(match, moment.past);
    match->moment = sk_arena_copy(&match->arena, &moment, 1, sizeof moment);
}
