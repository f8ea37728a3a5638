// The observations and actions of a new network: a fixed list, and some for the scenarios' tags.
#include "analysis/design/neural/first_spaces.h"

#include <string.h>

enum {
    TICKS_PER_STEP = 3,
    MOST_TAGS = SK_MAX_ABILITIES // of abilities, and again of props
};

// Each is from about -1 to 2. None is a direction, since no action needs one.
static cJSON *fixed_observations(double health_unit, SkArena *arena) {
    const char *const texts[] = {
        "health / max_health",
        "linear(ammo, 0, 10)",
        "ammo > 0",
        "supplies > 0",
        "min(reloading, 2)",
        "reloading > 0.35",
        "under_fire",
        "in_cover",
        sk_arena_format(arena, "min(%g * max_health, 3)", 1 / health_unit),
        "min(0.2 * speed, 2)",
        "min(0.1 * range, 2)",
        "damage > 0",
        "heal_amount > 0",

        "min(0.25 * enemies, 2)",
        "linear(distance(nearest_enemy), 20, 0)",
        "clamp(0.33 * (range - distance(nearest_enemy)), -1, 1)",
        "clamp(0.33 * (nearest_enemy.range - distance(nearest_enemy)), -1, 1)",
        sk_arena_format(arena, "min(%g * nearest_enemy.health, 3)", 1 / health_unit),
        sk_arena_format(arena, "min(%g * nearest_enemy.damage, 2)", 5 / health_unit),
        "min(nearest_enemy.reloading, 2)",
        "nearest_enemy.age == 0",
        "covered(nearest_enemy, self)",
        "min(0.33 * count(enemy and it.damage > 0 and distance(it) < it.range + 1), 2)",

        "min(0.25 * allies, 2)",
        "min(0.33 * count(ally and it.damage > 0 and distance(it) < 6), 2)",
        "linear(distance(highest(it.max_health, ally)), 15, 0)",
        ("clamp(0.2 * (distance(highest(it.max_health, ally), objective) - distance(objective)), "
         "-1, 1)"),

        "min(0.05 * distance(objective), 2)",
        "min(0.05 * distance(base), 2)",
        "at_objective",
        "objective.held",
        "is(objective, zone)",
        "is(objective, flag)",
        "is(objective, mine)",
        "carrying > 0",
        "hunting",
        "attacking",
        "defending",
        "(score - enemy_score) / (abs(score) + abs(enemy_score) + 2)",
        "linear(time, 30, 0)",
        "time_left / (time + time_left)",
    };
    return cJSON_CreateStringArray(texts, SK_COUNT(texts));
}

typedef struct {
    const char *name, *condition, *action;
    float logit;
} FirstAction;

#define ENEMY_IS_NEAR "distance(nearest_enemy) < max(range, nearest_enemy.range) + 3"

// Agents that pick evenly mill about and learn nothing. So the conditions mask what makes no sense,
// and at first they prefer to act on someone, or to go to the objective.
static const FirstAction ACTIONS[] = {
    {"take the objective", NULL, "occupy(objective)", 2},
    {"bring it home", "carrying", "deliver", 2},
    {"search the map", "hunting and enemies == 0", "explore", -1},
    {"follow the toughest ally", NULL, "follow(highest(it.max_health, ally), 2)", 0},
    {"stand and watch", NULL, "strafe(self, either(nearest_enemy, enemy_base))", -1},

    {"attack the most dangerous for its health", "ammo > 0",
     "attack(lowest(it.health / (it.damage + 5), "
     "enemy and it.age == 0 and in_range(it) and can_hit(self, it)))",
     3},
    {"attack the nearest enemy", "ammo > 0", "attack(nearest_enemy)", 1},
    {"attack the carrier", "ammo > 0", "attack(nearest(enemy and it.carrying))", 1},

    {"back away", ENEMY_IS_NEAR, "flee(nearest_enemy)", 0},
    {"give ground, facing the enemy", ENEMY_IS_NEAR, "strafe(base, nearest_enemy)", 0},
    {"guard the objective", ENEMY_IS_NEAR, "strafe(objective, nearest_enemy)", 0},
    {"peek from cover", "ammo > 0 and distance(nearest_enemy) < range + 3",
     "strafe(best_place(self, 3, 0, covered(place, nearest_enemy) and "
     "can_hit(place, nearest_enemy)), nearest_enemy)",
     1},
    {"step out of the line of fire", "distance(nearest_enemy) < nearest_enemy.range + 1",
     "strafe(best_place(self, 3, 0, not can_hit(nearest_enemy, place)), nearest_enemy)", 1},

    {"heal the worst wounded", "supplies > 0 and heal_amount > 0",
     "heal(lowest(it.health, ally and it.health < 0.9 * it.max_health))", 3},
    {"resupply an ally", "supplies > 0 and supply_amount > 0",
     "resupply(nearest(ally and it.ammo < 0.6 * it.max_ammo))", 3},
    {"follow an ally with ammunition", "ammo == 0 and damage > 0",
     "follow(nearest(ally and it.supply_amount > 0 and it.supplies > 0))", 2},
};

_Static_assert(SK_COUNT(ACTIONS) + 4 * (size_t)MOST_TAGS <= MOST_FIRST_ACTIONS,
               "an ability has three actions, and a prop has one");

typedef struct {
    cJSON *observations, *actions;
    float *logits;
    SkArena arena;
} Writer;

static void add_action(Writer *writer, FirstAction action) {
    cJSON *node = cJSON_CreateObject();
    cJSON_AddStringToObject(node, "name", action.name ? action.name : action.action);
    if (action.condition) {
        cJSON_AddStringToObject(node, "if", action.condition);
    }
    cJSON_AddStringToObject(node, "do", action.action);
    cJSON_AddItemToArray(writer->actions, node);
    *writer->logits++ = action.logit;
}

static void add_ability(Writer *writer, const char *tag) {
    static const char *const TARGETS[] = {"nearest_enemy", "weakest_ally", "self"};
    const char *is_ready = sk_arena_format(&writer->arena, "ready(%s)", tag);
    cJSON_AddItemToArray(writer->observations, cJSON_CreateString(is_ready));
    for (size_t target = 0; target < SK_COUNT(TARGETS); target++) {
        const char *action = sk_arena_format(&writer->arena, "use(%s, %s)", tag, TARGETS[target]);
        add_action(writer, (FirstAction){NULL, is_ready, action, 1});
    }
}

static void add_prop(Writer *writer, const char *tag) {
    const char *nearness =
        sk_arena_format(&writer->arena, "linear(distance(nearest(%s)), 20, 0)", tag);
    cJSON_AddItemToArray(writer->observations, cJSON_CreateString(nearness));
    add_action(writer, (FirstAction){
                           .action = sk_arena_format(&writer->arena, "collect(nearest(%s))", tag)});
}

// Those of doors and of the objectives' places, for which `occupy(objective)` serves.
static bool is_builtin_tag(const SkScenario *scenario, const char *name) {
    for (int tag = 0; tag < scenario->tag_count; tag++) {
        if (strcmp(scenario->tag_names[tag], name) == 0) {
            return sk_lists_tag(scenario->rules.builtin_tags,
                                SK_COUNT(scenario->rules.builtin_tags), tag);
        }
    }
    return false;
}

static void add_tags(Writer *writer, const Search *search, PhraseKind kind,
                     void (*add)(Writer *writer, const char *tag)) {
    const Vocabulary *vocabulary = search->vocabulary;
    for (size_t index = 0, added = 0; index < vocabulary->count && added < MOST_TAGS; index++) {
        const Phrase *phrase = &vocabulary->phrases[index];
        if (phrase->kind == kind && phrase->weight > 0 &&
            !is_builtin_tag(&search->matches[0]->scenario, phrase->name)) {
            add(writer, phrase->text);
            added++;
        }
    }
}

cJSON *first_spaces(const Search *search, double health_unit, float logits[MOST_FIRST_ACTIONS]) {
    cJSON *spaces = sk_allocated(cJSON_CreateObject());
    cJSON_AddNumberToObject(spaces, "ticks_per_step", TICKS_PER_STEP);
    cJSON_AddNumberToObject(spaces, "enemies", 0);
    cJSON_AddNumberToObject(spaces, "allies", 0);
    cJSON_AddNumberToObject(spaces, "props", 0);
    Writer writer = {.actions = cJSON_CreateArray()};
    writer.observations = fixed_observations(health_unit, &writer.arena);
    writer.logits = logits;
    cJSON_AddItemToObject(spaces, "observations", writer.observations);
    cJSON_AddItemToObject(spaces, "actions", writer.actions);
    for (size_t row = 0; row < SK_COUNT(ACTIONS); row++) {
        add_action(&writer, ACTIONS[row]);
    }
    add_tags(&writer, search, KIND_ABILITY, add_ability);
    add_tags(&writer, search, KIND_PROP, add_prop);
    sk_arena_free(&writer.arena);
    return spaces;
}
