// The engine's tables, from which the page makes its forms and menus.
#include "ai/brain/methods/utility_considerations.h"
#include "analysis/reference/schema.h"
#include "analysis/reference/starters.h"
#include "game/loop/host.h"
#include "sim/expr/eval/functions.h"
#include "web/server/studio/calls.h"

#include <stdlib.h>

static const char *const KEY_TYPES[SK_KEY_TYPE + 1] = {[SK_KEY_TEXT] = "text",
                                                       [SK_KEY_FLAG] = "flag",
                                                       [SK_KEY_CHOICE] = "choice",
                                                       [SK_KEY_NUMBER] = "number",
                                                       [SK_KEY_EXPRESSION] = "expression",
                                                       [SK_KEY_ACTION] = "action",
                                                       [SK_KEY_NODE] = "node",
                                                       [SK_KEY_RECORD] = "record",
                                                       [SK_KEY_BRAIN] = "brain"};

static const struct {
    const char *name;
    unsigned bit;
} KEY_SHAPES[] = {{"list", SK_KEY_LIST},
                  {"table", SK_KEY_TABLE},
                  {"orShort", SK_KEY_OR_SHORT},
                  {"orList", SK_KEY_OR_LIST},
                  {"required", SK_KEY_REQUIRED}};

// Tables of keys can hold themselves, so each is written once and named by its address.
static const char *add_keys(Call *call, const SkKey *keys) {
    cJSON *tables = cJSON_GetObjectItem(call->reply, "keys");
    const char *id = sk_arena_format(&call->arena, "%p", (const void *)keys);
    if (cJSON_HasObjectItem(tables, id)) {
        return id;
    }
    cJSON *rows = cJSON_AddArrayToObject(tables, id);
    for (const SkKey *key = keys; key && key->name; key++) {
        cJSON *row = add_object(rows);
        cJSON_AddStringToObject(row, "name", key->name);
        cJSON_AddStringToObject(row, "type", KEY_TYPES[key->shape & SK_KEY_TYPE]);
        cJSON_AddStringToObject(row, "meaning", key->meaning);
        cJSON_AddStringToObject(row, "fields", add_keys(call, key->fields));
        for (size_t i = 0; i < SK_COUNT(KEY_SHAPES); i++) {
            cJSON_AddBoolToObject(row, KEY_SHAPES[i].name, (key->shape & KEY_SHAPES[i].bit) != 0);
        }
    }
    return id;
}

static cJSON *add_kind(Call *call, cJSON *kinds, const SkMethod *kind, const char *family) {
    cJSON *row = add_object(kinds);
    cJSON_AddStringToObject(row, "name", kind->name);
    cJSON_AddStringToObject(row, "meaning", kind->meaning);
    cJSON_AddStringToObject(row, "family", family);
    cJSON_AddStringToObject(row, "keys", add_keys(call, kind->keys));
    return row;
}

static void add_kinds(Call *call) {
    cJSON *methods = cJSON_AddArrayToObject(call->reply, "methods");
    cJSON *forms = cJSON_AddArrayToObject(call->reply, "forms");
    for (const SkMethod *const *form = SK_LEAF_FORMS; *form; form++) {
        add_kind(call, forms, *form, "");
    }
    const SkScenario *bare = SK_NEW(&call->arena, SkScenario, 1);
    const SkHost host = sk_squad_host(bare, &call->arena);
    const SkMethod *method;
    for (size_t i = 0; (method = sk_method_at(&host, i)); i++) {
        char *starter = starter_brain(method->name, method->name, &(SkError){0});
        cJSON_AddBoolToObject(add_kind(call, methods, method, method->name), "hasStarter",
                              starter != NULL);
        free(starter);
        for (const SkMethod *form = method->forms; form && form->name; form++) {
            add_kind(call, forms, form, method->name);
        }
    }
}

// Each curve's settings with their defaults, in the order of its function's arguments.
static void add_curves(cJSON *curves) {
    const SkKey *key = SK_CONSIDERATION_KEYS;
    while (strcmp(key->name, "curve") != 0) {
        key++;
    }
    for (int row = 0; key->fields[row].name; row++) {
        cJSON *settings = cJSON_AddObjectToObject(curves, key->fields[row].name);
        for (int i = 0; i < SK_MOST_CURVE_SETTINGS && SK_CURVE_SETTINGS[row][i].key; i++) {
            const SkCurveSetting *setting = &SK_CURVE_SETTINGS[row][i];
            cJSON_AddNumberToObject(settings, setting->key, (double)setting->fallback);
        }
    }
}

// The functions that give `it` or `place` a meaning, with their parameters' letters.
static void add_queries(cJSON *queries) {
    for (const SkFunction *const *table = SK_FUNCTION_TABLES; *table; table++) {
        for (const SkFunction *row = *table; row->name; row++) {
            if (strpbrk(row->parameters, "qkp")) {
                cJSON_AddStringToObject(queries, row->name, row->parameters);
            }
        }
    }
}

bool call_tables(Call *call) {
    cJSON_AddObjectToObject(call->reply, "keys");
    cJSON_AddStringToObject(call->reply, "nodeKeys", add_keys(call, SK_NODE_KEYS));
    cJSON_AddStringToObject(call->reply, "brainKeys", add_keys(call, SK_BRAIN_KEYS));
    add_kinds(call);
    add_curves(cJSON_AddObjectToObject(call->reply, "curves"));
    add_queries(cJSON_AddObjectToObject(call->reply, "queries"));
    return cJSON_AddItemToObject(call->reply, "scenario",
                                 schema_of(SK_SCENARIO_FILE, &(SkHost){0}, call->error));
}

bool call_starter(Call *call) {
    const char *method = call_text(call, "method");
    char *text = method ? starter_brain(method, method, call->error) : NULL;
    const bool ok = text && cJSON_AddStringToObject(call->reply, "text", text);
    free(text);
    return ok;
}
