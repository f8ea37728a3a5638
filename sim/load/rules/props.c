// Reads a scenario's props, and adds those that doors and the objective imply.
#include "sim/base/math/ticks.h"
#include "sim/load/rules/fields.h"
#include "sim/load/scenario/doors.h"
#include "sim/objectives/objective.h"

#include <stdlib.h>

#define DEFAULT_RADIUS 0.5f
#define DOOR_REACH 1.0f

enum {
    MAX_TAGS = SK_MAX_OWN_TAGS + 4 // with `prop`, `door`, its name and its squad
};

typedef struct {
    SkRulesReader *rules;
    SkPropDef *props;
    size_t count, capacity;
    SkNames numbers; // of int: how many props have been named after each stem
    SkNames names;
} PropBuilder;

static const SkField TOUCH_FIELDS[] = {
    {{"takes", "not_negative", "seconds for which someone must be there"},
     sk_field_ticks,
     offsetof(SkTouchDef, takes)},
    {{"stays", "boolean", "it affects everyone at it, and doesn't vanish"},
     sk_field_bool,
     offsetof(SkTouchDef, stays)},
    {.read = NULL},
};
const SkKeyList SK_TOUCH_KEYS = SK_KEY_LIST(TOUCH_FIELDS);

static void read_touch(SkRulesReader *rules, const SkLayered *value, void *field) {
    SkTouchDef *touch = SK_NEW(rules->arena, SkTouchDef, 1);
    sk_read_effect(rules, value, TOUCH_FIELDS, touch);
    *(SkTouchDef **)field = touch;
}

static void read_expire(SkRulesReader *rules, const SkLayered *value, void *field) {
    SkEffectDef *effect = SK_NEW(rules->arena, SkEffectDef, 1);
    sk_read_effect(rules, value, NULL, effect);
    *(SkEffectDef **)field = effect;
}

static void read_appear(SkRulesReader *rules, const SkLayered *value, void *field) {
    SkPropDef *prop = field;
    if (sk_text_of(value)) {
        sk_field_condition(rules, value, &prop->condition);
    } else if (cJSON_IsBool(value->at->node)) {
        prop->appears_at = cJSON_IsTrue(value->at->node) ? 0 : SK_FOREVER;
    } else {
        sk_field_ticks(rules, value, &prop->appears_at);
    }
}

static const SkField PROP_FIELDS[] = {
    {{"name", "text", NULL}, sk_field_name, offsetof(SkPropDef, name)},
    {{"tags", "name_list", "labels; objectives know flag, zone, goal and mine"}, NULL, 0},
    {{"at", "point_or_points", "its place, or those of several that are alike"}, NULL, 0},
    {{"radius", "prop_radius", "an agent is at it when its body overlaps this circle"},
     sk_field_metres,
     offsetof(SkPropDef, radius)},
    {{"amount", "not_negative", "a number that brains can read; a mine's ore"},
     sk_field_amount,
     offsetof(SkPropDef, amount)},
    {{"squad", "side", "whose it is"}, sk_field_squad, offsetof(SkPropDef, squad)},
    {{"hidden", "boolean", "an agent knows of it only while it sees it"},
     sk_field_bool,
     offsetof(SkPropDef, hidden)},
    {{"appear", "time_or_condition", "a time; a condition; or false, to wait for a `show`"},
     read_appear,
     0},
    {{"lasts", "positive", "seconds after which it vanishes"},
     sk_field_positive_ticks,
     offsetof(SkPropDef, lasts)},
    {{"expire", "effect_object", "an effect around it when `lasts` is over"},
     read_expire,
     offsetof(SkPropDef, expire)},
    {{"touch", "touch_object", NULL}, read_touch, offsetof(SkPropDef, touch)},
    {{"again", "not_negative", "seconds after vanishing at which it is back"},
     sk_field_ticks,
     offsetof(SkPropDef, again)},
    {.read = NULL},
};
const SkKeyList SK_PROP_KEYS = SK_KEY_LIST(PROP_FIELDS);

static SkPropDef plain_prop(void) {
    return (SkPropDef){
        .radius = DEFAULT_RADIUS, .squad = SK_NONE, .lasts = SK_FOREVER, .again = SK_FOREVER};
}

// Its own tags come first, as the first gives its default name. `list` may be NULL, and `kind`
// SK_NONE.
static void give_tags(SkRulesReader *rules, const SkLayered *list, int32_t kind, SkPropDef *prop) {
    const int32_t *builtin = rules->scenario->rules.builtin_tags;
    int32_t tags[MAX_TAGS];
    int count = 0;
    if (list && sk_json_array(list->at, rules->reader->error) &&
        !sk_check_count(rules->reader, list->at, list->items.count, SK_MAX_OWN_TAGS)) {
        list = NULL;
    }
    for (int index = 0; list && index < list->items.count; index++) {
        const char *name = NULL;
        if (sk_read_name(rules->reader, sk_item(list, index)->at, &name)) {
            tags[count++] = sk_names_find(rules->tags, name);
        }
    }
    const int32_t implied[] = {kind == SK_NONE ? SK_NONE : builtin[kind], builtin[SK_TAG_PROP],
                               prop->squad == SK_NONE ? SK_NONE : builtin[prop->squad],
                               prop->name ? sk_names_find(rules->tags, prop->name) : SK_NONE};
    for (size_t index = 0; index < SK_COUNT(implied); index++) {
        tags[count] = implied[index];
        count += implied[index] != SK_NONE;
    }
    prop->tags = sk_arena_copy(rules->arena, tags, (size_t)count, sizeof *tags);
    prop->tag_count = count;
}

static void add(PropBuilder *builder, SkPropDef prop, bool numbered, const SkJson *at) {
    SkReader *reader = builder->rules->reader;
    if (numbered || !prop.name) {
        const char *stem =
            prop.name ? prop.name : builder->rules->scenario->tag_names[prop.tags[0]];
        int *number = sk_names_value(&builder->numbers, stem, sizeof *number, &reader->arena);
        prop.name = sk_arena_format(builder->rules->arena, "%s%d", stem, ++*number);
    }
    if (builder->count == SK_MAX_PROPS) {
        sk_json_reject(at, reader->error, "there are more props than the limit of %d",
                       SK_MAX_PROPS);
    } else if (builder->count < SK_MAX_PROPS &&
               !sk_names_claim(&builder->names, prop.name, &reader->arena)) {
        sk_json_reject(at, reader->error, "two props are named \"%s\"; rename one", prop.name);
    }
    builder->props =
        sk_reserve(builder->props, &builder->capacity, builder->count + 1, sizeof prop);
    builder->props[builder->count++] = prop;
}

static void add_door(PropBuilder *builder, const SkDoorDef *door, const SkLayered *source) {
    const SkVec2 half = {(float)door->size.x / 2, (float)door->size.y / 2};
    SkPropDef prop = plain_prop();
    prop.name = door->name;
    prop.at = sk_add((SkVec2){door->at.x, door->at.y}, half);
    prop.radius = sk_max(half.x, half.y) + DOOR_REACH;
    if (source->members.count) {
        sk_read_fields(builder->rules, source, PROP_FIELDS, NULL, &prop);
    }
    give_tags(builder->rules, sk_member(source, "tags"), SK_TAG_DOOR, &prop);
    if (prop.touch) {
        prop.touch->stays = true;
    }
    // A repeated door name has been reported already.
    add(builder, prop, sk_names_find(&builder->names, prop.name) >= 0, source->at);
}

static void add_listed(PropBuilder *builder, const SkLayered *source) {
    SkRulesReader *rules = builder->rules;
    SkPropDef prop = plain_prop();
    sk_read_fields(rules, source, PROP_FIELDS, NULL, &prop);
    give_tags(rules, sk_member(source, "tags"), SK_NONE, &prop);
    if (prop.expire && prop.lasts == SK_FOREVER) {
        sk_json_reject(source->at, rules->reader->error,
                       "it never expires; add \"lasts\", with the seconds until it does");
    } else if (prop.expire && prop.expire->radius == 0) {
        prop.expire->radius = sk_max(prop.radius, SK_TINY);
    }
    if (prop.expire && prop.squad == SK_NONE) {
        sk_check_unowned_effect(rules, sk_member(source, "expire"), prop.expire, "this prop");
    }
    const SkLayered *at = sk_member(source, "at");
    if (!at) {
        sk_reject_missing(rules->reader, source->at, "at");
        return;
    }
    const bool several = at->items.count > 0 && cJSON_IsArray(sk_item(at, 0)->at->node);
    for (int index = 0; index < (several ? at->items.count : 1); index++) {
        sk_field_point(rules, several ? sk_item(at, index) : at, &prop.at);
        add(builder, prop, several, source->at);
    }
}

static int list_places(const PropBuilder *builder, int32_t tag, int32_t *places) {
    int count = 0;
    for (size_t prop = 0; prop < builder->count; prop++) {
        if (sk_lists_tag(builder->props[prop].tags, builder->props[prop].tag_count, tag)) {
            places[count++] = (int32_t)prop;
        }
    }
    return count;
}

static bool may_be_floor(const SkScenario *scenario, int x, int y) {
    bool floor = scenario->map.cells[y * scenario->map.width + x] == SK_FLOOR;
    for (int index = 0; !floor && index < scenario->door_count; index++) {
        const SkDoorDef *door = &scenario->doors[index];
        floor = x >= door->at.x && x < door->at.x + door->size.x && y >= door->at.y &&
                y < door->at.y + door->size.y;
    }
    return floor;
}

static bool overlaps_floor(const SkScenario *scenario, const SkPropDef *prop) {
    const SkMap *map = &scenario->map;
    const SkVec2 at = prop->at;
    const int right = (int)sk_min(at.x + prop->radius, (float)map->width - 1);
    const int bottom = (int)sk_min(at.y + prop->radius, (float)map->height - 1);
    for (int y = (int)sk_max(at.y - prop->radius - 1, 0); y <= bottom; y++) {
        for (int x = (int)sk_max(at.x - prop->radius - 1, 0); x <= right; x++) {
            const SkVec2 nearest = {sk_clamp(at.x, (float)x, (float)x + 1),
                                    sk_clamp(at.y, (float)y, (float)y + 1)};
            if (sk_distance2(nearest, at) <= prop->radius * prop->radius &&
                may_be_floor(scenario, x, y)) {
                return true;
            }
        }
    }
    return false;
}

// A generated map is not checked, as its generator clears floor around each prop.
static void check_on_floor(SkRulesReader *rules, const SkPropDef *place, const SkJson *at) {
    if (rules->reader->error->count == 0 && !sk_spec_has_recipe(rules->spec) &&
        !overlaps_floor(rules->scenario, place)) {
        sk_json_reject(at, rules->reader->error,
                       "%s at [%g, %g] covers no floor, so nobody can get there; give it another "
                       "\"at\" or \"radius\" in \"props\"",
                       place->name, (double)place->at.x, (double)place->at.y);
    }
}

static void add_places(PropBuilder *builder, const SkObjective *objective) {
    SkRulesReader *rules = builder->rules;
    SkRulesDef *def = &rules->scenario->rules;
    const SkLayered *source = &rules->spec->objective, *type = sk_member(source, "type");
    const SkJson *at = (type ? type : (const SkLayered *)source->members.items[0].value)->at;
    const int32_t tag = def->builtin_tags[objective->place_tag];
    int32_t *places = SK_NEW(rules->arena, int32_t, builder->count + SK_SQUAD_COUNT);
    if (!list_places(builder, tag, places) && objective->default_places) {
        SkPropDef defaults[SK_SQUAD_COUNT] = {plain_prop(), plain_prop()};
        const int count = objective->default_places(rules->scenario, defaults);
        for (SkPropDef *place = defaults; place < defaults + count; place++) {
            give_tags(rules, NULL, objective->place_tag, place);
            if (place->squad != SK_NONE) {
                place->name =
                    sk_arena_format(rules->arena, "%s.%s", sk_squad_name((SkSquad)place->squad),
                                    rules->scenario->tag_names[tag]);
            }
            add(builder, *place, false, at);
        }
    }
    def->objective.places = places;
    def->objective.place_count = list_places(builder, tag, places);
    float amount = 0;
    for (size_t index = 0; index < builder->count; index++) {
        const SkPropDef *prop = &builder->props[index];
        if (sk_lists_tag(prop->tags, prop->tag_count, tag)) {
            amount += prop->amount;
            check_on_floor(rules, prop, at);
        }
    }
    if (!objective->default_places && amount == 0) {
        sk_json_reject(at, rules->reader->error,
                       "%s needs a %s with an amount; add to \"props\" one like {\"tags\": "
                       "[\"%s\"], \"at\": [8, 4], \"amount\": 10}",
                       SK_OBJECTIVES[rules->scenario->rules.objective.row].name,
                       rules->scenario->tag_names[tag], rules->scenario->tag_names[tag]);
    }
}

void sk_read_props(SkRulesReader *rules) {
    SkScenario *scenario = rules->scenario;
    const SkLayered *list = &rules->spec->props;
    const SkObjective *objective = SK_OBJECTIVES[scenario->rules.objective.row].rules;
    PropBuilder builder = {.rules = rules};
    for (int door = 0; door < scenario->door_count; door++) {
        add_door(&builder, &scenario->doors[door], sk_door_as_prop(&rules->spec->doors, door));
    }
    for (int index = 0; index < list->items.count && builder.count <= SK_MAX_PROPS; index++) {
        add_listed(&builder, sk_item(list, index));
    }
    if (objective->has_places ? objective->has_places(&scenario->rules.objective)
                              : objective->place_tag != SK_NONE) {
        add_places(&builder, objective);
    }
    scenario->rules.props =
        sk_arena_copy(rules->arena, builder.props, builder.count, sizeof(SkPropDef));
    scenario->rules.prop_count = (int)builder.count;
    free(builder.props);
}
