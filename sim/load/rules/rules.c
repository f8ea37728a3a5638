// Reads a scenario's objective, variables, abilities and triggers, and indexes their names.
#include "sim/load/rules/rules.h"

#include "sim/expr/eval/functions.h"
#include "sim/load/rules/fields.h"
#include "sim/load/scenario/doors.h"
#include "sim/rules/rules.h"

#include <ctype.h>
#include <string.h>

#define DEFAULT_BASE_RADIUS 3.0f

enum {
    DEFAULT_DIGGING_TICKS = 2 * SK_TICKS_PER_SECOND
};

const char *const SK_BUILTIN_TAG_NAMES[SK_BUILTIN_TAG_COUNT] = {
    "red", "blue", "neutral", "prop", "door", "flag", "zone", "goal", "mine", "loud"};

static void gather_tag(SkReader *reader, const char *name, SkNames *tags) {
    if (name) {
        sk_names_add(tags, sk_lower_case(sk_arena_text(&reader->arena, name)), &reader->arena);
    }
}

static void gather_prop_tags(SkReader *reader, const SkLayered *prop, SkNames *tags) {
    const SkLayered *list = sk_member(prop, "tags");
    for (int index = 0; list && index < list->items.count; index++) {
        gather_tag(reader, sk_text_of(sk_item(list, index)), tags);
    }
    gather_tag(reader, sk_text_of(sk_member(prop, "name")), tags);
}

void sk_gather_rule_tags(SkReader *reader, const SkScenarioSpec *spec, SkNames *tags) {
    for (int tag = 0; tag < SK_BUILTIN_TAG_COUNT; tag++) {
        gather_tag(reader, SK_BUILTIN_TAG_NAMES[tag], tags);
    }
    for (int index = 0; index < spec->abilities.members.count; index++) {
        gather_tag(reader, spec->abilities.members.items[index].name, tags);
    }
    const SkDoorDef *doors = sk_copy_doors(&spec->doors, &reader->arena);
    for (int door = 0; door < spec->doors.count; door++) {
        gather_prop_tags(reader, sk_door_as_prop(&spec->doors, door), tags);
        gather_tag(reader, doors[door].name, tags);
    }
    for (int index = 0; index < spec->props.items.count; index++) {
        gather_prop_tags(reader, sk_item(&spec->props, index), tags);
    }
}

static int within_limit(const SkRulesReader *rules, const SkLayered *value, int limit) {
    const int count = value->members.count + value->items.count;
    sk_check_count(rules->reader, value->at, count, limit);
    return count;
}

static void read_load(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_json_float(value->at, 0.001f, 1e6f, field, rules->reader->error);
}

static void read_who(SkRulesReader *rules, const SkLayered *value, void *field) {
    const SkScenario *scenario = rules->scenario;
    sk_field_filter(rules, value, field);
    bool any = rules->reader->error->count > 0; // then agents or tags may be missing
    for (int agent = 0; !any && agent < scenario->agent_count; agent++) {
        const SkSquad squad = scenario->agents[agent].squad;
        any = squad != SK_NEUTRAL &&
              sk_matches_filter(scenario, *(SkFilter *)field, agent, (int32_t)squad);
    }
    if (!any) {
        sk_json_reject(value->at, rules->reader->error,
                       "matches no agent of red or blue; name tags that one agent has all of, or "
                       "leave \"who\" out");
    }
}

static const SkField OBJECTIVE_FIELDS[] = {
    {{"type", "objectives", "how the game is won"}, NULL, 0},
    {{"win_at", "not_negative", "the score that wins at once; 0 for none"},
     sk_field_amount,
     offsetof(SkObjectiveDef, win_at)},
    {{"play_on", "boolean", "judge only at the time limit"},
     sk_field_bool,
     offsetof(SkObjectiveDef, play_on)},
    {{"who", "tag_filter", "tags of the agents that carry, hold, dig or must survive"},
     read_who,
     offsetof(SkObjectiveDef, who)},
    {{"attacker", "side", "the squad that attacks"},
     sk_field_squad,
     offsetof(SkObjectiveDef, attacker)},
    {{"load", "not_negative", "ore that an agent carries at once"},
     read_load,
     offsetof(SkObjectiveDef, load)},
    {{"takes", "not_negative", "seconds to dig a load"},
     sk_field_ticks,
     offsetof(SkObjectiveDef, takes)},
    {{"base_radius", "not_negative", "metres from the base within which ore is delivered"},
     sk_field_metres,
     offsetof(SkObjectiveDef, base_radius)},
    {{"zone_radius", "not_negative",
      "metres: a zone between the bases decides `eliminate` at the time limit; 0 for none"},
     sk_field_metres,
     offsetof(SkObjectiveDef, zone_radius)},
};
const SkKeyList SK_OBJECTIVE_KEYS = SK_KEY_LIST(OBJECTIVE_FIELDS);

static void read_objective(SkRulesReader *rules) {
    const SkLayered *source = &rules->spec->objective, *type = sk_member(source, "type");
    int row = sk_spec_objective(rules->spec);
    const SkObjective *objective = SK_OBJECTIVES[row].rules;
    SkObjectiveDef *def = &rules->scenario->rules.objective;
    *def = (SkObjectiveDef){.row = row,
                            .win_at = objective->win_at,
                            .attacker = objective->attacker,
                            .load = 1,
                            .takes = DEFAULT_DIGGING_TICKS,
                            .base_radius = DEFAULT_BASE_RADIUS};
    if (!source->members.count ||
        (type && !sk_json_choice(type->at, "objective", SK_OBJECTIVES, SK_OBJECTIVE_COUNT,
                                 sizeof *SK_OBJECTIVES, &row, rules->reader->error))) {
        return;
    }
    SkField taken[SK_COUNT(OBJECTIVE_FIELDS) + 1] = {OBJECTIVE_FIELDS[0]};
    for (int key = 0; objective->keys[key]; key++) {
        taken[key + 1] =
            OBJECTIVE_FIELDS[sk_find_row(objective->keys[key], OBJECTIVE_FIELDS,
                                         SK_COUNT(OBJECTIVE_FIELDS), sizeof *OBJECTIVE_FIELDS)];
    }
    sk_read_fields(rules, source, taken, NULL, def);
}

static void check_variable_name(SkReader *reader, const SkJson *at, const char *name) {
    const SkFunction *function = sk_find_function(name);
    if (isdigit((unsigned char)*name) ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
        sk_json_reject(at, reader->error,
                       "expressions can't spell this name; use letters, digits and _, and start "
                       "with a letter");
    } else if (sk_is_condition_name(name) || (function && function != SK_PLACE_QUERIES) ||
               (reader->is_sense && reader->is_sense(name))) {
        sk_json_reject(at, reader->error,
                       "\"%s\" already means something in expressions; choose another name", name);
    }
}

static void read_variables(SkRulesReader *rules) {
    const SkLayered *table = &rules->spec->variables;
    const int count = within_limit(rules, table, SK_MAX_VARIABLES);
    SkVariableDef *variables = SK_NEW(rules->arena, SkVariableDef, count);
    for (int index = 0; index < count; index++) {
        const SkNamed *entry = &table->members.items[index];
        check_variable_name(rules->reader, ((const SkLayered *)entry->value)->at, entry->name);
        variables[index].name = sk_arena_text(rules->arena, entry->name);
        sk_field_number(rules, entry->value, &variables[index].value);
    }
    rules->scenario->rules.variables = variables;
    rules->scenario->rules.variable_count = count;
}

static const SkField ABILITY_FIELDS[] = {
    {{"range", "not_negative", "metres to its target; 0 acts on the user"},
     sk_field_metres,
     offsetof(SkAbilityDef, range)},
    {{"cooldown", "cooldown", "seconds from one use to the next"},
     sk_field_ticks,
     offsetof(SkAbilityDef, cooldown)},
    {{"takes", "not_negative", "seconds that the user must keep at it first"},
     sk_field_ticks,
     offsetof(SkAbilityDef, takes)},
    {{"uses", "count", "how many it starts with; no limit by default"},
     sk_field_count,
     offsetof(SkAbilityDef, uses)},
    {.read = NULL},
};
const SkKeyList SK_ABILITY_KEYS = SK_KEY_LIST(ABILITY_FIELDS);

static void read_abilities(SkRulesReader *rules) {
    const SkLayered *table = &rules->spec->abilities;
    const int count = within_limit(rules, table, SK_MAX_ABILITIES);
    SkAbilityDef *abilities = SK_NEW(rules->arena, SkAbilityDef, count);
    for (int index = 0; index < count; index++) {
        const SkNamed *entry = &table->members.items[index];
        SkAbilityDef *ability = &abilities[index];
        *ability = (SkAbilityDef){.tag = sk_names_find(rules->tags, entry->name),
                                  .cooldown = SK_TICKS_PER_SECOND,
                                  .uses = SK_FOREVER};
        sk_read_effect(rules, entry->value, ABILITY_FIELDS, ability);
        if (!sk_member(entry->value, "melee")) {
            ability->effect.melee = ability->range <= SK_MELEE_RANGE;
        }
    }
    rules->scenario->rules.abilities = abilities;
    rules->scenario->rules.ability_count = count;
}

static const SkField TRIGGER_FIELDS[] = {
    {{"name", "text", NULL}, sk_field_name, offsetof(SkTriggerDef, name)},
    {{"if", "condition", "it fires when this becomes true"},
     sk_field_condition,
     offsetof(SkTriggerDef, condition)},
    {{"every", "positive", "or at each multiple of these seconds at which `if` holds"},
     sk_field_positive_ticks,
     offsetof(SkTriggerDef, every)},
    {{"once", "boolean", "it fires only once in a game"},
     sk_field_bool,
     offsetof(SkTriggerDef, once)},
    {{"at", "point", "the centre for `radius` and `push`"},
     sk_field_point,
     offsetof(SkTriggerDef, at)},
    {.read = NULL},
};
const SkKeyList SK_TRIGGER_KEYS = SK_KEY_LIST(TRIGGER_FIELDS);

static void read_trigger(SkRulesReader *rules, const SkLayered *source, SkTriggerDef *trigger) {
    const SkEffectDef *effect = &trigger->effect;
    sk_read_effect(rules, source, TRIGGER_FIELDS, trigger);
    if ((effect->radius > 0 || effect->push > 0) && !sk_member(source, "at")) {
        sk_json_reject(source->at, rules->reader->error,
                       "\"radius\" and \"push\" need a centre; add \"at\"");
    }
    sk_check_unowned_effect(rules, source, effect, "a trigger");
}

static void read_triggers(SkRulesReader *rules) {
    const SkLayered *list = &rules->spec->triggers;
    const int count = within_limit(rules, list, SK_MAX_TRIGGERS);
    SkTriggerDef *triggers = SK_NEW(rules->arena, SkTriggerDef, count);
    for (int index = 0; index < list->items.count; index++) {
        triggers[index].name = sk_arena_format(rules->arena, "trigger%d", index + 1);
        read_trigger(rules, sk_item(list, index), &triggers[index]);
    }
    rules->scenario->rules.triggers = triggers;
    rules->scenario->rules.trigger_count = list->items.count;
}

static void index_names(SkScenario *scenario, SkArena *arena) {
    SkRulesDef *def = &scenario->rules;
    def->subject_count = sk_variable_subject(def, def->variable_count) - 1;
    const char **subjects = SK_NEW(arena, const char *, def->subject_count), **next = subjects;
    bool *is_prop_tag = SK_NEW(arena, bool, scenario->tag_count);
    int32_t *ability_of = SK_NEW(arena, int32_t, scenario->tag_count);
    for (int tag = 0; tag < scenario->tag_count; tag++) {
        ability_of[tag] = SK_NONE;
    }
    for (const SkPropDef *prop = def->props; prop < def->props + def->prop_count; prop++) {
        *next++ = prop->name;
        for (int index = 0; index < prop->tag_count; index++) {
            is_prop_tag[prop->tags[index]] = true;
        }
    }
    // `count(red)` counts agents only, even if a flag has the tag `red`.
    is_prop_tag[def->builtin_tags[SK_TAG_RED]] = is_prop_tag[def->builtin_tags[SK_TAG_BLUE]] =
        false;
    for (int ability = 0; ability < def->ability_count; ability++) {
        *next++ = scenario->tag_names[def->abilities[ability].tag];
        ability_of[def->abilities[ability].tag] = ability;
    }
    for (int trigger = 0; trigger < def->trigger_count; trigger++) {
        *next++ = def->triggers[trigger].name;
    }
    for (int variable = 0; variable < def->variable_count; variable++) {
        *next++ = def->variables[variable].name;
    }
    def->subjects = subjects;
    def->is_prop_tag = is_prop_tag;
    def->ability_of = ability_of;
}

static bool uses_rules(const SkScenario *scenario) {
    const SkRulesDef *def = &scenario->rules;
    bool used = def->subject_count > 0 || def->objective.row != 0 || def->objective.win_at > 0 ||
                def->objective.play_on;
    for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
        used |= scenario->squads[squad].respawn > 0;
    }
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        used |= sk_has_tag(scenario, agent, def->builtin_tags[SK_TAG_LOUD], SK_NONE);
    }
    return used;
}

void sk_resolve_rules(SkReader *reader, const SkScenarioSpec *spec, const SkNames *tags,
                      SkArena *arena, SkScenario *scenario) {
    SkRulesReader rules = {reader, spec, tags, scenario, NULL, arena, NULL};
    for (int tag = 0; tag < SK_BUILTIN_TAG_COUNT; tag++) {
        scenario->rules.builtin_tags[tag] = sk_names_find(tags, SK_BUILTIN_TAG_NAMES[tag]);
    }
    scenario->rules.top_speed_boost = 1;
    read_variables(&rules);
    rules.vocabulary = sk_condition_vocabulary(scenario, arena);
    read_objective(&rules);
    read_abilities(&rules);
    read_triggers(&rules);
    sk_read_props(&rules);
    sk_check_switched_tags(&rules);
    index_names(scenario, arena);
    scenario->rules.used = uses_rules(scenario);
}
