// Reads and writes rosters: lists of groups of agents.
#include "sim/load/scenario/roster.h"

#include "sim/load/scenario/types.h"
#include "sim/world/scenario.h"

static const SkKeyInfo KEYS[] = {
    {"type", "type_name", "a built-in type, or one of `types`"},
    {"count", "group_size", "how many"},
    {"name", "text", "in place of its type and number"},
};
const SkKeyList SK_AGENT_KEYS = SK_KEY_LIST(KEYS);

static void read_group(SkReader *reader, const SkJson *at, bool may_place, SkGroup *group) {
    const SkTraitRules rules = {.may_place = may_place, .object_keys = &SK_AGENT_KEYS};
    if (!group->at) {
        *group = (SkGroup){.at = at, .count = 1};
        sk_reject_missing(reader, at, "type");
    }
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        const char *type = NULL;
        if (sk_key_is(member, "type")) {
            group->type = sk_json_string(member, &type, reader->error) ? member : NULL;
        } else if (sk_key_is(member, "count")) {
            sk_json_int(member, 0, SK_MAX_AGENTS, &group->count, reader->error);
        } else if (sk_key_is(member, "name")) {
            group->name = sk_read_name(reader, member, &group->name) ? group->name : NULL;
        } else {
            sk_read_trait(reader, member, member->key, rules, &group->traits);
        }
    }
}

static void read_placeable_group(SkReader *reader, const SkJson *at, void *group) {
    read_group(reader, at, true, group);
}

static void read_unplaced_group(SkReader *reader, const SkJson *at, void *group) {
    read_group(reader, at, false, group);
}

void sk_read_roster(SkReader *reader, const SkJson *at, bool may_place, SkRoster *roster) {
    // The stats in a lineup's roster are not reported as unused, even if overridden.
    const bool watching = reader->watching;
    reader->watching = reader->deferred = false;
    sk_read_items(reader, at, SK_MAX_AGENTS, sizeof(SkGroup),
                  may_place ? read_placeable_group : read_unplaced_group, &roster->groups);
    if (reader->setting && (cJSON_IsArray(at->node) || !reader->deferred)) {
        const SkRosterChange change = {sk_reader_watch(reader, at, NULL), roster->changes};
        roster->changes = sk_arena_copy(&reader->arena, &change, 1, sizeof change);
    }
    reader->watching = watching;
}

void sk_check_roster_types(SkReader *reader, const SkRoster *roster, const SkNames *types) {
    const SkGroup *groups = roster->groups.items;
    for (int i = 0; i < roster->groups.count; i++) {
        if (groups[i].type) {
            sk_find_type(reader, types, groups[i].type);
        }
    }
}

cJSON *sk_write_roster(const SkReader *reader, const SkRoster *roster) {
    cJSON *array = cJSON_CreateArray();
    const SkGroup *groups = roster->groups.items;
    for (int i = 0; i < roster->groups.count; i++) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(array, object);
        cJSON *type = cJSON_AddStringToObject(object, "type", groups[i].type->node->valuestring);
        sk_lower_case(cJSON_GetStringValue(sk_allocated(type)));
        if (groups[i].count != 1) {
            cJSON_AddNumberToObject(object, "count", groups[i].count);
        }
        if (groups[i].name) {
            cJSON_AddStringToObject(object, "name", groups[i].name);
        }
        sk_write_traits(reader, &groups[i].traits, NULL, object);
    }
    return array;
}

const char *sk_next_agent_name(const SkGroup *group, const char *type, SkNames *numbers,
                               SkArena *arena) {
    if (group->name && group->count == 1) {
        return group->name;
    }
    const char *stem = group->name ? group->name : type;
    int *number = sk_names_value(numbers, stem, sizeof *number, arena);
    return sk_arena_format(arena, "%s%d", stem, ++*number);
}
