// Reads, checks and writes a scenario's doors.
#include "sim/load/scenario/doors.h"

#include "sim/load/files/canonical_json.h"
#include "sim/load/files/key_lists.h"

typedef struct {
    const SkJson *at;
    SkDoorDef def;
    SkLayered as_prop;
} Door;

static void read_cell(SkReader *reader, const SkJson *at, int lowest, SkCell *cell) {
    SkVec2 point;
    if (sk_read_point(reader, at, &point)) {
        const SkJson first = sk_json_first(at), second = sk_json_next(&first);
        int x = 0, y = 0;
        if (sk_json_int(&first, lowest, SK_MAX_GRID_SIDE, &x, reader->error) &&
            sk_json_int(&second, lowest, SK_MAX_GRID_SIDE, &y, reader->error)) {
            *cell = sk_cell(x, y);
        }
    }
}

static void read_toggles(SkReader *reader, const SkJson *at, SkDoorDef *door) {
    int32_t *ticks = SK_NEW(&reader->arena, int32_t, cJSON_GetArraySize(at->node));
    int count = 0;
    for (const SkJson *item = sk_first_item(reader, at); item; item = sk_next_entry(reader, item)) {
        if (!sk_read_duration(reader, item, &ticks[count])) {
            continue;
        }
        if (count > 0 && ticks[count] <= ticks[count - 1]) {
            sk_json_reject(item, reader->error,
                           "list the times in rising order, at least 0.1 s apart");
        }
        count++;
    }
    door->toggles = ticks;
    door->toggle_count = count;
}

static const SkKeyInfo KEYS[] = {
    {"name", "text", NULL},
    {"at", "point", "its top left cell"},
    {"size", "point", "width and height in cells"},
    {"open", "boolean", "at the start"},
    {"toggles", "time_list", "the times, in rising order, at which it opens or shuts"},
    {"tags", "name_list", "labels that brains and effects can look for"},
    {"radius", "not_negative", "within which an agent is at it"},
    {"touch", "touch_object", NULL},
};
const SkKeyList SK_DOOR_KEYS = SK_KEY_LIST(KEYS);

static void read_door(SkReader *reader, const SkJson *at, void *item) {
    Door *door = item;
    if (!door->at) {
        door->def.name = sk_arena_format(&reader->arena, "door%d", at->index + 1);
        door->def.size = sk_cell(1, 1);
        sk_reject_missing(reader, at, "at");
    }
    door->at = door->as_prop.at = at;
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        if (sk_key_is(member, "name")) {
            sk_read_name(reader, member, &door->def.name);
        } else if (sk_key_is(member, "at")) {
            read_cell(reader, member, 0, &door->def.at);
        } else if (sk_key_is(member, "size")) {
            read_cell(reader, member, 1, &door->def.size);
        } else if (sk_key_is(member, "open")) {
            sk_json_bool(member, &door->def.open, reader->error);
        } else if (sk_key_is(member, "toggles")) {
            read_toggles(reader, member, &door->def);
        } else if (sk_key_is(member, "tags") || sk_key_is(member, "radius") ||
                   sk_key_is(member, "touch")) {
            sk_apply_member_layer(reader, member, member->key, &door->as_prop);
        } else {
            sk_reject_unlisted_key(reader, member, &SK_DOOR_KEYS);
        }
    }
}

void sk_read_doors(SkReader *reader, const SkJson *at, SkList *doors) {
    sk_read_items(reader, at, SK_MAX_DOORS, sizeof(Door), read_door, doors);
}

const SkLayered *sk_door_as_prop(const SkList *doors, int door) {
    return &((const Door *)doors->items)[door].as_prop;
}

static bool overlap(const SkDoorDef *a, const SkDoorDef *b) {
    return a->at.x < b->at.x + b->size.x && b->at.x < a->at.x + a->size.x &&
           a->at.y < b->at.y + b->size.y && b->at.y < a->at.y + a->size.y;
}

void sk_check_doors(SkReader *reader, const SkList *doors, const SkMap *map) {
    const Door *all = doors->items;
    SkNames names = {0};
    for (int i = 0; i < doors->count; i++) {
        const SkDoorDef *door = &all[i].def;
        if (map->cells &&
            (door->at.x + door->size.x > map->width || door->at.y + door->size.y > map->height)) {
            sk_json_reject(all[i].at, reader->error,
                           "reaches outside the map, which is %d by %d; change `at` or `size`",
                           map->width, map->height);
        }
        if (!sk_names_claim(&names, door->name, &reader->arena)) {
            sk_json_reject(all[i].at, reader->error, "two doors are named \"%s\"; rename one",
                           door->name);
        }
        for (int other = 0; other < i; other++) {
            if (overlap(door, &all[other].def)) {
                sk_json_reject(all[i].at, reader->error, "overlaps the door \"%s\"; move one",
                               all[other].def.name);
                break;
            }
        }
    }
}

// A toggle at time 0 comes before tick 0, so it is how the door starts.
static SkDoorDef as_played(const SkList *doors, int index) {
    SkDoorDef door = ((const Door *)doors->items)[index].def;
    if (door.toggle_count > 0 && door.toggles[0] == 0) {
        door.open = !door.open;
        door.toggles++;
        door.toggle_count--;
    }
    return door;
}

cJSON *sk_write_doors(const SkList *doors) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < doors->count; i++) {
        const SkDoorDef played = as_played(doors, i), *door = &played;
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(array, object);
        cJSON_AddStringToObject(object, "name", door->name);
        cJSON_AddItemToObject(object, "at", sk_write_point((SkVec2){door->at.x, door->at.y}));
        cJSON_AddItemToObject(object, "size", sk_write_point((SkVec2){door->size.x, door->size.y}));
        cJSON_AddBoolToObject(object, "open", door->open);
        sk_write_members(sk_door_as_prop(doors, i), object);
        cJSON *toggles = cJSON_AddArrayToObject(object, "toggles");
        for (int t = 0; t < door->toggle_count; t++) {
            cJSON_AddItemToArray(toggles, sk_write_ticks(door->toggles[t]));
        }
    }
    return array;
}

const SkDoorDef *sk_copy_doors(const SkList *doors, SkArena *arena) {
    SkDoorDef *copies = SK_NEW(arena, SkDoorDef, doors->count);
    for (int i = 0; i < doors->count; i++) {
        const SkDoorDef played = as_played(doors, i), *door = &played;
        copies[i] = *door;
        copies[i].name = sk_arena_text(arena, door->name);
        copies[i].toggles =
            sk_arena_copy(arena, door->toggles, (size_t)door->toggle_count, sizeof(int32_t));
    }
    return copies;
}
