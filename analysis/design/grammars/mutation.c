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

// Removes the parameters, named expressions and subtrees that nothing else in the brain mentions.
static void drop_unused(cJSON *brain) {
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

// A rule of one of the donors, or else a new one.
static Rule borrow_rule(Mutator *mutator) {
    Drawer *drawer = &mutator->drawer;
    cJSON *donor = cJSON_GetArrayItem(mutator->donors,
                                      draw_below(drawer, cJSON_GetArraySize(mutator->donors)));
    const Sites leaves = donor ? find_nodes(donor, "do") : (Sites){0};
    const Site leaf = draw_site(drawer, &leaves);
    if (!text_at(leaf.value, "do")) {
        return draw_rule(drawer);
    }
    const Sites guards = guards_of(donor, leaf);
    return (Rule){guards.count ? guards.items[0].value->valuestring : NULL,
                  text_at(leaf.value, "do")};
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
    for (int rules = draw_below(drawer, 5); rules > 0; rules--) {
        mutator->grammar->add(drawer, brain, draw_rule(drawer));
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

static void add_rule(Mutator *mutator, cJSON *brain) {
    Drawer *drawer = &mutator->drawer;
    mutator->grammar->add(drawer, brain,
                          draw_chance(drawer, 0.15) ? borrow_rule(mutator) : draw_rule(drawer));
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

// A guard that asks whether the action can start changes with it.
static void change_action(Mutator *mutator, cJSON *brain) {
    Drawer *drawer = &mutator->drawer;
    SkArena *arena = &drawer->arena;
    const Sites leaves = find_nodes(brain, "do");
    const Site leaf = draw_site(drawer, &leaves);
    const char *old = text_at(leaf.value, "do");
    const char *action =
        old && draw_chance(drawer, 0.8) ? draw_variation(drawer, KIND_ACTION, old) : NULL;
    if (!old) {
        return;
    }
    action = action ? action : draw_phrase(drawer, KIND_ACTION);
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
    const Sites leaves = find_leaves(brain);
    const Site leaf = draw_site(drawer, &leaves);
    const Sites guards = leaf.value ? guards_of(brain, leaf) : (Sites){0};
    cJSON *guard = draw_site(drawer, &guards).value;
    const char *text =
        both(cJSON_GetStringValue(guard), draw_phrase(drawer, KIND_CONDITION), &drawer->arena);
    if (guard) {
        cJSON_SetValuestring(guard, text);
    } else if (cJSON_IsArray(leaf.parent)) {
        set_text(leaf.value, "if", text);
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
    } MUTATIONS[] = {{36, add_rule},  {6, replace_rule},   {17, change_action}, {12, change_clause},
                     {9, add_clause}, {4, change_setting}, {9, reshape},        {7, shrink}};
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
