// The expressions in triggers, props and effects: their vocabulary, and their evaluation.
#include "sim/expr/expr.h"
#include "sim/rules/rules.h"

#include <string.h>

#define SENSE(name)                                                                                \
    static SkValue name(void *host, __attribute__((unused)) const SkValue *arguments,              \
                        __attribute__((unused)) uint32_t data)

SENSE(read_time) {
    return (SkValue){.number = sk_seconds(((const SkWorld *)host)->progress->tick)};
}

SENSE(read_score) {
    return (SkValue){.number = sk_score(host, (SkSquad)data)};
}

SENSE(read_variable) {
    return (SkValue){.number = ((const SkWorld *)host)->rules->totals->variables[data]};
}

static bool is_tagged(const SkWorld *world, int32_t id, SkValue tag) {
    return sk_has_tag(world->model->scenario, id, tag.tag, SK_NONE);
}

// With `data`, only those near a place count.
SENSE(read_total) {
    const SkWorld *world = host;
    const SkVec2 centre = data ? arguments[1].thing.at : (SkVec2){0, 0};
    const float reach2 = data ? arguments[2].number * fabsf(arguments[2].number) : INFINITY;
    int total = 0;
    for (int index = 0; index < world->progress->living_count; index++) {
        const int32_t agent = world->living[index];
        total += is_tagged(world, agent, arguments[0]) &&
                 sk_distance2(sk_position(sk_body(world, agent)), centre) <= reach2;
    }
    for (int prop = 0; prop < world->rules->def->prop_count; prop++) {
        const SkThing thing = sk_prop_thing(world, prop);
        total += world->rules->props[prop].present && is_tagged(world, thing.id, arguments[0]) &&
                 sk_distance2(thing.at, centre) <= reach2;
    }
    return (SkValue){.number = (float)total};
}

SENSE(read_health) {
    const SkWorld *world = host;
    float health = 0;
    for (int agent = 0; agent < world->model->scenario->agent_count; agent++) {
        health += is_tagged(world, agent, arguments[0]) ? SK_NOW(sk_body(world, agent), health) : 0;
    }
    return (SkValue){.number = health};
}

SENSE(read_opened) {
    const SkWorld *world = host;
    int total = 0;
    for (uint64_t open = world->progress->doors; open; open &= open - 1) {
        total += is_tagged(world, sk_prop_thing(world, __builtin_ctzll(open)).id, arguments[0]);
    }
    return (SkValue){.number = (float)total};
}

static const SkSense SENSES[] = {
    {"time", "", SK_NUMBER, read_time, 0, 0, "time", "seconds since the game began"},
    {"red_score", "", SK_NUMBER, read_score, SK_RED, 0, "red_score", "red's score"},
    {"blue_score", "", SK_NUMBER, read_score, SK_BLUE, 0, "blue_score", "blue's score"},
    {"total", "g", SK_NUMBER, read_total, false, 0, "total(tag)",
     "how many living agents and present props have the tag"},
    {"within", "gtn", SK_NUMBER, read_total, true, 0, "within(tag, place, metres)",
     "how many of them are that near to the place"},
    {"health_of", "g", SK_NUMBER, read_health, 0, 0, "health_of(tag)",
     "the sum of those agents' health"},
    {"opened", "g", SK_NUMBER, read_opened, 0, 0, "opened(tag)",
     "how many of those doors are open"},
};

bool sk_is_condition_name(const char *name) {
    return sk_find_row(name, SENSES, SK_COUNT(SENSES), sizeof *SENSES) >= 0;
}

const SkVocabulary *sk_condition_vocabulary(const SkScenario *scenario, SkArena *arena) {
    const size_t count = SK_COUNT(SENSES) + (size_t)scenario->rules.variable_count;
    SkSense *senses = memcpy(SK_NEW(arena, SkSense, count), SENSES, sizeof SENSES);
    for (uint32_t variable = 0; variable < (uint32_t)scenario->rules.variable_count; variable++) {
        const char *name = scenario->rules.variables[variable].name;
        senses[SK_COUNT(SENSES) + variable] =
            (SkSense){name, "", SK_NUMBER, read_variable, variable, 0, name, "a variable"};
    }
    const SkVocabulary vocabulary = {.senses = senses,
                                     .sense_count = count,
                                     .tags = scenario->tag_names,
                                     .tag_count = (size_t)scenario->tag_count};
    return sk_arena_copy(arena, &vocabulary, 1, sizeof vocabulary);
}

// A value that is not a finite number counts as 0.
float sk_evaluate(SkWorld *world, const SkExpr *expression) {
    static const float ORIGIN = 0; // where `distance` is measured from
    const float value = sk_expr_number(expression, &(SkSubject){world, &ORIGIN, world->rules->rng});
    return isfinite(value) ? value : 0;
}

bool sk_condition_holds(SkWorld *world, const SkExpr *condition) {
    return !condition || sk_evaluate(world, condition) != 0;
}
