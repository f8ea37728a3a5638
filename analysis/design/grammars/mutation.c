// Mutations of conditions, actions and numbers, and the simplifications of a brain.
#include "analysis/design/grammars/mutation.h"

#include "analysis/design/grammars/naming.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char CONDITIONS[] = "if|test";
// The keys of a brain's root that aren't its top node's.
static const char *const ROOT_KEYS[] = {"params",   "define",   "variables", "squad_variables",
                                        "messages", "subtrees", "think"};

void drop_unused(cJSON *brain) {
    static const char *const TABLES[] = {"params", "define", "subtrees"};
    for (size_t i = 0; i < SK_COUNT(TABLES); i++) {
        cJSON *table = cJSON_GetObjectItem(brain, TABLES[i]);
        for (int left = cJSON_GetArraySize(table); left > 0; left--) {
            cJSON *entry = cJSON_DetachItemViaPointer(table, table->child);
            char *rest = sk_allocated(cJSON_PrintUnformatted(brain));
            if (mentions(rest, entry->string)) {
                cJSON_AddItemToArray(table, entry);
            } else {
                cJSON_Delete(entry);
            }
            free(rest);
        }
        if (table && !table->child) {
            cJSON_DeleteItemFromObject(brain, TABLES[i]);
        }
    }
}

static cJSON *tidied(Mutator *mutator, cJSON *brain) {
    if (mutator->grammar->tidy) {
        mutator->grammar->tidy(brain, &mutator->drawer.arena);
    }
    drop_unused(brain);
    return brain;
}

static Rule draw_rule(Drawer *drawer) {
    const char *text = draw_phrase(drawer, KIND_RULE), *arrow = strstr(text, "-> ");
    const int length = (int)(arrow - text) - (arrow > text && arrow[-1] == ' ');
    return (Rule){sk_arena_format(&drawer->arena, "%.*s", length, text), arrow + strlen("-> ")};
}

// The conditions that lead to a leaf: its own, its test's, and those of transitions to it.
static Sites guards_of(cJSON *brain, Site leaf) {
    Sites guards = find_values(brain, CONDITIONS);
    const int count = guards.count;
    guards.count = 0;
    for (int i = 0; i < count; i++) {
        const cJSON *owner = guards.items[i].parent;
        const char *to = text_at(owner, "to");
        if (cJSON_IsString(guards.items[i].value) &&
            (owner == leaf.value || cJSON_GetObjectItem(owner, "then") == leaf.value ||
             (to && cJSON_GetObjectItem(leaf.parent, to) == leaf.value))) {
            guards.items[guards.count++] = guards.items[i];
        }
    }
    return guards;
}

// The usual order of priority among rules.
typedef enum {
    RANK_OF_REACTION, // to a danger
    RANK_OF_AID,
    RANK_OF_SHOT, // at what is in range
    RANK_OF_CHARGE,
    RANK_OF_MOVE
} Rank;

static Rank rank_of(Drawer *drawer, Rule rule) {
    if (mentions(rule.action, "attack")) {
        return mentions(rule.action, "in_range") ? RANK_OF_SHOT : RANK_OF_CHARGE;
    }
    const Clauses clauses = split_clauses(rule.condition, &drawer->arena);
    for (int i = 0; i < clauses.count; i++) {
        if (is_phrase(drawer->vocabulary, KIND_DANGER, clauses.items[i])) {
            return RANK_OF_REACTION;
        }
    }
    return is_phrase(drawer->vocabulary, KIND_AID, rule.action) ? RANK_OF_AID : RANK_OF_MOVE;
}

static Rule rule_of(cJSON *brain, Site leaf) {
    const Sites guards = guards_of(brain, leaf);
    return (Rule){guards.count ? guards.items[0].value->valuestring : NULL,
                  text_at(leaf.value, "do")};
}

// The leaves with an action that can run in the mission aimed at, or without one in every mission.
static Sites find_live_leaves(Mutator *mutator, cJSON *brain) {
    const Missions *missions = mutator->missions;
    Sites leaves = find_nodes(brain, "do");
    const int count = leaves.count;
    leaves.count = 0;
    for (int i = 0; i < count; i++) {
        const Rule rule = rule_of(brain, leaves.items[i]);
        const MissionSet wanted = !missions      ? 0
                                  : mutator->aim ? 1u << (mutator->aim - missions->items)
                                                 : every_mission(missions);
        if (rule.action &&
            (!wanted ||
             !(wanted & ~truth_of(missions, rule.condition, &mutator->drawer.arena).may_hold))) {
            leaves.items[leaves.count++] = leaves.items[i];
        }
    }
    return leaves;
}

// Most rules go among those of their rank, since elsewhere they hide others or are hidden.
static void place_rule(Mutator *mutator, cJSON *brain, Rule rule) {
    Drawer *drawer = &mutator->drawer;
    const Sites leaves = draw_chance(drawer, 0.8) ? find_live_leaves(mutator, brain) : (Sites){0};
    const Rank rank = rank_of(drawer, rule);
    int first = 0, last = 0;
    for (; last + 1 < leaves.count; last++) {
        const Rank other = rank_of(drawer, rule_of(brain, leaves.items[last]));
        if (other > rank) {
            break;
        }
        first += first == last && other < rank;
    }
    int place = draw_below(drawer, last - first + 1);
    if (rank >= RANK_OF_SHOT) {
        place = draw_below(drawer, place + 1);
    }
    mutator->grammar->add(drawer, brain, rule, leaves.items[first + place].value);
}

static const char *without_missions(const char *condition, SkArena *arena) {
    Clauses clauses = split_clauses(condition, arena);
    for (int i = 0; i < clauses.count; i++) {
        const char *clause = clauses.items[i];
        if (mentions(clause, "hunting") || mentions(clause, "attacking") ||
            mentions(clause, "defending") || mentions(clause, "is(objective,")) {
            clauses.items[i] = NULL;
        }
    }
    return join_clauses(&clauses, arena);
}

// A rule of the donor's, for any mission; or else a new one.
static Rule borrow_rule(Drawer *drawer, cJSON *donor) {
    const Sites leaves = donor ? find_nodes(donor, "do") : (Sites){0};
    const Site leaf = draw_site(drawer, &leaves);
    if (!text_at(leaf.value, "do")) {
        return draw_rule(drawer);
    }
    const Rule rule = rule_of(donor, leaf);
    return (Rule){without_missions(rule.condition, &drawer->arena),
                  sk_arena_text(&drawer->arena, rule.action)};
}

static cJSON *brain_around(const Mutator *mutator, cJSON *node) {
    cJSON *brain = object_with("method", cJSON_CreateString(mutator->method));
    for (size_t i = 0; i < SK_COUNT(ROOT_KEYS); i++) {
        cJSON *value = cJSON_DetachItemFromObject(node, ROOT_KEYS[i]);
        if (value) {
            set_item(brain, ROOT_KEYS[i], value);
        }
    }
    mutator->grammar->start(brain, node);
    return brain;
}

cJSON *grow_brain(Mutator *mutator) {
    Drawer *drawer = &mutator->drawer;
    const PhraseKind last = vocabulary_has(drawer->vocabulary, KIND_MOVE) ? KIND_MOVE : KIND_ACTION;
    cJSON *brain = brain_around(mutator, rule_node((Rule){NULL, draw_phrase(drawer, last)}));
    for (int rules = draw_below(drawer, 6); rules > 0; rules--) {
        place_rule(mutator, brain, draw_rule(drawer));
        tidied(mutator, brain);
    }
    return tidied(mutator, brain);
}

cJSON *adopt_brain(Mutator *mutator, const cJSON *brain) {
    cJSON *copy = sk_allocated(cJSON_Duplicate(brain, true));
    set_text(copy, "note", NULL);
    set_text(copy, "$schema", NULL);
    spell_out_targets(copy, &mutator->drawer.arena);
    drop_unused(copy);
    const char *method = text_at(copy, "method");
    return method && strcasecmp(method, mutator->method) == 0 ? copy : brain_around(mutator, copy);
}

// What serves one mission often serves another, so the brain itself is a donor too.
static void add_rule(Mutator *mutator, cJSON *brain) {
    Drawer *drawer = &mutator->drawer;
    cJSON *donor = cJSON_GetArrayItem(mutator->donors,
                                      draw_below(drawer, cJSON_GetArraySize(mutator->donors)));
    Rule rule = borrow_rule(drawer, draw_chance(drawer, 0.1)                   ? donor
                                    : mutator->aim && draw_chance(drawer, 0.1) ? brain
                                                                               : NULL);
    rule.condition =
        both(mutator->aim ? mutator->aim->condition : NULL, rule.condition, &drawer->arena);
    place_rule(mutator, brain, rule);
}

// Whether the condition keeps a leaf to the mission aimed at, if there is one.
static bool is_within_aim(Mutator *mutator, const char *condition) {
    const Missions *missions = mutator->missions;
    return !mutator->aim || truth_of(missions, condition, &mutator->drawer.arena).may_hold ==
                                1u << (mutator->aim - missions->items);
}

static void reshape(Mutator *mutator, cJSON *brain) {
    mutator->grammar->reshape(&mutator->drawer, brain);
}

// The condition with the clauses of `fresh` in place of those of `old`; NULL if it has none of
// them.
static const char *swap_clauses(const char *condition, const char *old, const char *fresh,
                                SkArena *arena) {
    Clauses clauses = split_clauses(condition, arena);
    const Clauses gone = split_clauses(old, arena);
    bool found = false;
    for (int i = 0; i < clauses.count; i++) {
        if (sk_find_row(clauses.items[i], gone.items, (size_t)gone.count, sizeof(char *)) >= 0) {
            clauses.items[i] = NULL;
            found = true;
        }
    }
    return found ? both(join_clauses(&clauses, arena), fresh, arena) : NULL;
}

// A guard that asks whether the action can start changes with it. A leaf that other missions share
// stays as it is, below a changed copy.
static void change_action(Mutator *mutator, cJSON *brain) {
    Drawer *drawer = &mutator->drawer;
    SkArena *arena = &drawer->arena;
    const Sites leaves = mutator->aim ? find_live_leaves(mutator, brain) : find_nodes(brain, "do");
    const Site leaf = draw_site(drawer, &leaves);
    const char *old = text_at(leaf.value, "do");
    const char *action =
        old && draw_chance(drawer, 0.8) ? draw_variation(drawer, KIND_ACTION, old) : NULL;
    if (!old) {
        return;
    }
    action = action ? action : draw_phrase(drawer, KIND_ACTION);
    const char *condition = rule_of(brain, leaf).condition;
    if (!is_within_aim(mutator, condition)) {
        const char *rest = swap_clauses(condition, precondition_of(old, arena), NULL, arena);
        condition = without_missions(rest ? rest : condition, arena);
        mutator->grammar->add(drawer, brain,
                              (Rule){both(mutator->aim->condition, condition, arena), action},
                              leaf.value);
        return;
    }
    const Sites guards = guards_of(brain, leaf);
    for (int i = 0; i < guards.count; i++) {
        const char *guard =
            swap_clauses(guards.items[i].value->valuestring, precondition_of(old, arena),
                         precondition_of(action, arena), arena);
        if (guard && *guard) {
            cJSON_SetValuestring(guards.items[i].value, guard);
        }
    }
    set_text(leaf.value, "do", action);
    set_text(leaf.value, "name", NULL);
    set_text(leaf.value, "note", NULL);
}

static void change_clause(Mutator *mutator, cJSON *brain) {
    Drawer *drawer = &mutator->drawer;
    const Sites conditions = find_values(brain, CONDITIONS);
    cJSON *condition = draw_site(drawer, &conditions).value;
    Clauses clauses = split_clauses(cJSON_GetStringValue(condition), &drawer->arena);
    const char **clause = &clauses.items[draw_below(drawer, clauses.count)];
    if (*clause && !mentions(*clause, "exists")) {
        const char *varied = draw_variation(drawer, KIND_CONDITION, *clause);
        *clause = varied ? varied : draw_phrase(drawer, KIND_CONDITION);
        cJSON_SetValuestring(condition, join_clauses(&clauses, &drawer->arena));
    }
}

static void add_clause(Mutator *mutator, cJSON *brain) {
    Drawer *drawer = &mutator->drawer;
    const Sites leaves = mutator->aim ? find_live_leaves(mutator, brain) : find_leaves(brain);
    const Site leaf = draw_site(drawer, &leaves);
    const Sites guards = leaf.value ? guards_of(brain, leaf) : (Sites){0};
    cJSON *guard = draw_site(drawer, &guards).value;
    SkArena *arena = &drawer->arena;
    const char *old = cJSON_GetStringValue(guard), *clause = draw_phrase(drawer, KIND_CONDITION);
    // A leaf that other missions share is left out of this one, always or under the new clause.
    if (!is_within_aim(mutator, old)) {
        clause = sk_arena_format(
            arena, "not (%s)",
            both(mutator->aim->condition, draw_chance(drawer, 0.5) ? clause : NULL, arena));
    }
    const char *text = both(old, clause, arena);
    if (guard) {
        cJSON_SetValuestring(guard, text);
    } else if (cJSON_IsArray(leaf.parent)) {
        set_text(leaf.value, "if", text);
    }
}

// Lets every mission have a rule that only some had.
static void share_rule(Mutator *mutator, cJSON *brain) {
    const Sites conditions = find_values(brain, CONDITIONS);
    const Site site = draw_site(&mutator->drawer, &conditions);
    if (cJSON_IsString(site.value)) {
        SkArena *arena = &mutator->drawer.arena;
        set_text(site.parent, sk_arena_text(arena, site.value->string),
                 without_missions(site.value->valuestring, arena));
    }
}

// Varies a number, a parameter, a score or a curve.
static void change_setting(Mutator *mutator, cJSON *brain) {
    Drawer *drawer = &mutator->drawer;
    const Sites settings = find_values(
        brain, "seconds|hold|inertia|cooldown|weight|score|value|considerations|for_each");
    const Site site = draw_site(drawer, &settings);
    cJSON *value = site.value;
    PhraseKind kind = cJSON_HasObjectItem(site.parent, "for_each") ? KIND_ENEMY_FILTER : KIND_CURVE;
    if (cJSON_IsArray(value)) {
        value = cJSON_GetArrayItem(value, draw_below(drawer, cJSON_GetArraySize(value)));
        kind = cJSON_IsString(value) && mentions(value->valuestring, "it") ? KIND_TARGET_CURVE
                                                                           : KIND_CURVE;
    }
    const cJSON *range = cJSON_GetObjectItem(site.parent, "range");
    if (cJSON_IsNumber(value) && cJSON_GetArraySize(range) == 2) {
        const double low = range->child->valuedouble, high = range->child->next->valuedouble;
        cJSON_SetNumberHelper(value, draw_number(drawer, low, high));
    } else if (cJSON_IsNumber(value)) {
        cJSON_SetNumberHelper(value, draw_near(drawer, value->valuedouble));
    } else if (cJSON_IsString(value)) {
        const char *varied = draw_variation(drawer, kind, value->valuestring);
        if (varied) {
            cJSON_SetValuestring(value, varied);
        }
    }
}

// These take `way` past the ways that they have, and carry out the one at which it reaches 0.
static bool remove_leaf(cJSON *brain, int *way) {
    const Sites leaves = find_leaves(brain);
    if (*way < leaves.count) {
        remove_node(brain, leaves.items[*way].value);
        return true;
    }
    *way -= leaves.count;
    return false;
}

static bool remove_clause(cJSON *brain, int *way, SkArena *arena) {
    const Sites conditions = find_values(brain, CONDITIONS);
    for (const Site *site = conditions.items; site < conditions.items + conditions.count; site++) {
        Clauses clauses = split_clauses(cJSON_GetStringValue(site->value), arena);
        if (*way < clauses.count) {
            clauses.items[*way] = NULL;
            set_text(site->parent, sk_arena_text(arena, site->value->string),
                     join_clauses(&clauses, arena));
            return true;
        }
        *way -= clauses.count;
    }
    return false;
}

static bool remove_extra(cJSON *brain, int *way) {
    const Sites extras =
        find_values(brain, "hold|inertia|cooldown|timeout|considerations|next|any");
    for (const Site *site = extras.items; site < extras.items + extras.count; site++) {
        const int count = cJSON_IsArray(site->value) ? cJSON_GetArraySize(site->value) : 1;
        if (*way >= count) {
            *way -= count;
            continue;
        }
        if (cJSON_IsArray(site->value)) {
            cJSON_DeleteItemFromArray(site->value, *way);
        } else if (cJSON_IsObject(site->value) && site->parent != brain) {
            replace_site((Site){site->parent, parent_of(brain, site->parent)},
                         cJSON_Duplicate(site->value, true));
        } else {
            cJSON_Delete(cJSON_DetachItemViaPointer(site->parent, site->value));
        }
        return true;
    }
    return false;
}

static bool simplify(cJSON *brain, int *way, SkArena *arena) {
    return remove_leaf(brain, way) || remove_clause(brain, way, arena) || remove_extra(brain, way);
}

int count_simplifications(const cJSON *brain) {
    SkArena arena = {0};
    int way = INT32_MAX; // past all of them, so the brain stays as it is
    simplify((cJSON *)brain, &way, &arena);
    sk_arena_free(&arena);
    return INT32_MAX - way;
}

cJSON *simplify_brain(Mutator *mutator, const cJSON *brain, int way) {
    cJSON *copy = sk_allocated(cJSON_Duplicate(brain, true));
    simplify(copy, &way, &mutator->drawer.arena);
    return tidied(mutator, copy);
}

static void shrink(Mutator *mutator, cJSON *brain) {
    int way = draw_below(&mutator->drawer, count_simplifications(brain));
    simplify(brain, &way, &mutator->drawer.arena);
}

static void replace_rule(Mutator *mutator, cJSON *brain) {
    add_rule(mutator, brain);
    int way = draw_below(&mutator->drawer, find_leaves(brain).count);
    remove_leaf(brain, &way);
}

cJSON *mutate_brain(Mutator *mutator, const cJSON *brain) {
    static const struct {
        int percent;
        void (*apply)(Mutator *mutator, cJSON *brain);
    } MUTATIONS[] = {{36, add_rule},      {5, replace_rule}, {17, change_action},
                     {12, change_clause}, {7, add_clause},   {3, change_setting},
                     {9, reshape},        {7, shrink},       {4, share_rule}};
    cJSON *child = sk_allocated(cJSON_Duplicate(brain, true));
    if (find_leaves(child).count == 0) { // a user's brain that never acts
        add_rule(mutator, child);
    }
    // Some steps pay only in pairs.
    for (int edits = 1 + draw_chance(&mutator->drawer, 0.15);
         edits > 0 && find_leaves(child).count > 0; edits--) {
        size_t row = 0;
        for (int left = draw_below(&mutator->drawer, 100); left >= MUTATIONS[row].percent; row++) {
            left -= MUTATIONS[row].percent;
        }
        MUTATIONS[row].apply(mutator, child);
        tidied(mutator, child);
    }
    return child;
}
