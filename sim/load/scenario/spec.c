// The table of a scenario's top-level keys, with the reader and writer of each.
#include "sim/load/scenario/spec.h"

#include "sim/base/math/ticks.h"
#include "sim/load/files/canonical_json.h"
#include "sim/load/files/key_lists.h"
#include "sim/load/scenario/doors.h"
#include "sim/load/scenario/map_recipe.h"
#include "sim/load/scenario/squads.h"
#include "sim/load/scenario/types.h"
#include "sim/objectives/objective.h"

#include <stdlib.h>
#include <strings.h>

enum {
    DEFAULT_TIME_LIMIT = 150 * SK_TICKS_PER_SECOND
};

int sk_spec_objective(const SkScenarioSpec *spec) {
    const char *name = sk_text_of(sk_member(&spec->objective, "type"));
    const int row =
        name ? sk_find_row(name, SK_OBJECTIVES, SK_OBJECTIVE_COUNT, sizeof *SK_OBJECTIVES) : 0;
    return row < 0 ? 0 : row;
}

static void read_map(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    if (!sk_spec_has_recipe(spec)) {
        spec->recipe = sk_map_recipe_defaults();
    }
    spec->map_at = at;
    if (sk_spec_has_recipe(spec)) {
        sk_read_recipe(reader, at, &spec->recipe);
    } else if (!cJSON_IsString(at->node) && !cJSON_IsArray(at->node)) {
        sk_json_reject(at, reader->error,
                       "expected a map file's name, a list of rows in [ ], or a recipe such as "
                       "{\"generate\": \"caves\"}");
        spec->map_at = NULL;
    }
}

static cJSON *write_map(const SkReader *reader, const SkScenarioSpec *spec) {
    (void)reader;
    if (sk_spec_has_recipe(spec)) {
        return sk_write_recipe(&spec->recipe);
    }
    cJSON *rows = cJSON_CreateArray();
    char *row = sk_alloc((size_t)spec->map.width + 1, 1);
    const uint8_t *cell = spec->map.cells;
    for (int y = 0; y < spec->map.height; y++) {
        for (int x = 0; x < spec->map.width; x++) {
            row[x] = sk_ground_symbol(*cell++);
        }
        cJSON_AddItemToArray(rows, cJSON_CreateString(row));
    }
    free(row);
    return rows;
}

static void drop_default_objective(SkScenarioSpec *spec) {
    if (spec->objective_is_default) {
        spec->objective = (SkLayered){0};
        spec->objective_is_default = false;
    }
}

// A name is short for an object with that `type`. A change of type drops the earlier keys.
static void read_objective(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    drop_default_objective(spec);
    const bool is_name = !cJSON_IsObject(at->node);
    const char *type = cJSON_GetStringValue(is_name ? at->node : sk_json_get(at, "type").node);
    const char *under = SK_OBJECTIVES[sk_spec_objective(spec)].name;
    if (is_name || (type && strcasecmp(type, under) != 0)) {
        spec->objective = (SkLayered){.at = at};
    }
    if (is_name) {
        sk_apply_member_layer(reader, at, "type", &spec->objective);
        return;
    }
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        sk_apply_member_layer(reader, member, member->key, &spec->objective);
    }
}

static void read_default_objective(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    if (spec->objective_is_default || !spec->objective.members.count) {
        read_objective(reader, at, spec);
        spec->objective_is_default = true;
    }
}

// Whether a layer changes what the default objective and props were made for. A setting of one key
// of a map's recipe does not, so that a sweep over maps plays one game throughout.
static bool changes_level(const SkReader *reader, const SkJson *layer, const SkScenarioSpec *spec) {
    static const char *const LEVEL_KEYS[] = {"doors", "props", "triggers", "abilities"};
    const cJSON *map = sk_json_get(layer, "map").node;
    bool changes = map && !(reader->setting && cJSON_IsObject(map) && sk_spec_has_recipe(spec));
    for (size_t key = 0; key < SK_COUNT(LEVEL_KEYS); key++) {
        const cJSON *value = sk_json_get(layer, LEVEL_KEYS[key]).node;
        // A setting of one entry is meant for another of the command's scenarios.
        changes |= value && !(reader->setting && cJSON_IsObject(value));
    }
    for (SkSquad side = 0; side < SK_SQUAD_COUNT; side++) {
        changes |= cJSON_HasObjectItem(sk_json_get(layer, sk_squad_name(side)).node, "base") != 0;
    }
    return changes;
}

static cJSON *write_objective(const SkReader *reader, const SkScenarioSpec *spec) {
    (void)reader;
    cJSON *object = cJSON_CreateObject();
    cJSON *name = cJSON_CreateString(SK_OBJECTIVES[sk_spec_objective(spec)].name);
    sk_write_members(&spec->objective, object);
    cJSON_DeleteItemFromObject(object, "type");
    if (!object->child) {
        cJSON_Delete(object);
        return name;
    }
    cJSON_AddItemToObject(object, "type", name);
    return object;
}

static void apply_list_layer(SkReader *reader, const SkJson *at, SkLayered *list) {
    if (reader->setting && cJSON_IsObject(at->node) && !list->at) {
        reader->deferred = true; // another of the command's scenarios may have the entry
    } else if ((reader->setting && cJSON_IsObject(at->node)) || sk_json_array(at, reader->error)) {
        sk_apply_layer(reader, at, list);
    }
}

// These are checked once all tags are known, in sim/load/rules/rules.c.
#define LAYERED_KEY(key, apply_layer)                                                              \
    static void read_##key(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {             \
        apply_layer(reader, at, &spec->key);                                                       \
    }                                                                                              \
    static cJSON *write_##key(const SkReader *reader, const SkScenarioSpec *spec) {                \
        (void)reader;                                                                              \
        return sk_write_layered(&spec->key);                                                       \
    }

LAYERED_KEY(props, apply_list_layer)
LAYERED_KEY(triggers, apply_list_layer)
LAYERED_KEY(abilities, sk_apply_table_layer)
LAYERED_KEY(variables, sk_apply_table_layer)

static void read_default_props(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    apply_list_layer(reader, at, &spec->default_props);
}

static void append_default_props(SkReader *reader, SkScenarioSpec *spec) {
    const SkLayered *defaults = &spec->default_props;
    if (defaults->at && spec->default_props_objective == sk_spec_objective(spec)) {
        spec->props.at = spec->props.at ? spec->props.at : defaults->at;
        const int own = spec->props.items.count, count = own + defaults->items.count;
        SkLayered *props = SK_NEW(&reader->arena, SkLayered, count);
        for (int index = 0; index < count; index++) {
            props[index] =
                index < own ? *sk_item(&spec->props, index) : *sk_item(defaults, index - own);
        }
        spec->props.items.items = props;
        spec->props.items.count = count;
    }
    spec->default_props = (SkLayered){0};
}

static void read_time_limit(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    if (sk_read_duration(reader, at, &spec->time_limit) && spec->time_limit == 0) {
        sk_json_reject(at, reader->error, "a game needs some time; use more than 0 seconds");
    }
}

static cJSON *write_time_limit(const SkReader *reader, const SkScenarioSpec *spec) {
    (void)reader;
    return sk_write_ticks(spec->time_limit);
}

static void read_types(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    sk_read_types(reader, at, &spec->types);
}

static cJSON *write_types(const SkReader *reader, const SkScenarioSpec *spec) {
    return sk_write_types(reader, &spec->types);
}

static void read_doors(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    sk_read_doors(reader, at, &spec->doors);
}

static cJSON *write_doors(const SkReader *reader, const SkScenarioSpec *spec) {
    (void)reader;
    return sk_write_doors(&spec->doors);
}

static void read_red(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    sk_read_squad(reader, at, spec, SK_RED);
}

static cJSON *write_red(const SkReader *reader, const SkScenarioSpec *spec) {
    return sk_write_squad(reader, &spec->squads[SK_RED]);
}

static void read_blue(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    sk_read_squad(reader, at, spec, SK_BLUE);
}

static cJSON *write_blue(const SkReader *reader, const SkScenarioSpec *spec) {
    return sk_write_squad(reader, &spec->squads[SK_BLUE]);
}

static void read_neutral(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    if (reader->setting && !spec->squads[SK_NEUTRAL].at) {
        reader->deferred = true;
    } else {
        sk_read_squad(reader, at, spec, SK_NEUTRAL);
    }
}

static cJSON *write_neutral(const SkReader *reader, const SkScenarioSpec *spec) {
    return sk_write_squad(reader, &spec->squads[SK_NEUTRAL]);
}

static void read_moment(SkReader *reader, const SkJson *at, SkScenarioSpec *spec) {
    if (reader->setting) {
        sk_json_reject(at, reader->error, "can't be changed; fork the game at another tick");
    } else if (sk_json_object(at, reader->error)) {
        spec->moment = at;
    }
}

static cJSON *write_elsewhere(const SkReader *reader, const SkScenarioSpec *spec) {
    (void)reader;
    (void)spec;
    return NULL;
}

// Matches are played from what is written back, so each key needs a writer too.
static const struct {
    SkKeyInfo key;
    void (*read)(SkReader *reader, const SkJson *at, SkScenarioSpec *spec);
    cJSON *(*write)(const SkReader *reader, const SkScenarioSpec *spec);
} KEYS[] = {
    {{"map", "map",
      "a map file; rows in which . is floor, # wall, ~ water and + low cover; or a recipe"},
     read_map,
     write_map},
    {{"objective", "objective_or_name", "how the game is won"}, read_objective, write_objective},
    {{"default_objective", "objective_or_name",
      "the objective, unless a file that extends this one changes the level or the rules"},
     read_default_objective,
     write_elsewhere},
    {{"time_limit", "game_length", "seconds"}, read_time_limit, write_time_limit},
    {{"types", "type_by_name", "new types, and changes to the built-in ones"},
     read_types,
     write_types},
    {{"red", "playing_squad", NULL}, read_red, write_red},
    {{"blue", "playing_squad", NULL}, read_blue, write_blue},
    {{"neutral", "neutral_squad", "a third squad, which neither wins nor scores"},
     read_neutral,
     write_neutral},
    {{"doors", "door_list", NULL}, read_doors, write_doors},
    {{"props", "prop_list", NULL}, read_props, write_props},
    {{"default_props", "prop_list",
      "more props, unless a file that extends this one changes the level or the rules"},
     read_default_props,
     write_elsewhere},
    {{"abilities", "ability_by_name", "abilities and items, which types then list"},
     read_abilities,
     write_abilities},
    {{"triggers", "trigger_list", NULL}, read_triggers, write_triggers},
    {{"variables", "number_by_name",
      "numbers that effects set and brains read, with their starting values"},
     read_variables,
     write_variables},
    {{"moment", "any_object", "a saved moment to start from, as `fork --save` writes it"},
     read_moment,
     write_elsewhere},
};
const SkKeyList SK_SCENARIO_KEYS = SK_KEY_LIST(KEYS);

void sk_spec_read(SkReader *reader, const SkJson *document, SkScenarioSpec *spec) {
    spec->at = reader->setting ? spec->at : document;
    if (changes_level(reader, document, spec)) {
        drop_default_objective(spec);
        spec->default_props = (SkLayered){0};
    }
    for (const SkJson *member = sk_first_member(reader, document); member;
         member = sk_next_entry(reader, member)) {
        const int row = sk_find_row(member->key, KEYS, SK_COUNT(KEYS), sizeof *KEYS);
        if (row >= 0) {
            KEYS[row].read(reader, member, spec);
        } else if (reader->setting || !sk_key_is(member, "extends")) {
            SkHint hint = {.typed = member->key};
            sk_hint_offer_rows(&hint, KEYS, SK_COUNT(KEYS), sizeof *KEYS);
            if (!reader->setting) {
                sk_hint_offer(&hint, "extends");
            }
            sk_reject_key(reader, member, &hint);
        }
    }
    if (sk_json_get(document, "default_props").node) {
        spec->default_props_objective = sk_spec_objective(spec);
    }
}

cJSON *sk_spec_write(const SkReader *reader, const SkScenarioSpec *spec) {
    cJSON *document = cJSON_CreateObject();
    for (size_t row = 0; row < SK_COUNT(KEYS); row++) {
        cJSON_AddItemToObject(document, KEYS[row].key.name, KEYS[row].write(reader, spec));
    }
    return document;
}

void sk_spec_check_point(SkReader *reader, const SkScenarioSpec *spec, const SkJson *at,
                         SkVec2 point) {
    const SkMap *map = &spec->map;
    if (map->cells && (point.x >= (float)map->width || point.y >= (float)map->height)) {
        sk_json_reject(at, reader->error,
                       "[%g, %g] lies outside the map; keep x below %d and y below %d",
                       (double)point.x, (double)point.y, map->width, map->height);
    }
}

static bool load_map(SkReader *reader, SkFiles *files, SkScenarioSpec *spec) {
    if (!spec->map_at) {
        sk_reject_missing(reader, spec->at, "map");
        return false;
    }
    if (sk_spec_has_recipe(spec)) {
        const int width = spec->recipe.width, height = spec->recipe.height;
        spec->map = (SkMap){width, height, SK_NEW(&reader->arena, uint8_t, width * height)};
        return spec->recipe.generator >= 0 ||
               sk_json_reject(spec->map_at, reader->error,
                              "\"generate\" is missing; name the kind of map, such as \"caves\"");
    }
    if (!files || !cJSON_IsString(spec->map_at->node)) {
        return sk_map_from_rows(&spec->map, spec->map_at, &reader->arena, reader->error);
    }
    const char *path = sk_files_find(files, spec->map_at, SK_MAP_FILE, reader->error);
    return path && sk_map_load(&spec->map, path, &reader->arena, reader->error);
}

void sk_spec_finish(SkReader *reader, SkFiles *files, SkScenarioSpec *spec) {
    if (!load_map(reader, files, spec)) {
        spec->map = (SkMap){0};
    }
    spec->time_limit = spec->time_limit ? spec->time_limit : DEFAULT_TIME_LIMIT;
    append_default_props(reader, spec);
    sk_types_inherit(reader, &spec->types);
    for (SkSquad side = 0; side < sk_spec_team_count(spec); side++) {
        SkSquadSpec *squad = &spec->squads[side];
        if (squad->lives_at && !squad->respawn) {
            sk_json_reject(
                squad->lives_at, reader->error,
                "the dead don't return; add \"respawn\", with the seconds until they do");
        }
        if (!squad->at && side == SK_BLUE &&
            !SK_OBJECTIVES[sk_spec_objective(spec)].rules->needs_rival) {
            squad->base = spec->squads[SK_RED].base;
        } else if (!squad->at) {
            sk_reject_missing(reader, spec->at, sk_squad_name(side));
        } else if (!squad->base_at) {
            sk_reject_missing(reader, squad->at, "base");
        } else {
            sk_spec_check_point(reader, spec, squad->base_at, squad->base);
        }
    }
    sk_check_doors(reader, &spec->doors, &spec->map);
}
