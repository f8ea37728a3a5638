// Reads and writes a squad's keys: base, spawning, roster, `ai` and `set`.
#include "sim/load/scenario/squads.h"

#include "sim/load/files/canonical_json.h"

enum {
    MAX_LIVES = 1000000
};

static const char *const SPAWNS[] = {[SK_SPAWN_FORMATION] = "formation",
                                     [SK_SPAWN_SCATTER] = "scatter",
                                     [SK_SPAWN_RANDOM] = "random",
                                     [SK_SPAWN_PACKED] = "packed"};

// An `ai` object merges with an earlier object. It overrides an earlier name only if it has a
// default.
static void add_ai(SkReader *reader, const SkJson *at, SkSquadSpec *squad) {
    SkAiLayer *layer = SK_NEW(&reader->arena, SkAiLayer, 1);
    *layer = (SkAiLayer){.at = at, .setting = sk_reader_watch(reader, at, NULL)};
    const bool has_default = sk_json_get(at, "default").node || sk_json_get(at, "all").node;
    if (squad->top_ai && cJSON_IsObject(at->node) &&
        (reader->setting || !has_default || cJSON_IsObject(squad->top_ai->at->node))) {
        squad->top_ai->above = layer;
    } else {
        squad->ai = layer;
    }
    squad->top_ai = layer;
}

static void read_hostility(SkReader *reader, const SkJson *at, SkSquadSpec *squad) {
    squad->friendly_to = 1 << SK_RED | 1 << SK_BLUE;
    for (const SkJson *item = sk_first_item(reader, at); item; item = sk_next_entry(reader, item)) {
        int32_t side = 0;
        squad->friendly_to &= sk_read_side(reader, item, &side) ? ~(1u << side) : ~0u;
    }
}

// The first is for the neutrals only.
static const SkKeyInfo KEYS[] = {
    {"hostile_to", "side_list", "the squads that neutrals are enemies of; both by default"},
    {"base", "point", "where the squad starts"},
    {"spawn", "spawn_mode",
     "the same spots around the base in every game; near the base, drawn per game; anywhere "
     "reachable; or drawn per game, shoulder to shoulder"},
    {"ai", "lineup_or_name", "its lineup"},
    {"agents", "roster", NULL},
    {"set", "stat_changes", NULL},
    {"respawn", "positive", "seconds for which an agent stays dead; for ever by default"},
    {"lives", "positive_count", "how many lives each agent has, the first included"},
};
const SkKeyList SK_NEUTRAL_KEYS = SK_KEY_LIST(KEYS);
const SkKeyList SK_SQUAD_KEYS = {KEYS + 1, SK_COUNT(KEYS) - 1, sizeof(SkKeyInfo)};

void sk_read_squad(SkReader *reader, const SkJson *at, SkScenarioSpec *spec, SkSquad side) {
    SkSquadSpec *squad = &spec->squads[side];
    squad->at = reader->setting && squad->at ? squad->at : at;
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        if (sk_key_is(member, "base")) {
            squad->base_at = sk_read_point(reader, member, &squad->base) ? member : squad->base_at;
        } else if (sk_key_is(member, "spawn")) {
            sk_json_choice(member, "way to spawn", SPAWNS, SK_COUNT(SPAWNS), sizeof *SPAWNS,
                           &squad->spawn, reader->error);
        } else if (sk_key_is(member, "respawn")) {
            sk_read_positive_duration(reader, member, &squad->respawn);
        } else if (sk_key_is(member, "lives")) {
            squad->lives_at =
                sk_json_int(member, 1, MAX_LIVES, &squad->lives, reader->error) ? member : NULL;
        } else if (sk_key_is(member, "hostile_to") && side == SK_NEUTRAL) {
            read_hostility(reader, member, squad);
        } else if (sk_key_is(member, "ai")) {
            add_ai(reader, member, squad);
        } else if (sk_key_is(member, "agents")) {
            sk_read_roster(reader, member, true, &squad->roster);
        } else if (sk_key_is(member, "set")) {
            reader->watching = spec->watch_sets;
            sk_read_set(reader, member, true, &squad->set);
            reader->watching = false;
        } else if (reader->setting && cJSON_IsObject(member->node)) {
            sk_read_set_member(reader, member, true, &squad->set);
        } else {
            sk_reject_unlisted_key(reader, member,
                                   side == SK_NEUTRAL ? &SK_NEUTRAL_KEYS : &SK_SQUAD_KEYS);
        }
    }
}

cJSON *sk_write_squad(const SkReader *reader, const SkSquadSpec *squad) {
    if (!squad->at) {
        return NULL;
    }
    cJSON *object = cJSON_CreateObject();
    if (squad->respawn) {
        cJSON_AddItemToObject(object, "respawn", sk_write_ticks(squad->respawn));
    }
    if (squad->lives) {
        cJSON_AddNumberToObject(object, "lives", squad->lives);
    }
    cJSON *enemies = squad->friendly_to ? cJSON_AddArrayToObject(object, "hostile_to") : NULL;
    for (SkSquad side = 0; enemies && side < SK_SQUAD_COUNT; side++) {
        if (!(squad->friendly_to >> side & 1)) {
            cJSON_AddItemToArray(enemies, cJSON_CreateString(sk_squad_name(side)));
        }
    }
    cJSON_AddItemToObject(object, "base", sk_write_point(squad->base));
    cJSON_AddStringToObject(object, "spawn", SPAWNS[squad->spawn]);
    cJSON_AddItemToObject(object, "agents", sk_write_roster(reader, &squad->roster));
    cJSON_AddItemToObject(object, "set", sk_write_set(reader, &squad->set));
    return object;
}
