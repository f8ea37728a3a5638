// Reads agent types, and resolves their inheritance.
#include "sim/load/scenario/types.h"

static const char ROOT_TYPE[] = "soldier";

static const SkKeyInfo KEYS[] = {
    {"extends", "text", "its parent type; soldier by default"},
};
const SkKeyList SK_TYPE_KEYS = SK_KEY_LIST(KEYS);

static void read_type(SkReader *reader, const SkJson *at, SkAgentType *type) {
    const SkTraitRules rules = {.who = at->key, .object_keys = &SK_TYPE_KEYS};
    type->at = at;
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        const char *parent = NULL;
        if (!sk_key_is(member, "extends")) {
            sk_read_trait(reader, member, member->key, rules, &type->traits);
        } else if (sk_json_string(member, &parent, reader->error)) {
            type->extends = member;
            type->extends_watch = sk_reader_watch(reader, member, at->key);
        }
    }
}

void sk_read_types(SkReader *reader, const SkJson *at, SkNames *types) {
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        if (reader->setting && sk_names_find(types, member->key) < 0) {
            // Another of the command's scenarios may have this type.
            sk_reader_watch(reader, member, member->key);
            read_type(reader, member, &(SkAgentType){0});
        } else if (sk_reader_check_name(reader, member, member->key)) {
            const char *name = sk_lower_case(sk_arena_text(&reader->arena, member->key));
            read_type(reader, member,
                      sk_names_value(types, name, sizeof(SkAgentType), &reader->arena));
        }
    }
}

int sk_find_type(SkReader *reader, const SkNames *types, const SkJson *name) {
    return sk_find_named(reader, name, "type", name->node->valuestring, types);
}

// NULL for the root, and after an error.
static SkAgentType *parent_of(SkReader *reader, const SkNames *types, const SkAgentType *type) {
    SkAgentType *root = sk_names_get(types, ROOT_TYPE);
    const int index = type->extends ? sk_find_type(reader, types, type->extends) : -1;
    SkAgentType *parent = index < 0 ? root : types->items[index].value;
    if (type == root && parent != root) {
        sk_json_reject(type->extends, reader->error,
                       "every type starts from %s, so these would extend each other; remove this",
                       ROOT_TYPE);
    }
    return type == root ? NULL : parent;
}

static void inherit(SkReader *reader, const SkNames *types, SkAgentType *type, int depth) {
    if (type->generation) {
        return;
    }
    type->visiting = true;
    SkAgentType *parent = parent_of(reader, types, type);
    const SkJson *link = type->extends ? type->extends : type->at;
    if (parent && parent->visiting) {
        sk_json_reject(link, reader->error,
                       "\"%s\" and \"%s\" extend each other in a circle; break it", type->at->key,
                       parent->at->key);
    } else if (parent && (depth > SK_MAX_NESTING || parent->generation > SK_MAX_NESTING)) {
        sk_json_reject(link, reader->error, "types extend each other deeper than the limit of %d",
                       SK_MAX_NESTING);
    } else if (parent) {
        inherit(reader, types, parent, depth + 1);
        const SkTraits own = type->traits;
        type->traits = parent->traits;
        sk_traits_overlay(&type->traits, &own);
        type->parent = parent;
        type->generation = parent->generation;
    }
    type->generation++;
    type->visiting = false;
}

void sk_types_inherit(SkReader *reader, const SkNames *types) {
    for (int i = 0; i < types->count; i++) {
        inherit(reader, types, types->items[i].value, 0);
    }
}

void sk_type_mark_used(const SkAgentType *type) {
    for (; type; type = type->parent) {
        sk_watch_mark_used(type->extends_watch);
    }
}

cJSON *sk_write_types(const SkReader *reader, const SkNames *types) {
    const SkAgentType *root = sk_names_get(types, ROOT_TYPE);
    cJSON *object = cJSON_CreateObject();
    for (int i = 0; i < types->count; i++) {
        const SkAgentType *type = types->items[i].value;
        sk_write_traits(reader, &type->traits, root && type != root ? &root->traits : NULL,
                        cJSON_AddObjectToObject(object, types->items[i].name));
    }
    return object;
}
