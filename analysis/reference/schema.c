// A brain's schema comes wholly from the methods' tables. Scenarios and lineups take their shape
// from shapes.json, where {"$table": NAME or NAMES} is filled in from the engine's tables, such as
// the loader's lists of keys.
#include "analysis/reference/schema.h"

#include "ai/brain/run/think_rate.h"
#include "ai/nav/nav.h"
#include "analysis/reference/key_schema.h"
#include "game/loop/host.h"
#include "sim/base/build_info.h"
#include "sim/load/files/canonical_json.h"
#include "sim/load/files/key_lists.h"
#include "sim/load/scenario/map_recipe.h"
#include "sim/objectives/objective.h"

#include <stdlib.h>
#include <string.h>

static void add_stats(cJSON *properties) {
    for (const SkStatRow *row = SK_STAT_ROWS; row < SK_STAT_ROWS + SK_STAT_COUNT; row++) {
        cJSON *stat = cJSON_AddObjectToObject(properties, row->name);
        char *description = sk_format(*row->unit ? "%s (%s)" : "%s%s", row->meaning, row->unit);
        cJSON_AddStringToObject(stat, "type", row->whole ? "integer" : "number");
        cJSON_AddItemToObject(stat, "minimum", sk_write_float(row->lowest));
        cJSON_AddItemToObject(stat, "maximum", sk_write_float(row->highest));
        cJSON_AddStringToObject(stat, "description", description);
        free(description);
    }
}

static const struct {
    const char *name;
    const SkKeyList *keys;
} KEY_LISTS[] = {
    {"scenario_keys", &SK_SCENARIO_KEYS},   {"squad_keys", &SK_SQUAD_KEYS},
    {"neutral_keys", &SK_NEUTRAL_KEYS},     {"agent_keys", &SK_AGENT_KEYS},
    {"type_keys", &SK_TYPE_KEYS},           {"trait_keys", &SK_TRAIT_KEYS},
    {"placement_keys", &SK_PLACEMENT_KEYS}, {"recipe_keys", &SK_RECIPE_KEYS},
    {"door_keys", &SK_DOOR_KEYS},           {"objective_keys", &SK_OBJECTIVE_KEYS},
    {"prop_keys", &SK_PROP_KEYS},           {"touch_keys", &SK_TOUCH_KEYS},
    {"ability_keys", &SK_ABILITY_KEYS},     {"trigger_keys", &SK_TRIGGER_KEYS},
    {"effect_keys", &SK_EFFECT_KEYS},       {"boost_keys", &SK_BOOST_KEYS},
};

static void add_keys(cJSON *properties, const SkKeyList *keys) {
    for (size_t row = 0; sk_key_info(keys, row); row++) {
        const SkKeyInfo *key = sk_key_info(keys, row);
        cJSON *property = cJSON_AddObjectToObject(properties, key->name);
        cJSON_AddStringToObject(property, "$table", key->shape);
        if (key->meaning) {
            cJSON_AddStringToObject(property, "description", key->meaning);
        }
    }
}

#define ADD_CHOICES(schema, rows, count, meaning)                                                  \
    for (size_t i = 0; i < (count); i++) {                                                         \
        schema_add_choice(schema, (rows)[i].name, (rows)[i].meaning);                              \
    }

// Any other name is that of a table in shapes.json, whose members are copied.
static void fill(cJSON *object, const char *table, const cJSON *shapes) {
    const int list = sk_find_row(table, KEY_LISTS, SK_COUNT(KEY_LISTS), sizeof *KEY_LISTS);
    if (strcmp(table, "stats") == 0) {
        add_stats(object);
    } else if (list >= 0) {
        add_keys(object, KEY_LISTS[list].keys);
    } else if (strcmp(table, "objectives") == 0) {
        ADD_CHOICES(object, SK_OBJECTIVES, SK_OBJECTIVE_COUNT, meaning)
    } else if (strcmp(table, "pathfinders") == 0) {
        ADD_CHOICES(object, SK_PATHFINDERS, SK_PATHFINDER_COUNT, meaning)
    } else if (strcmp(table, "steerings") == 0) {
        ADD_CHOICES(object, SK_STEERINGS, SK_STEERING_COUNT, meaning)
    } else if (strcmp(table, "generators") == 0) {
        ADD_CHOICES(object, SK_GENERATORS, SK_GENERATOR_COUNT, summary)
    }
    const cJSON *rows = cJSON_GetObjectItem(cJSON_GetObjectItem(shapes, "tables"), table), *row;
    cJSON_ArrayForEach(row, rows) {
        cJSON_AddItemToObject(object, row->string, cJSON_Duplicate(row, true));
    }
}

// Fills in tables, and copies the definitions that are referred to.
static void expand(cJSON *node, const cJSON *shapes, cJSON *definitions) {
    for (cJSON *table; (table = cJSON_DetachItemFromObject(node, "$table")); cJSON_Delete(table)) {
        const bool is_list = cJSON_IsArray(table);
        for (const cJSON *name = is_list ? table->child : table; name; name = name->next) {
            fill(node, name->valuestring, shapes);
        }
    }
    for (cJSON *child = node->child; child; child = child->next) {
        expand(child, shapes, definitions);
    }
    const char *target = cJSON_GetStringValue(cJSON_GetObjectItem(node, "$ref"));
    const char *name = target ? basename(target) : NULL;
    if (!name || cJSON_HasObjectItem(definitions, name)) {
        return;
    }
    if (strcmp(name, "think") == 0) {
        const SkKey think = {name, SK_KEY_RECORD | SK_KEY_OR_SHORT,
                             "when it thinks; a number is the seconds in between", SK_THINK_KEYS};
        cJSON_AddItemToObject(definitions, name, schema_of_key(&think, definitions));
        return;
    }
    cJSON *copy = sk_allocated(cJSON_Duplicate(
        cJSON_GetObjectItem(cJSON_GetObjectItem(shapes, "definitions"), name), true));
    cJSON_AddItemToObject(definitions, name, copy);
    expand(copy, shapes, definitions);
}

static cJSON *schema_from_shapes(const char *name, cJSON *definitions, SkError *error) {
    char *path = sk_format("%s/analysis/reference/shapes.json", sk_home());
    cJSON *shapes = sk_json_load(path, error);
    cJSON *schema = cJSON_Duplicate(
        cJSON_GetObjectItem(cJSON_GetObjectItem(shapes, "definitions"), name), true);
    if (schema) {
        expand(schema, shapes, definitions);
    }
    cJSON_Delete(shapes);
    free(path);
    return schema;
}

cJSON *schema_of(SkFileKind kind, const SkHost *host, SkError *error) {
    cJSON *definitions = sk_allocated(cJSON_CreateObject());
    cJSON *schema = kind == SK_BRAIN_FILE
                        ? schema_of_brain(host, definitions)
                        : schema_from_shapes(sk_file_kind_name(kind), definitions, error);
    if (!schema) {
        cJSON_Delete(definitions);
        return NULL;
    }
    char *title = sk_format("Skirmish %s", sk_file_kind_name(kind));
    cJSON_AddStringToObject(schema, "$schema", "http://json-schema.org/draft-07/schema#");
    cJSON_AddStringToObject(schema, "title", title);
    cJSON_AddItemToObject(schema, "definitions", definitions);
    free(title);
    return schema;
}
