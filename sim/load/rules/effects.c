// Reads the effect of an ability, a prop or a trigger.
#include "sim/base/math/ticks.h"
#include "sim/load/rules/fields.h"

enum {
    DEFAULT_BOOST_TICKS = 5 * SK_TICKS_PER_SECOND,
    HIGHEST_FACTOR = 100
};

struct SkSwitchedTag {
    const SkJson *at;
    int32_t tag;
    bool of_doors;
    const SkSwitchedTag *next;
};

static void read_factor(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_json_float(value->at, 0, HIGHEST_FACTOR, field, rules->reader->error);
}

static const SkField BOOST_FIELDS[] = {
    {{"damage", "not_negative", "a factor for its damage"}, read_factor, offsetof(SkBoost, damage)},
    {{"speed", "not_negative", "a factor for its speed"}, read_factor, offsetof(SkBoost, speed)},
    {{"damage_taken", "not_negative", "a factor for the damage that it takes"},
     read_factor,
     offsetof(SkBoost, damage_taken)},
    {.read = NULL},
};
const SkKeyList SK_BOOST_KEYS = SK_KEY_LIST(BOOST_FIELDS);

static void read_boost(SkRulesReader *rules, const SkLayered *value, void *field) {
    SkBoost boost = {1, 1, 1};
    sk_read_fields(rules, value, BOOST_FIELDS, NULL, &boost);
    *(const SkBoost **)field = sk_arena_copy(rules->arena, &boost, 1, sizeof boost);
    SkRulesDef *def = &rules->scenario->rules;
    def->has_boosts = true;
    def->top_speed_boost = sk_max(def->top_speed_boost, boost.speed);
}

static void read_given_ability(SkRulesReader *rules, const SkLayered *value, void *field) {
    const char *name = NULL;
    if (sk_json_string(value->at, &name, rules->reader->error)) {
        *(int32_t *)field = sk_find_named(rules->reader, value->at, "ability", name,
                                          &rules->spec->abilities.members);
    }
}

static void read_assignments(SkRulesReader *rules, const SkLayered *value, void *field) {
    SkEffectDef *effect = field;
    SkAssignment *assignments = SK_NEW(rules->arena, SkAssignment, value->members.count);
    sk_json_object(value->at, rules->reader->error);
    for (int index = 0; index < value->members.count; index++) {
        const SkLayered *source = value->members.items[index].value;
        SkAssignment *assignment = &assignments[index];
        assignment->variable =
            sk_find_named(rules->reader, source->at, "variable", value->members.items[index].name,
                          &rules->spec->variables.members);
        if (sk_text_of(source)) {
            sk_field_condition(rules, source, &assignment->expression);
        } else {
            sk_field_number(rules, source, &assignment->number);
        }
    }
    effect->assignments = assignments;
    effect->assignment_count = value->members.count;
}

static void read_switched(SkRulesReader *rules, const SkLayered *value, int32_t *tag,
                          bool of_doors) {
    sk_field_tag(rules, value, tag);
    if (*tag != SK_NONE) {
        const SkSwitchedTag entry = {value->at, *tag, of_doors, rules->switched};
        rules->switched = sk_arena_copy(&rules->reader->arena, &entry, 1, sizeof entry);
    }
}

static void read_prop_tag(SkRulesReader *rules, const SkLayered *value, void *field) {
    read_switched(rules, value, field, false);
}

static void read_door_tag(SkRulesReader *rules, const SkLayered *value, void *field) {
    read_switched(rules, value, field, true);
}

static const SkField EFFECT_FIELDS[] = {
    {{"radius", "not_negative", "reaches everything within that many metres that no wall hides"},
     sk_field_metres,
     offsetof(SkEffectDef, radius)},
    {{"affects", "tag_filter", "tags that restrict whom it reaches"},
     sk_field_filter,
     offsetof(SkEffectDef, affects)},
    {{"damage", "not_negative", "health taken"}, sk_field_amount, offsetof(SkEffectDef, damage)},
    {{"melee", "boolean", "whether the damage counts as melee"},
     sk_field_bool,
     offsetof(SkEffectDef, melee)},
    {{"heal", "not_negative", "health given"}, sk_field_amount, offsetof(SkEffectDef, heal)},
    {{"heal_share", "fraction", "a share of max_health given"},
     sk_field_fraction,
     offsetof(SkEffectDef, heal_share)},
    {{"ammo", "count", "ammunition given"}, sk_field_whole, offsetof(SkEffectDef, ammo)},
    {{"supplies", "count", "supplies given"}, sk_field_whole, offsetof(SkEffectDef, supplies)},
    {{"give", "text", "one more use of that ability"},
     read_given_ability,
     offsetof(SkEffectDef, give)},
    {{"boost", "boost_object", "factors that hold for `lasts` seconds"},
     read_boost,
     offsetof(SkEffectDef, boost)},
    {{"lasts", "positive", "seconds that a boost lasts"},
     sk_field_positive_ticks,
     offsetof(SkEffectDef, lasts)},
    {{"push", "not_negative", "metres away from the source"},
     sk_field_metres,
     offsetof(SkEffectDef, push)},
    {{"remove", "boolean", "props vanish without their `expire`"},
     sk_field_bool,
     offsetof(SkEffectDef, remove)},
    {{"show", "text", "props with this tag appear"}, read_prop_tag, offsetof(SkEffectDef, show)},
    {{"hide", "text", "props with this tag vanish"}, read_prop_tag, offsetof(SkEffectDef, hide)},
    {{"open", "text", "doors with this tag open"}, read_door_tag, offsetof(SkEffectDef, open)},
    {{"shut", "text", "doors with this tag shut"}, read_door_tag, offsetof(SkEffectDef, shut)},
    {{"set", "assignments", "variables and their new values"}, read_assignments, 0},
    {{"score", "number", "points for `squad`"}, sk_field_number, offsetof(SkEffectDef, score)},
    {{"win", "boolean", "`squad` wins"}, sk_field_bool, offsetof(SkEffectDef, win)},
    {{"squad", "side", "who scores or wins; by default the user's or toucher's"},
     sk_field_squad,
     offsetof(SkEffectDef, squad)},
    {.read = NULL},
};
const SkKeyList SK_EFFECT_KEYS = SK_KEY_LIST(EFFECT_FIELDS);

void sk_read_effect(SkRulesReader *rules, const SkLayered *object, const SkField *more, void *out) {
    SkEffectDef *effect = out;
    effect->give = effect->show = effect->hide = effect->open = effect->shut = SK_NONE;
    effect->squad = SK_NONE;
    effect->lasts = DEFAULT_BOOST_TICKS;
    sk_read_fields(rules, object, EFFECT_FIELDS, more, out);
    const SkLayered *lasts = sk_member(object, "lasts");
    if (lasts && !effect->boost) {
        sk_json_reject(
            lasts->at, rules->reader->error,
            "says how long a \"boost\" lasts, and there is none; add one, or remove this");
    }
}

void sk_check_unowned_effect(SkRulesReader *rules, const SkLayered *object,
                             const SkEffectDef *effect, const char *what) {
    bool takes_sides = effect->score != 0 || effect->win;
    for (int index = 0; index < effect->affects.count; index++) {
        const int32_t entry = effect->affects.tags[index], tag = entry < 0 ? ~entry : entry;
        takes_sides |= tag == SK_TAG_ALLY || tag == SK_TAG_ENEMY;
    }
    if (takes_sides && !sk_member(object, "squad")) {
        sk_json_reject(object->at, rules->reader->error,
                       "%s belongs to nobody, so \"score\", \"win\", ally and enemy need a "
                       "\"squad\"; add \"red\" or \"blue\"",
                       what);
    }
}

void sk_check_switched_tags(const SkRulesReader *rules) {
    const SkScenario *scenario = rules->scenario;
    for (const SkSwitchedTag *entry = rules->switched; entry; entry = entry->next) {
        const SkPropDef *props = scenario->rules.props;
        const int end = entry->of_doors ? scenario->door_count : scenario->rules.prop_count;
        int prop = entry->of_doors ? 0 : scenario->door_count;
        while (prop < end && !sk_lists_tag(props[prop].tags, props[prop].tag_count, entry->tag)) {
            prop++;
        }
        if (prop >= end) {
            sk_json_reject(entry->at, rules->reader->error,
                           "nothing in \"%s\" has the tag \"%s\"; doors take \"open\" and "
                           "\"shut\", and props \"show\" and \"hide\"",
                           entry->of_doors ? "doors" : "props", scenario->tag_names[entry->tag]);
        }
    }
}
