// Merges JSON layers, and writes the merged value.
#include "sim/load/files/layered_json.h"

#include "sim/load/files/canonical_json.h"
#include "sim/rules/definitions.h"

static void apply_item_layer(SkReader *reader, const SkJson *at, void *item) {
    sk_apply_layer(reader, at, item);
}

void sk_apply_member_layer(SkReader *reader, const SkJson *at, const char *key, SkLayered *object) {
    const char *name = sk_lower_case(sk_arena_text(&reader->arena, key));
    sk_apply_layer(reader, at,
                   sk_names_value(&object->members, name, sizeof(SkLayered), &reader->arena));
}

void sk_apply_layer(SkReader *reader, const SkJson *at, SkLayered *value) {
    const cJSON *under = value->at ? value->at->node : NULL;
    const bool changes_items = reader->setting && cJSON_IsArray(under) && cJSON_IsObject(at->node);
    if (!changes_items && !(cJSON_IsObject(under) && cJSON_IsObject(at->node))) {
        *value = (SkLayered){.at = at};
    }
    if (changes_items || cJSON_IsArray(at->node)) {
        sk_read_items(reader, at, SK_MAX_PROPS, sizeof(SkLayered), apply_item_layer, &value->items);
    } else if (cJSON_IsObject(at->node)) {
        for (const SkJson *member = sk_first_member(reader, at); member;
             member = sk_next_entry(reader, member)) {
            sk_apply_member_layer(reader, member, member->key, value);
        }
    }
}

void sk_apply_table_layer(SkReader *reader, const SkJson *at, SkLayered *table) {
    table->at = table->at ? table->at : at;
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        if (reader->setting && !sk_member(table, member->key)) {
            // Another of the command's scenarios may have it.
            reader->deferred = true;
        } else if (sk_reader_check_name(reader, member, member->key)) {
            sk_apply_member_layer(reader, member, member->key, table);
        }
    }
}

static cJSON *write_value(const SkLayered *value) {
    const cJSON *node = value->at->node;
    if (cJSON_IsObject(node)) {
        cJSON *object = cJSON_CreateObject();
        sk_write_members(value, object);
        return object;
    }
    if (cJSON_IsArray(node)) {
        cJSON *array = cJSON_CreateArray();
        for (int index = 0; index < value->items.count; index++) {
            cJSON_AddItemToArray(array, write_value(sk_item(value, index)));
        }
        return array;
    }
    return cJSON_IsNumber(node) ? sk_write_float((float)node->valuedouble)
                                : cJSON_Duplicate(node, false);
}

void sk_write_members(const SkLayered *value, cJSON *object) {
    for (int index = 0; index < value->members.count; index++) {
        const SkNamed *member = &value->members.items[index];
        cJSON_AddItemToObject(object, member->name, write_value(member->value));
    }
}

cJSON *sk_write_layered(const SkLayered *value) {
    return value->members.count + value->items.count > 0 ? write_value(value) : NULL;
}
