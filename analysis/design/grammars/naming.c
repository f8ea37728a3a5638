// Names a brain's leaves after their phrases, and the targets that it would otherwise spell twice.
#include "analysis/design/grammars/naming.h"

#include "sim/base/name_table.h"

#include <stdlib.h>
#include <string.h>

// Ends the names of targets, which start with their actions: `heal_target`, `second_heal_target`.
static const char TARGET[] = "_target";

// Puts `fresh` for each argument that is exactly `old`, in conditions and actions.
static void replace_argument(cJSON *brain, const char *old, const char *fresh, SkArena *arena) {
    const Sites texts = find_values(brain, "if|test|do");
    for (const Site *site = texts.items; site < texts.items + texts.count; site++) {
        const char *rest = cJSON_GetStringValue(site->value), *done = "";
        const bool is_aimed_at = rest && strcmp(target_of_action(rest, arena), old) == 0;
        for (const char *at; rest && (at = strstr(rest, old)); rest = at + strlen(old)) {
            const bool whole = at > rest && (at[-1] == '(' || (is_aimed_at && at[-1] == ' ')) &&
                               strspn(at + strlen(old), ",)") > 0;
            done = sk_arena_format(arena, "%s%.*s%s", done, (int)(at - rest), rest,
                                   whole ? fresh : old);
        }
        if (*done) {
            cJSON_SetValuestring(site->value, sk_arena_format(arena, "%s%s", done, rest));
        }
    }
}

static bool is_asked_for(cJSON *brain, const char *target) {
    const Sites conditions = find_values(brain, "if|test");
    for (int i = 0; i < conditions.count; i++) {
        const char *condition = cJSON_GetStringValue(conditions.items[i].value);
        if (condition && strstr(condition, target)) {
            return true;
        }
    }
    return false;
}

// Keeps the table before the nodes that use it.
static void define(cJSON *brain, const char *name, const char *expression) {
    if (!cJSON_HasObjectItem(brain, "define")) {
        cJSON *member = brain->child;
        for (const cJSON *table = cJSON_AddObjectToObject(brain, "define"); member != table;) {
            cJSON *next = member->next;
            if (strcmp(member->string, "method") != 0) {
                cJSON_AddItemToArray(brain, cJSON_DetachItemViaPointer(brain, member));
            }
            member = next;
        }
    }
    set_text(cJSON_GetObjectItem(brain, "define"), name, expression);
}

static void name_targets(cJSON *brain, SkArena *arena) {
    static const char *const RANKS[] = {"", "second_", "third_", "fourth_", "fifth_", "sixth_"};
    const Sites actions = find_values(brain, "do");
    for (const Site *site = actions.items; site < actions.items + actions.count; site++) {
        const char *action = cJSON_IsString(site->value) ? site->value->valuestring : "";
        const char *target = target_of_action(action, arena);
        if (!mentions(target, "it") || !strchr(target, '(') || !is_asked_for(brain, target) ||
            cJSON_HasObjectItem(site->parent, "for_each")) {
            continue;
        }
        char *all = sk_allocated(cJSON_PrintUnformatted(brain));
        for (size_t rank = 0; rank < SK_COUNT(RANKS); rank++) {
            const char *name = sk_arena_format(arena, "%s%.*s%s", RANKS[rank],
                                               (int)strcspn(action, "( "), action, TARGET);
            if (!mentions(all, name)) {
                replace_argument(brain, target, name, arena);
                define(brain, name, target);
                break;
            }
        }
        free(all);
    }
}

void spell_out_targets(cJSON *brain, SkArena *arena) {
    const cJSON *table = cJSON_GetObjectItem(brain, "define");
    for (const cJSON *entry = table ? table->child : NULL; entry; entry = entry->next) {
        const char *suffix = strrchr(entry->string, '_');
        if (suffix && strcmp(suffix, TARGET) == 0 && cJSON_IsString(entry)) {
            replace_argument(brain, entry->string, entry->valuestring, arena);
        }
    }
}

static const char *name_of_action(const Vocabulary *vocabulary, const char *action,
                                  SkArena *arena) {
    const char *name = strcmp(action, "attack(it)") == 0
                           ? "attack the best target"
                           : phrase_name(vocabulary, KIND_ACTION, action, arena);
    return name ? name : sk_arena_format(arena, "%.*s", (int)strcspn(action, "("), action);
}

static void order_keys(cJSON *node) {
    static const char FIRST[] = "name|if|for_each|score|considerations|weight";
    for (int pass = 0; pass < 2; pass++) {
        cJSON *member = node->child;
        for (int left = cJSON_GetArraySize(node); left > 0; left--) {
            cJSON *next = member->next;
            if (!mentions(pass ? FIRST : "name", member->string)) {
                cJSON_AddItemToArray(node, cJSON_DetachItemViaPointer(node, member));
            }
            member = next;
        }
    }
}

cJSON *name_brain(const Grammar *grammar, const Vocabulary *vocabulary, const cJSON *brain) {
    SkArena scratch = {0}, *arena = &scratch;
    cJSON *copy = sk_allocated(cJSON_Duplicate(brain, true));
    const Sites leaves = find_nodes(copy, "do"), given = find_values(copy, "name");
    SkNames names = {0};
    for (int i = 0; i < given.count; i++) {
        if (cJSON_IsString(given.items[i].value)) {
            sk_names_add(&names, given.items[i].value->valuestring, arena);
        }
    }
    for (int i = 0; i < leaves.count; i++) {
        cJSON *leaf = leaves.items[i].value;
        if (text_at(leaf, "do") && !text_at(leaf, "name")) {
            const char *plain = name_of_action(vocabulary, text_at(leaf, "do"), arena);
            const char *name = plain;
            for (int number = 2; !sk_names_claim(&names, name, arena); number++) {
                name = sk_arena_format(arena, "%s %d", plain, number);
            }
            if (!grammar->name || !grammar->name(copy, leaf, name)) {
                set_text(leaf, "name", name);
            }
        }
        order_keys(leaf);
    }
    name_targets(copy, arena);
    sk_arena_free(arena);
    return copy;
}
