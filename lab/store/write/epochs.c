// Inserts an epoch's rows: its labels, definition, map, roster, settings and command.
#include "lab/store/write/epochs.h"

#include "game/match/match_origin.h"
#include "lab/store/definitions.h"
#include "lab/store/packed_rows.h"
#include "lab/store/sql.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    MOST_HEAT_SQUARES = 64 // along a side
};

static const char FIND_EPOCH[] = "SELECT epoch FROM epoch_rows WHERE identity = ?";
static const char ADD_EPOCH[] =
    "INSERT INTO epoch_rows VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
static const char ADD_MAP[] = "INSERT OR IGNORE INTO maps VALUES (?, ?, ?, ?, ?)";
static const char ADD_MEMBER[] = "INSERT INTO roster VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
static const char ADD_SETTING[] = "INSERT OR REPLACE INTO settings VALUES (?, ?, portable(?, '.'))";
static const char ADD_REQUEST[] = "INSERT INTO requests VALUES (?, ?, ?, ?, ?)";

static LabHex hash_text(const char *text, uint64_t seed) {
    return lab_hex(XXH3_64bits_withSeed(text, strlen(text), seed));
}

// The label of this content among those that want the same: `wanted`, then `wanted#2` and so on.
static const char *claim_label(LabStore *store, const char *kind, const char *wanted,
                               const char *content) {
    const LabValue *key = LAB_VALUES(lab_text(kind), lab_text(wanted), lab_text(content));
    LabQuery *known = lab_query(
        store, "SELECT label FROM labels WHERE kind = ? AND wanted = ? AND content = ?", key);
    const char *label = lab_next(known) ? lab_keep_text_at(known, 0, lab_arena(store)) : NULL;
    lab_end(known);
    if (label) {
        return label;
    }
    int64_t n = lab_run(store, "SELECT count(*) FROM labels WHERE kind = ? AND wanted = ?",
                        LAB_VALUES(key[0], key[1]));
    do {
        n++;
        label = sk_arena_format(lab_arena(store), n == 1 ? "%s" : "%s#%d", wanted, (int)n);
    } while (!lab_run(store, "INSERT OR IGNORE INTO labels VALUES (?, ?, ?, ?) RETURNING 1",
                      LAB_VALUES(key[0], key[1], key[2], lab_text(label))) &&
             !lab_failed(store));
    return label;
}

static LabHex put_map(LabStore *store, int64_t width, int64_t height, const char *doors,
                      const char *cells) {
    const LabHex hash =
        hash_text(doors, XXH3_64bits_withSeed(cells, strlen(cells), (uint64_t)width));
    lab_run(store, ADD_MAP,
            LAB_VALUES(lab_text(hash.text), lab_int(width), lab_int(height), lab_text(doors),
                       lab_text(cells)));
    return hash;
}

LabHex lab_store_game_map(LabStore *store, int64_t epoch, const char *cells) {
    LabQuery *row = lab_query(
        store, "SELECT width, height, doors FROM epoch_rows JOIN maps USING (map) WHERE epoch = ?",
        LAB_VALUES(lab_int(epoch)));
    const bool found = lab_next(row);
    const int64_t width = found ? lab_int_at(row, 0) : 0, height = found ? lab_int_at(row, 1) : 0;
    char *doors = sk_format("%s", found ? lab_text_at(row, 2) : "[]");
    lab_end(row);
    const LabHex hash = put_map(store, width, height, doors, cells);
    free(doors);
    return hash;
}

static LabHex add_map(LabStore *store, const SkScenario *scenario) {
    const SkMap *map = &scenario->map;
    char *cells = sk_map_text(map);
    if (scenario->varied_maps) {
        memset(cells, LAB_VARIED_GROUND, strlen(cells));
    }
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < scenario->door_count; i++) {
        const SkDoorDef *door = &scenario->doors[i];
        const int box[] = {door->at.x, door->at.y, door->size.x, door->size.y};
        cJSON_AddItemToArray(list, cJSON_CreateIntArray(box, SK_COUNT(box)));
    }
    char *doors = sk_allocated(cJSON_PrintUnformatted(list));
    const LabHex hash = put_map(store, map->width, map->height, doors, cells);
    free(doors);
    cJSON_Delete(list);
    free(cells);
    return hash;
}

static int heat_cell(const SkMap *map) {
    int side = 1;
    while (side * MOST_HEAT_SQUARES < map->width || side * MOST_HEAT_SQUARES < map->height) {
        side *= 2;
    }
    return side;
}

static void add_roster(LabStore *store, int64_t epoch, const SkMatch *match) {
    for (int i = 0; i < match->scenario.agent_count; i++) {
        const SkAgentDef *agent = &match->scenario.agents[i];
        const SkMatchBrain *brain = &match->brains[match->roles[i].brain];
        lab_run(store, ADD_MEMBER,
                LAB_VALUES(lab_int(epoch), lab_int(i), lab_text(agent->name),
                           lab_text(sk_squad_name(agent->squad)), lab_text(agent->type),
                           lab_text(brain->name), lab_text(sk_brain_method(brain->brain)),
                           lab_real(lab_round_amount(agent->stats.max_health)),
                           lab_real(lab_round_amount(agent->stats.radius))));
    }
}

static void add_settings(LabStore *store, const LabEpoch *epoch) {
    for (int i = 0; i < epoch->setting_count; i++) {
        char *path = sk_format("%s", epoch->settings[i]), *value = path;
        strsep(&value, "=");
        lab_run(store, ADD_SETTING,
                LAB_VALUES(lab_int(epoch->id), lab_text(path), lab_text(value)));
        free(path);
    }
}

static int64_t open_totals(LabStore *store) {
    return lab_run(store,
                   "INSERT INTO epoch_totals (epoch) VALUES (last_insert_rowid()) RETURNING epoch",
                   NULL);
}

void lab_register_epoch(LabStore *store, LabEpoch *epoch, const char *engine, const char *command) {
    const SkMatch *match = epoch->match;
    const LabHex scenario = lab_hex(match->scenario_hash);
    const LabHex red = lab_hex(match->lineup_hashes[SK_RED]);
    const LabHex blue = lab_hex(match->lineup_hashes[SK_BLUE]);
    // Under another engine, the same scenario counts as other content.
    char *rules = sk_format("%s %s", scenario.text, engine);
    char *content = sk_format("%s %s %s", rules, red.text, blue.text);
    const LabHex identity = hash_text(content, epoch->seed);
    epoch->scenario_label = claim_label(store, "scenario", match->scenario_label, rules);
    epoch->labels[SK_RED] = claim_label(store, "lineup", match->labels[SK_RED], red.text);
    epoch->labels[SK_BLUE] = claim_label(store, "lineup", match->labels[SK_BLUE], blue.text);
    free(content);
    free(rules);

    epoch->id = lab_run(store, FIND_EPOCH, LAB_VALUES(lab_text(identity.text)));
    if (!epoch->id) {
        const LabHex map = add_map(store, &match->scenario);
        SkArena scratch = {0};
        const char *origin = sk_origin_move(match->origin, NULL, lab_folder(store), &scratch);
        lab_run(store, ADD_EPOCH,
                LAB_VALUES(lab_text(identity.text), lab_text(epoch->scenario_label),
                           lab_text(epoch->labels[SK_RED]), lab_text(epoch->labels[SK_BLUE]),
                           lab_int((int64_t)epoch->seed), lab_text(engine), lab_text(scenario.text),
                           lab_text(red.text), lab_text(blue.text), lab_int(!match->has_programs),
                           lab_text(map.text), lab_int(heat_cell(&match->scenario.map)),
                           lab_text(origin), lab_text(match->outline)));
        sk_arena_free(&scratch);
        epoch->id = open_totals(store);
        lab_store_definition_parts(store, match);
        add_roster(store, epoch->id, match);
        add_settings(store, epoch);
    }
    const LabShard shard = epoch->shard.count ? epoch->shard : (LabShard){1, 1};
    lab_run(store, ADD_REQUEST,
            LAB_VALUES(lab_int(epoch->id), lab_text(command ? command : ""), lab_int(shard.index),
                       lab_int(shard.count), lab_int(epoch->games)));
}

// A suffix means nothing outside its own database, so the label is claimed afresh.
static LabValue copy_label(LabStore *to, LabStore *from, const char *kind, const char *label) {
    LabQuery *row =
        lab_query(from, "SELECT wanted, content FROM labels WHERE kind = ? AND label = ?",
                  LAB_VALUES(lab_text(kind), lab_text(label)));
    if (lab_next(row)) {
        label = claim_label(to, kind, lab_text_at(row, 0), lab_text_at(row, 1));
    }
    lab_end(row);
    return lab_text(label);
}

static int64_t copy_new_epoch(LabStore *to, LabStore *from, int64_t epoch, const LabQuery *labels) {
    lab_copy(to, ADD_MAP,
             lab_query(from, "SELECT maps.* FROM maps JOIN epoch_rows USING (map) WHERE epoch = ?",
                       LAB_VALUES(lab_int(epoch))));
    const LabValue scenario = copy_label(to, from, "scenario", lab_text_at(labels, 1));
    const LabValue red = copy_label(to, from, "lineup", lab_text_at(labels, 2));
    const LabValue blue = copy_label(to, from, "lineup", lab_text_at(labels, 3));
    SkArena scratch = {0};
    const LabValue origin = lab_text(
        sk_origin_move(lab_text_at(labels, 4), lab_folder(from), lab_folder(to), &scratch));
    lab_copy(to, ADD_EPOCH,
             lab_query(from,
                       "SELECT identity, ?, ?, ?, seed, engine, scenario_hash, red_hash, blue_hash,"
                       " repeatable, map, heat_cell, ?, definition "
                       "FROM epoch_rows WHERE epoch = ?",
                       LAB_VALUES(scenario, red, blue, origin, lab_int(epoch))));
    sk_arena_free(&scratch);
    const int64_t copy = open_totals(to);
    lab_copy_parts(to, from, epoch);
    const LabValue *ids = LAB_VALUES(lab_int(copy), lab_int(epoch));
    lab_copy(to, ADD_MEMBER,
             lab_query(from,
                       "SELECT ?, agent, name, squad, type, brain, method, max_health, radius "
                       "FROM roster WHERE epoch = ?",
                       ids));
    lab_copy(to, ADD_SETTING,
             lab_query(from, "SELECT ?, path, value FROM settings WHERE epoch = ?", ids));
    return copy;
}

int64_t lab_copy_epoch(LabStore *to, LabStore *from, int64_t epoch) {
    LabQuery *row = lab_query(
        from, "SELECT identity, scenario, red, blue, origin FROM epoch_rows WHERE epoch = ?",
        LAB_VALUES(lab_int(epoch)));
    int64_t copy = 0;
    if (lab_next(row)) {
        copy = lab_run(to, FIND_EPOCH, LAB_VALUES(lab_text(lab_text_at(row, 0))));
        copy = copy ? copy : copy_new_epoch(to, from, epoch, row);
    }
    lab_end(row);
    // Format 2 kept commands as they were typed, and the absolute folder where they were.
    lab_copy(to, ADD_REQUEST,
             lab_query(from,
                       "SELECT ?, portable(command, json_extract(origin, '$.folder')), shard,"
                       " shards, games FROM requests JOIN epoch_rows USING (epoch) WHERE epoch = ?",
                       LAB_VALUES(lab_int(copy), lab_int(epoch))));
    return copy;
}
