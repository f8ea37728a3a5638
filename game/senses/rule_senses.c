// The table of senses and members about the objective, props, abilities and scenario variables.
#include "game/senses/rule_senses.h"

#include "game/senses/define_sense.h"
#include "game/senses/senses.h"
#include "sim/objectives/common.h"

#include <string.h>

SK_SENSE(read_objective) {
    return sk_as_thing(sk_own_objective(percept).thing);
}

SK_SENSE(read_at_objective) {
    const SkPlace place = sk_own_objective(percept);
    return sk_as_truth(sk_is_at(percept->self, place.thing.at, place.radius));
}

SK_SENSE(read_score) {
    const SkSquad squad = percept->squad;
    return sk_as_number(
        squad == SK_NEUTRAL ? 0.0f : sk_squad_score(percept, data ? sk_rival(squad) : squad));
}

SK_SENSE(read_time_left) {
    return sk_as_number(sk_seconds(sk_scenario(percept)->time_limit - sk_now(percept)));
}

SK_SENSE(read_attacking) {
    return sk_as_truth(sk_scenario(percept)->rules.objective.attacker == (int32_t)percept->squad);
}

SK_SENSE(read_flag) {
    return sk_as_thing(sk_known_flag(percept, data));
}

SK_SENSE(read_ready) {
    return sk_as_truth(
        sk_can_use(percept, sk_scenario(percept)->rules.ability_of[arguments[0].tag]));
}

SK_SENSE(read_uses) {
    const int32_t ability = sk_scenario(percept)->rules.ability_of[arguments[0].tag];
    const int32_t uses = sk_uses_left(percept, ability);
    return sk_as_number(uses == SK_FOREVER ? INFINITY : (float)uses);
}

SK_SENSE(read_boosted) {
    const SkAgentRuleState *kit = sk_own_kit(percept);
    return sk_as_number(kit ? sk_max(sk_seconds(kit->boosted_until - sk_now(percept)), 0) : 0);
}

SK_SENSE(read_hurt) {
    return sk_as_truth(sk_was_hurt(percept, data));
}

SK_SENSE(read_variable) {
    return sk_as_number(sk_scenario_variable(percept, data));
}

// Under `eliminate` with no zone, add_senses() replaces the first row's function by a field of the
// block.
static const SkSense SENSES[] = {
    {"objective", "", SK_THING, read_objective, 0, 0, "objective",
     "where it is most useful to the objective now; under `eliminate`, a zone or the enemy's base"},
    {"at_objective", "", SK_NUMBER, read_at_objective, 0, 0, "at_objective",
     "whether it is near enough to `objective` for its presence to count"},
    {"score", "", SK_NUMBER, read_score, false, 0, "score", "its squad's score"},
    {"enemy_score", "", SK_NUMBER, read_score, true, 0, "enemy_score", "the other squad's score"},
    {"time_left", "", SK_NUMBER, read_time_left, 0, 0, "time_left", "seconds to the time limit"},
    {"carrying", "", SK_NUMBER, NULL, offsetof(SkBlock, carrying), 0, "carrying",
     "its ore, or 1 with a flag"},
    {"attacking", "", SK_NUMBER, read_attacking, 0, 0, "attacking",
     "whether its squad is the objective's attacker"},
    {"defending", "", SK_NUMBER, NULL, offsetof(SkBlock, derived.defending), 0, "defending",
     "whether the other squad is the objective's attacker"},
    {"hunting", "", SK_NUMBER, NULL, offsetof(SkBlock, derived.hunting), 0, "hunting",
     "whether only finding enemies wins: under `eliminate`, and for the attacker in `survive`"},
    {"own_flag", "", SK_THING, read_flag, true, 0, "own_flag", "the nearest of its squad's flags"},
    {"enemy_flag", "", SK_THING, read_flag, false, 0, "enemy_flag",
     "the nearest of the other flags"},
    {"ready", "a", SK_NUMBER, read_ready, 0, 0, "ready(ability)",
     "whether it has a use of the ability left, and that has cooled down"},
    {"uses", "a", SK_NUMBER, read_uses, 0, 0, "uses(ability)", "how many uses it has left"},
    {"boosted", "", SK_NUMBER, read_boosted, 0, 0, "boosted", "seconds that its boost still lasts"},
    {"under_melee", "", SK_NUMBER, read_hurt, true, 0, "under_melee",
     "whether it took melee damage in the last 2 seconds"},
    {"under_ranged", "", SK_NUMBER, read_hurt, false, 0, "under_ranged",
     "whether it took other damage in the last 2 seconds"},
};

typedef enum {
    AMOUNT,
    HELD,
    OPEN,
    EXPIRES_IN,
    RADIUS
} PropMember;

static float read_of_prop(void *host, SkThing thing, uint32_t member) {
    const SkPercept *percept = sk_percept_of(host);
    if (!sk_is_prop(thing)) {
        return member == RADIUS && thing.id >= 0 ? SK_STAT_OF(percept, thing, radius) : NAN;
    }
    const int prop = sk_prop_of(thing);
    const SkProp *state = sk_prop_state(percept, thing);
    const int32_t holders = sk_prop_holders(percept, thing);
    switch ((PropMember)member) {
    case AMOUNT:
        return state->amount;
    case HELD:
        return holders == SK_NONE ? 0.0f : holders == (int32_t)percept->squad ? 1.0f : -1.0f;
    case OPEN:
        return prop < sk_scenario(percept)->door_count ? (float)sk_door_is_open(percept, prop)
                                                       : NAN;
    case EXPIRES_IN:
        return state->due == SK_FOREVER ? INFINITY : sk_seconds(state->due - sk_now(percept));
    default:
        return sk_prop_def(percept, prop)->radius;
    }
}

static const SkMember MEMBERS[] = {
    {"amount", read_of_prop, AMOUNT, "a prop's amount, such as a mine's ore"},
    {"held", read_of_prop, HELD, "1 if its squad carries or holds the prop, -1 if another, else 0"},
    {"open", read_of_prop, OPEN, "whether a door is open"},
    {"expires_in", read_of_prop, EXPIRES_IN, "seconds until a prop expires"},
};

static void make_constant_if(bool is_fixed, SkSense *senses, const char *name, uint32_t value) {
    SkSense *sense = &senses[sk_find_row(name, senses, SK_COUNT(SENSES), sizeof *senses)];
    if (is_fixed) {
        sense->read = sense->result == SK_THING ? sk_read_nothing : sk_read_fixed;
        sense->data = value;
    }
}

// Makes senses constant where the objective allows, since brains ask them on every tick.
static void fold_constant_senses(SkSense *senses, const SkScenario *scenario) {
    const SkObjectiveDef *def = &scenario->rules.objective;
    const SkObjective *objective = SK_OBJECTIVES[def->row].rules;
    const bool all_hunt =
        objective->hunters == SK_ALL_HUNT && scenario->squads[SK_NEUTRAL].count == 0;
    make_constant_if(!objective->offers, senses, "carrying", 0);
    make_constant_if(objective->place_tag != SK_TAG_FLAG, senses, "own_flag", 0);
    make_constant_if(objective->place_tag != SK_TAG_FLAG, senses, "enemy_flag", 0);
    make_constant_if(def->attacker == SK_NONE, senses, "attacking", 0);
    make_constant_if(def->attacker == SK_NONE, senses, "defending", 0);
    make_constant_if(all_hunt || objective->hunters == SK_NONE_HUNT, senses, "hunting", all_hunt);
}

static void add_senses(SkVocabulary *vocabulary, const SkScenario *scenario, SkArena *arena) {
    const SkRulesDef *rules = &scenario->rules;
    const size_t usual = vocabulary->sense_count;
    vocabulary->sense_count += SK_COUNT(SENSES) + (size_t)rules->variable_count;
    SkSense *senses = SK_NEW(arena, SkSense, vocabulary->sense_count);
    vocabulary->senses = memcpy(senses, vocabulary->senses, usual * sizeof *senses);
    SkSense *added = memcpy(senses + usual, SENSES, sizeof SENSES);
    if (SK_OBJECTIVES[rules->objective.row].rules == &SK_ELIMINATE &&
        rules->objective.place_count == 0) {
        added->read = NULL;
        added->data = offsetof(SkBlock, bases[SK_ENEMIES]);
    }
    fold_constant_senses(added, scenario);
    for (uint32_t variable = 0; variable < (uint32_t)rules->variable_count; variable++) {
        const char *name = rules->variables[variable].name;
        added[SK_COUNT(SENSES) + variable] = (SkSense){
            name, "", SK_NUMBER, read_variable, variable, 0, name, "a variable of the scenario"};
    }
}

static void add_members(SkVocabulary *vocabulary, const SkRulesDef *rules, SkArena *arena) {
    const size_t usual = vocabulary->member_count;
    vocabulary->member_count += SK_COUNT(MEMBERS);
    SkMember *members = SK_NEW(arena, SkMember, vocabulary->member_count);
    vocabulary->members = memcpy(members, vocabulary->members, usual * sizeof *members);
    memcpy(members + usual, MEMBERS, sizeof MEMBERS);
    if (rules->prop_count > 0) {
        SkMember *radius = &members[sk_find_row("radius", members, usual, sizeof *members)];
        radius->read = read_of_prop;
        radius->data = RADIUS;
    }
}

void sk_add_rule_senses(SkVocabulary *vocabulary, const SkScenario *scenario, SkArena *arena) {
    add_senses(vocabulary, scenario, arena);
    add_members(vocabulary, &scenario->rules, arena);
    sk_add_props_and_bystanders(vocabulary, scenario);
    vocabulary->ability_of = scenario->rules.ability_of;
}

bool sk_is_sense(const char *name) {
    const SkVocabulary usual = sk_squad_vocabulary(&(SkScenario){0});
    return sk_find_row(name, SENSES, SK_COUNT(SENSES), sizeof *SENSES) >= 0 ||
           sk_find_row(name, usual.senses, usual.sense_count, sizeof *SENSES) >= 0;
}
