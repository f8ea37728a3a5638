// Generates the JSON Schema of brains from the methods' tables of keys.
#include "analysis/reference/key_schema.h"

#include <stdlib.h>
#include <string.h>

// A table of keys that has a definition, as a record's or as what a node may have besides.
typedef struct {
    const SkKey *keys;
    bool of_node;
    const char *name;
} Defined;

typedef struct {
    const SkHost *host;
    cJSON *definitions;
    Defined *defined;
    size_t count, capacity;
    SkArena arena;
} Writer;

static cJSON *parsed(const char *text) {
    return sk_allocated(cJSON_Parse(text));
}

static cJSON *member(cJSON *object, const char *key, cJSON *(*create)(void)) {
    if (!cJSON_HasObjectItem(object, key)) {
        cJSON_AddItemToObject(object, key, create());
    }
    return cJSON_GetObjectItem(object, key);
}

static void push(cJSON *object, const char *key, cJSON *item) {
    cJSON_AddItemToArray(member(object, key, cJSON_CreateArray), item);
}

static cJSON *wrapped(const char *outside, const char *key, cJSON *inside) {
    cJSON *schema = parsed(outside);
    cJSON_AddItemToObject(schema, key, inside);
    return schema;
}

static cJSON *either(cJSON *first, cJSON *second) {
    cJSON *schema = cJSON_CreateObject();
    push(schema, "anyOf", first);
    push(schema, "anyOf", second);
    return schema;
}

// Draft 7 ignores what stands beside a `$ref`, as a description would.
static cJSON *reference(Writer *writer, const char *name) {
    return parsed(
        sk_arena_format(&writer->arena, "{\"allOf\": [{\"$ref\": \"#/definitions/%s\"}]}", name));
}

void schema_add_choice(cJSON *schema, const char *name, const char *meaning) {
    push(schema, "enum", cJSON_CreateString(name));
    push(schema, "enumDescriptions", cJSON_CreateString(meaning));
}

static cJSON *value_schema(Writer *writer, const SkKey *key);

static void add_keys(Writer *writer, cJSON *schema, const SkKey *keys) {
    cJSON *properties = member(schema, "properties", cJSON_CreateObject);
    for (const SkKey *key = keys; key && key->name; key++) {
        cJSON_AddItemToObject(properties, key->name, value_schema(writer, key));
        if (key->shape & SK_KEY_REQUIRED) {
            push(schema, "required", cJSON_CreateString(key->name));
        }
    }
}

static bool names_form(const SkHost *host, const char *name) {
    const SkMethod *method;
    for (size_t i = 0; (method = sk_method_at(host, i)); i++) {
        for (const SkMethod *form = method->forms; form && form->name; form++) {
            if (strcmp(form->name, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void fill_node(Writer *writer, cJSON *schema, const SkKey *extra) {
    cJSON *names = reference(writer, "node_key");
    push(schema, "allOf", reference(writer, "any_node"));
    add_keys(writer, schema, extra);
    cJSON *properties = cJSON_GetObjectItem(schema, "properties"), *own = cJSON_CreateObject();
    for (const SkKey *key = extra; key && key->name; key++) {
        push(own, "enum", cJSON_CreateString(key->name));
        // With an object for its value, such a key is the form of its name.
        if (names_form(writer->host, key->name)) {
            cJSON *plain = cJSON_DetachItemFromObject(properties, key->name);
            cJSON_AddItemToObject(properties, key->name,
                                  either(plain, parsed("{\"type\": \"object\"}")));
        }
    }
    if (own->child) {
        names = either(names, own);
    } else {
        cJSON_Delete(own);
    }
    cJSON_AddItemToObject(schema, "propertyNames", names);
}

static cJSON *defined(Writer *writer, const char *name, const SkKey *keys, bool of_node) {
    for (size_t i = 0; i < writer->count; i++) {
        if (writer->defined[i].keys == keys && writer->defined[i].of_node == of_node) {
            return reference(writer, writer->defined[i].name);
        }
    }
    name = sk_arena_format(&writer->arena, "%s%s%s", keys ? name : "", keys ? "_" : "",
                           of_node ? "node" : "record");
    while (cJSON_HasObjectItem(writer->definitions, name)) {
        name = sk_arena_format(&writer->arena, "other_%s", name);
    }
    writer->defined =
        sk_reserve(writer->defined, &writer->capacity, writer->count + 1, sizeof(Defined));
    writer->defined[writer->count++] = (Defined){keys, of_node, name};
    cJSON *schema = parsed(of_node ? "{}"
                                   : "{\"type\": \"object\", \"additionalProperties\": false,"
                                     " \"properties\": {\"note\": {\"type\": \"string\"}}}");
    cJSON_AddItemToObject(writer->definitions, name, schema);
    (of_node ? fill_node : add_keys)(writer, schema, keys);
    return reference(writer, name);
}

static cJSON *item_schema(Writer *writer, const SkKey *key) {
    switch (key->shape & SK_KEY_TYPE) {
    case SK_KEY_FLAG:
        return parsed("{\"type\": \"boolean\"}");
    case SK_KEY_NUMBER:
        return parsed("{\"type\": [\"number\", \"string\"]}");
    case SK_KEY_EXPRESSION:
        return parsed("{\"type\": [\"string\", \"number\", \"boolean\"]}");
    case SK_KEY_ACTION:
        return reference(writer, "action");
    case SK_KEY_NODE:
        return defined(writer, key->name, key->fields, true);
    case SK_KEY_RECORD:
        return defined(writer, key->name, key->fields, false);
    case SK_KEY_BRAIN:
        return defined(writer, "brain", SK_BRAIN_KEYS, true);
    case SK_KEY_CHOICE: {
        cJSON *schema = cJSON_CreateObject();
        for (const SkKey *choice = key->fields; choice->name; choice++) {
            schema_add_choice(schema, choice->name, choice->meaning);
        }
        return schema;
    }
    default:
        return parsed("{\"type\": \"string\"}");
    }
}

static cJSON *value_schema(Writer *writer, const SkKey *key) {
    static const char ARRAY[] = "{\"type\": \"array\"}";
    cJSON *schema = item_schema(writer, key);
    if (key->shape & SK_KEY_OR_SHORT) {
        schema = either(schema, parsed("{\"type\": [\"number\", \"string\", \"boolean\"]}"));
    }
    if (key->shape & SK_KEY_OR_LIST) {
        schema = either(schema, wrapped(ARRAY, "items", cJSON_Duplicate(schema, true)));
    }
    if (key->shape & SK_KEY_LIST) {
        schema = wrapped(ARRAY, "items", schema);
    }
    if (key->shape & SK_KEY_TABLE) {
        schema = wrapped("{\"type\": \"object\"}", "additionalProperties", schema);
    }
    cJSON_AddStringToObject(schema, "description", key->meaning ? key->meaning : "");
    return schema;
}

static void allow_keys(Writer *writer, const SkKey *keys) {
    cJSON *names = member(member(writer->definitions, "node_key", cJSON_CreateObject), "enum",
                          cJSON_CreateArray);
    for (const SkKey *key = keys; key && key->name; key++) {
        const cJSON *known = names->child;
        while (known && strcmp(known->valuestring, key->name) != 0) {
            known = known->next;
        }
        if (!known) {
            cJSON_AddItemToArray(names, cJSON_CreateString(key->name));
        }
    }
}

// The keys of a method or form apply to nodes that meet the condition.
static void add_case(Writer *writer, cJSON *node, const SkMethod *method, const char *condition) {
    cJSON *rule = wrapped("{}", "if", parsed(condition));
    add_keys(writer, cJSON_AddObjectToObject(rule, "then"), method->keys);
    push(node, "allOf", rule);
    allow_keys(writer, method->keys);
}

static void add_form(Writer *writer, cJSON *node, const SkMethod *form) {
    // A number under such a key is for the parent: a decider's `repeat`, an option's `cooldown`.
    const bool wraps_one = (form->keys->shape & ~(unsigned)SK_KEY_REQUIRED) == SK_KEY_NODE;
    add_case(writer, node, form,
             sk_arena_format(&writer->arena,
                             "{\"required\": [\"%s\"], \"not\": {\"required\": [\"method\"]},"
                             " \"properties\": {\"%s\": %s}}",
                             form->name, form->name, wraps_one ? "{\"type\": \"object\"}" : "{}"));
    // Editors offer only the keys that apply whatever else the node has.
    cJSON_AddStringToObject(
        cJSON_AddObjectToObject(cJSON_GetObjectItem(node, "properties"), form->name), "description",
        form->meaning ? form->meaning : "");
}

static void define_any_node(Writer *writer) {
    static const SkKey PLAIN_KEYS[] = {{"note", SK_KEY_TEXT, "for people", NULL},
                                       {"method", SK_KEY_TEXT, "its way of deciding", NULL},
                                       {0}};
    cJSON *node = parsed("{\"type\": \"object\"}");
    cJSON_AddItemToObject(writer->definitions, "any_node", node);
    add_keys(writer, node, PLAIN_KEYS);
    add_keys(writer, node, SK_NODE_KEYS);
    allow_keys(writer, PLAIN_KEYS);
    allow_keys(writer, SK_NODE_KEYS);
    for (const SkMethod *const *form = SK_LEAF_FORMS; *form; form++) {
        add_form(writer, node, *form);
    }
    cJSON *choices = cJSON_GetObjectItem(cJSON_GetObjectItem(node, "properties"), "method");
    const SkMethod *method;
    for (size_t i = 0; (method = sk_method_at(writer->host, i)); i++) {
        schema_add_choice(choices, method->name, method->meaning);
        cJSON *name = cJSON_CreateString(method->name);
        char *quoted = sk_allocated(cJSON_PrintUnformatted(name));
        add_case(writer, node, method,
                 sk_arena_format(
                     &writer->arena,
                     "{\"required\": [\"method\"], \"properties\": {\"method\": {\"const\": %s}}}",
                     quoted));
        free(quoted);
        cJSON_Delete(name);
        for (const SkMethod *form = method->forms; form && form->name; form++) {
            add_form(writer, node, form);
        }
    }
}

static cJSON *finish(Writer *writer, cJSON *schema) {
    free(writer->defined);
    sk_arena_free(&writer->arena);
    return schema;
}

cJSON *schema_of_brain(const SkHost *host, cJSON *definitions) {
    Writer writer = {.host = host, .definitions = definitions};
    cJSON *action = parsed("{\"type\": \"string\"}");
    for (size_t i = 0; i < host->action_count; i++) {
        push(action, "examples", cJSON_CreateString(host->actions[i].usage));
    }
    cJSON_AddItemToObject(definitions, "action", action);
    define_any_node(&writer);
    return finish(&writer, defined(&writer, "brain", SK_BRAIN_KEYS, true));
}

cJSON *schema_of_key(const SkKey *key, cJSON *definitions) {
    Writer writer = {.definitions = definitions};
    return finish(&writer, value_schema(&writer, key));
}
