// Finds a suite's missions in the table of objectives, and the parts of a brain that run in each.
#include "analysis/design/missions.h"

#include "analysis/design/grammars/brain_json.h"
#include "sim/load/rules/rules.h"
#include "sim/objectives/objective.h"

#include <string.h>
#include <xxhash.h>

// What a squad can sense of its task.
typedef struct {
    int place_tag; // that `objective` may have; SK_NONE for none
    bool attacking, defending, hunting;
    bool place_varies; // as for one who hunts, or carries something home
} Task;

static Task task_of(const SkMatch *match, SkSquad side) {
    const SkObjectiveDef *def = &match->scenario.rules.objective;
    const SkObjective *rules = SK_OBJECTIVES[def->row].rules;
    const bool attacking = def->attacker == (int32_t)side;
    const bool hunting =
        rules->hunters == SK_ALL_HUNT || (rules->hunters == SK_ATTACKER_HUNTS && attacking);
    return (Task){rules->place_tag, attacking, def->attacker == (int32_t)sk_rival(side), hunting,
                  hunting || rules->offers};
}

static bool is_same_task(Task one, Task other) {
    return one.attacking == other.attacking && one.defending == other.defending &&
           one.hunting == other.hunting && one.place_tag == other.place_tag;
}

static void add_trait(Missions *missions, const char *text, MissionSet may_hold,
                      MissionSet must_hold) {
    missions->traits[missions->trait_count++] =
        (Trait){text, {may_hold, every_mission(missions) & ~must_hold}};
}

static void find_traits(Missions *missions, const Task *tasks) {
    MissionSet attacking = 0, defending = 0, hunting = 0, varies = 0;
    MissionSet places[SK_BUILTIN_TAG_COUNT] = {0};
    for (size_t i = 0; i < missions->count; i++) {
        attacking |= (MissionSet)tasks[i].attacking << i;
        defending |= (MissionSet)tasks[i].defending << i;
        hunting |= (MissionSet)tasks[i].hunting << i;
        varies |= (MissionSet)tasks[i].place_varies << i;
        if (tasks[i].place_tag != SK_NONE) {
            places[tasks[i].place_tag] |= 1u << i;
        }
    }
    add_trait(missions, "hunting", hunting, hunting);
    add_trait(missions, "attacking", attacking, attacking);
    add_trait(missions, "defending", defending, defending);
    for (int tag = 0; tag < SK_BUILTIN_TAG_COUNT; tag++) {
        if (places[tag]) {
            add_trait(
                missions,
                sk_arena_format(&missions->arena, "is(objective, %s)", SK_BUILTIN_TAG_NAMES[tag]),
                places[tag], places[tag] & ~varies);
        }
    }
}

// Joins the traits that the mission has, and then the lack of others, while they rule any out.
static const char *condition_of(Missions *missions, size_t mission, bool hunting,
                                const Vocabulary *vocabulary) {
    const char *condition = NULL;
    MissionSet others = every_mission(missions) & ~(1u << mission);
    for (size_t i = 0; i < 2 * missions->trait_count; i++) {
        const Trait *trait = &missions->traits[i % missions->trait_count];
        const bool lacks = i >= missions->trait_count;
        const MissionSet holds = lacks ? trait->truth.may_fail : trait->truth.may_hold;
        const char *clause =
            sk_arena_format(&missions->arena, "%s%s", lacks ? "not " : "", trait->text);
        // A hunter's objective is a place for only a part of the game.
        const bool fits = has_mission(trait->truth.may_hold, mission) != lacks &&
                          (lacks || !hunting || !has_mission(trait->truth.may_fail, mission));
        if (fits && (others & ~holds) && is_phrase(vocabulary, KIND_MISSION, clause)) {
            condition = both(condition, clause, &missions->arena);
            others &= holds;
        }
    }
    return others ? NULL : condition;
}

void missions_find(Missions *missions, const Evaluator *evaluator, SkMatch *const *matches,
                   const Vocabulary *vocabulary) {
    const size_t scenarios = evaluator->scenarios.count, seats = (size_t)evaluator_seats(evaluator);
    Task tasks[MOST_MISSIONS] = {0};
    missions->of_seat = sk_arena_alloc(&missions->arena, scenarios, sizeof *missions->of_seat);
    for (size_t seat = 0; seat < scenarios * seats; seat++) {
        const SkSquad side = seat % seats ? sk_rival(evaluator->side) : evaluator->side;
        size_t mission = 0;
        tasks[missions->count] = task_of(matches[seat / seats], side);
        while (!is_same_task(tasks[mission], tasks[missions->count])) {
            mission++;
        }
        missions->count += mission == missions->count;
        missions->of_seat[seat / seats][side] = 1u << mission;
        missions->items[mission].share += 1 / (double)(scenarios * seats);
    }
    find_traits(missions, tasks);
    SkMatch **own = SK_NEW(&missions->arena, SkMatch *, scenarios);
    for (size_t i = 0; i < missions->count; i++) {
        Mission *mission = &missions->items[i];
        for (size_t scenario = 0; scenario < scenarios; scenario++) {
            const MissionSet *sides = missions->of_seat[scenario];
            if (has_mission(sides[SK_RED] | sides[SK_BLUE], i)) {
                own[mission->scenarios++] = matches[scenario];
            }
        }
        mission->condition = condition_of(missions, i, tasks[i].hunting, vocabulary);
        vocabulary_narrow(&mission->vocabulary, vocabulary, own, mission->scenarios);
    }
}

void missions_free(Missions *missions) {
    for (size_t i = 0; i < missions->count; i++) {
        vocabulary_free(&missions->items[i].vocabulary);
    }
    sk_arena_free(&missions->arena);
}

static Truth truth_of_clause(const Missions *missions, const char *clause, SkArena *arena) {
    if (strncmp(clause, "not ", strlen("not ")) == 0) {
        const char *rest = clause + strlen("not ");
        const char *inside = *rest == '(' ? argument_of(rest, 0, arena) : "";
        const Truth truth = strlen(inside) + 2 == strlen(rest)
                                ? truth_of(missions, inside, arena)
                                : truth_of_clause(missions, rest, arena);
        return (Truth){truth.may_fail, truth.may_hold};
    }
    for (size_t i = 0; i < missions->trait_count; i++) {
        if (strcmp(clause, missions->traits[i].text) == 0) {
            return missions->traits[i].truth;
        }
    }
    return (Truth){every_mission(missions), every_mission(missions)};
}

Truth truth_of(const Missions *missions, const char *condition, SkArena *arena) {
    const Clauses clauses = split_clauses(condition, arena);
    Truth whole = {every_mission(missions), 0};
    for (int i = 0; i < clauses.count; i++) {
        const Truth truth = truth_of_clause(missions, clauses.items[i], arena);
        whole = (Truth){whole.may_hold & truth.may_hold, whole.may_fail | truth.may_fail};
    }
    return whole;
}

typedef struct {
    const Missions *missions;
    LiveParts parts;
    SkArena arena;
} Walk;

static void hash_bytes(Walk *walk, const void *bytes, size_t size, MissionSet live) {
    for (size_t i = 0; i < walk->missions->count; i++) {
        if (has_mission(live, i)) {
            walk->parts.hashes[i] = XXH3_64bits_withSeed(bytes, size, walk->parts.hashes[i]);
        }
    }
}

static void hash_text(Walk *walk, const char *text, MissionSet live) {
    hash_bytes(walk, text, strlen(text), live);
}

// A clause counts only where it may be false.
static Truth hash_guard(Walk *walk, const char *guard, MissionSet live) {
    const Clauses clauses = split_clauses(guard, &walk->arena);
    const Truth truth = truth_of(walk->missions, guard, &walk->arena);
    for (int i = 0; i < clauses.count; i++) {
        hash_text(walk, clauses.items[i],
                  live & truth.may_hold &
                      truth_of_clause(walk->missions, clauses.items[i], &walk->arena).may_fail);
    }
    return truth;
}

static void hash_value(Walk *walk, const cJSON *value, MissionSet live, bool is_choice);

// A state is live where a transition to it is.
static void hash_states(Walk *walk, const cJSON *machine, const cJSON *states, MissionSet live) {
    const Sites transitions = find_nodes((cJSON *)machine, "to");
    const cJSON *initial = cJSON_GetObjectItem(states, text_at(machine, "initial"));
    for (const cJSON *state = states->child; state; state = state->next) {
        MissionSet entered = state == initial ? live : 0;
        for (int i = 0; i < transitions.count; i++) {
            const cJSON *transition = transitions.items[i].value;
            if (cJSON_GetObjectItem(states, text_at(transition, "to")) == state) {
                entered |=
                    live &
                    truth_of(walk->missions, text_at(transition, "if"), &walk->arena).may_hold;
            }
        }
        hash_text(walk, state->string, entered);
        hash_value(walk, state, entered, false);
    }
}

// Where the guard of a choice in a list is false, it is as if the choice weren't there; and a test
// whose answer is known is as if it were that branch.
static void hash_node(Walk *walk, const cJSON *node, MissionSet live, bool is_choice) {
    const cJSON *guard =
        is_choice && cJSON_GetArraySize(node) > 1 ? cJSON_GetObjectItem(node, "if") : NULL;
    const cJSON *test = cJSON_GetObjectItem(node, "test");
    live &= hash_guard(walk, cJSON_GetStringValue(guard), live).may_hold;
    const bool branches = cJSON_IsString(test) && cJSON_HasObjectItem(node, "then");
    const Truth answer = hash_guard(walk, branches ? test->valuestring : NULL, live);
    for (const cJSON *member = node->child; member; member = member->next) {
        if (branches && mentions("then else", member->string)) {
            const bool is_then = mentions("then", member->string);
            hash_text(walk, member->string, live & answer.may_hold & answer.may_fail);
            hash_value(walk, member, live & (is_then ? answer.may_hold : answer.may_fail), false);
        } else if (cJSON_IsObject(member) && strcmp(member->string, "states") == 0) {
            hash_states(walk, node, member, live);
        } else if (!cJSON_IsString(member) || (member != guard && !(branches && member == test))) {
            hash_text(walk, member->string, live);
            hash_value(walk, member, live, false);
        }
    }
}

static void hash_value(Walk *walk, const cJSON *value, MissionSet live, bool is_choice) {
    if (cJSON_IsObject(value)) {
        hash_node(walk, value, live, is_choice);
    } else if (cJSON_IsArray(value)) {
        const bool of_choices =
            value->string && mentions("reactive_selector rules options any next", value->string);
        for (const cJSON *item = value->child; item; item = item->next) {
            hash_value(walk, item, live, of_choices);
        }
        hash_text(walk, "]", live);
    } else if (cJSON_IsString(value)) {
        hash_text(walk, value->valuestring, live);
    } else {
        const double number = cJSON_IsNumber(value) ? value->valuedouble : cJSON_IsTrue(value);
        hash_bytes(walk, &number, sizeof number, live);
    }
}

LiveParts live_parts_of(const Missions *missions, const cJSON *brain) {
    Walk walk = {.missions = missions};
    hash_value(&walk, brain, every_mission(missions), false);
    sk_arena_free(&walk.arena);
    return walk.parts;
}

MissionSet live_parts_differ(const LiveParts *one, const LiveParts *other) {
    MissionSet differ = 0;
    for (size_t i = 0; i < MOST_MISSIONS; i++) {
        differ |= (MissionSet)(one->hashes[i] != other->hashes[i]) << i;
    }
    return differ;
}
