// Generates large brains: rules drawn from patterns, with repeated queries and tactical senses.
#include "analysis/bench/large_brains.h"

#include "sim/base/error.h"
#include "sim/base/math/pcg.h"
#include "sim/base/memory.h"

#include <stdio.h>
#include <string.h>

enum {
    RULE_COUNT = 30
};

typedef struct {
    const char *condition, *action;
} Rule;

// # stands for a digit from 1 to 9, and $ for a role.
static const Rule PATTERNS[] = {
    {"$ and under_fire and health < 0.0# * 4 * max_health and exists(threat)", "flee(threat)"},
    {"count(enemy and visible(it)) > allies + # and $ and reloading > 0", "flee(nearest_enemy)"},
    {"distance(threat) < # and damage == 0", "flee(threat)"},
    {"$ and ammo > 0 and target.health < # * damage", "attack(target)"},
    {"exists(nearest(enemy and healer and visible(it) and distance(it) < #)) and ammo > 0",
     "attack(nearest(enemy and healer))"},
    {"$ and ammo > 0 and exists(target) and count(ally and distance(it) < #) > 0",
     "attack(target)"},
    {"$ and reloading > 0.# and can_hit(threat, self) and not covered(self, threat)",
     "strafe(either(best_place(self, 2, 0, covered(place, threat)), self), threat)"},
    {"sum(it.damage, enemy and it.age == 0) > #0 + 40 and $ and health < 0.5 * max_health",
     "follow(either(nearest(ally and healer), base), 2)"},
    {"heal_amount > 0 and supplies > 0 and weakest_ally.health < 0.# * weakest_ally.max_health",
     "heal(weakest_ally)"},
    {"exists(nearest(ally and it.ammo < 0.# * it.max_ammo / 2)) and supply_amount > 0 and "
     "supplies > 0",
     "resupply(lowest(it.ammo / it.max_ammo, ally and it.max_ammo > 0))"},
    {"$ and ammo < # / 3 and damage > 0 and exists(nearest(ally and supplier and it.supplies > 0))",
     "follow(nearest(ally and supplier and it.supplies > 0))"},
    {"exists(nearest(mine)) and $ and not carrying", "collect(nearest(mine))"},
    {"$ and time < # and enemies == 0 and distance(nearest(ally and tank)) > # and "
     "exists(nearest(ally and tank))",
     "follow(nearest(ally and tank), 2)"},
    {"$ and ammo > 0 and distance(threat) < range + # and threat.health < health",
     "attack(threat)"},
};
static const char *const ROLES[] = {"damage > 0",         "is(self, tank)", "is(self, soldier)",
                                    "not is(self, tank)", "speed > 4",      "range > 8"};
// These come last, so that every brain fights.
static const Rule LAST_RULES[] = {
    {"ammo > 0 and exists(target)", "attack(target)"},
    {"ammo > 0 and enemies > 0", "attack(nearest_enemy)"},
    {"enemies > 0", "follow(nearest_enemy, 4)"},
};

static const char DEFINITIONS[] =
    "{'define': {'threat': 'nearest(enemy and it.damage > 0)',"
    "'target': 'lowest(it.health / (1 + it.damage), enemy and visible(it) and in_range(it))'},";

// A method's text is a list of parts, of which those with an @ are written for each rule. In them
// @c is its condition, @a its action, @n its number, and @s a score that falls with the number.
typedef struct {
    const char *method, *parts[8];
} Form;

static const Form FORMS[] = {
    {"bt", {"'reactive_selector': [", "{'if': '@c', 'do': '@a'},", "{'use': 'advance'}]}"}},
    {"rules",
     {"'method': 'rules', 'rules': [", "{'if': '@c', 'do': '@a'},", "{'use': 'advance'}]}"}},
    {"decision_tree",
     {"'method': 'decision_tree', 'root': ", "{'test': '@c', 'then': {'do': '@a'}, 'else': ",
      "{'use': 'advance'}", "@ }", "}"}},
    {"fsm",
     {"'method': 'fsm', 'initial': 'rest', 'any': [", "{'if': '@c', 'to': 's@n'},",
      "{'if': 'true', 'to': 'rest'}], 'states': {", "'s@n': {'do': '@a'},",
      "'rest': {'use': 'advance'}}}"}},
    {"utility",
     {"'method': 'utility', 'options': [",
      "{'if': '@c', 'score': '@s + linear(health, 0, max_health)', 'do': '@a'},",
      "{'score': 0.5, 'use': 'advance'}]}"}},
    {"fuzzy",
     {"'method': 'fuzzy', 'defuzzify': 'weighted_average', 'inputs': {"
      "'body': {'value': 'health / max_health', 'sets': {'sound': [0, 1, 1]}},"
      "'odds': {'value': 'allies - enemies', 'sets': {'fair': [-4, 0, 0]}}},"
      "'outputs': {'nerve': {'sets': {'low': [0, 0, 1], 'high': [0, 1, 1]}}},"
      "'rules': [{'if': 'body is sound or odds is fair', 'then': 'nerve is high'},"
      "{'if': 'body is not sound and odds is not fair', 'then': 'nerve is low'}],"
      "'root': {'reactive_selector': [",
      "{'if': '@c and nerve > 0.01 * @s', 'do': '@a'},", "{'use': 'advance'}]}}"}},
    {"goap",
     {"'method': 'goap', 'facts': {", "'f@n': false,", "'rest': false}, 'goals': {",
      "'g@n': {'wants': {'f@n': true}, 'insistence': '@s * (@c)'},",
      "'rest': {'wants': {'rest': true}, 'insistence': 0.5}}, 'actions': {",
      "'a@n': {'do': '@a', 'gives': {'f@n': true}},",
      "'rest': {'use': 'advance', 'gives': {'rest': true}}}}"}},
    {"decider",
     {"'method': 'decider', 'states': ['busy'], 'root': {'first_valid': [",
      "{'if': '@c', 'do': '@a', 'state': 'busy', 'cancelled_by': 'busy'},",
      "{'use': 'advance', 'state': 'busy', 'cancelled_by': 'busy'}]}}"}},
};

static void write_condition(FILE *out, const char *pattern, SkPcg *rng) {
    for (const char *c = pattern; *c; c++) {
        if (*c == '#') {
            fprintf(out, "%u", 1 + sk_pcg_below(rng, 9));
        } else if (*c == '$') {
            fputs(ROLES[sk_pcg_below(rng, SK_COUNT(ROLES))], out);
        } else {
            fputc(*c, out);
        }
    }
}

// Rule `number` of a seed is the same wherever it is written.
static void write_part(FILE *out, const char *part, uint64_t seed, int number) {
    SkPcg rng = sk_pcg_seed(seed, (uint64_t)number);
    const int last = number - (RULE_COUNT - (int)SK_COUNT(LAST_RULES));
    const Rule rule =
        last >= 0 ? LAST_RULES[last] : PATTERNS[sk_pcg_below(&rng, SK_COUNT(PATTERNS))];
    for (const char *c = part; *c; c++) {
        if (*c != '@') {
            fputc(*c == '\'' ? '"' : *c, out);
        } else if (*++c == 'c') {
            write_condition(out, rule.condition, &rng);
        } else if (*c == 'a') {
            fputs(rule.action, out);
        } else if (*c == 'n' || *c == 's') {
            fprintf(out, "%d", *c == 'n' ? number : RULE_COUNT - number);
        }
    }
}

char *large_brain_text(const char *method, uint64_t seed) {
    const Form *form = &FORMS[sk_find_row(method, FORMS, SK_COUNT(FORMS), sizeof *FORMS)];
    char *text = NULL;
    size_t length = 0;
    FILE *out = sk_allocated(open_memstream(&text, &length));
    write_part(out, DEFINITIONS, seed, 0);
    for (const char *const *part = form->parts; *part; part++) {
        for (int number = 0; number < (strchr(*part, '@') ? RULE_COUNT : 1); number++) {
            write_part(out, *part, seed, number);
        }
    }
    fclose(out);
    return text;
}
