// The grammar of `rules`: a table in order of priority, with holds and weighted outcomes.
#include "analysis/design/grammars/grammar.h"

static void start(cJSON *brain, cJSON *node) {
    set_item(brain, "rules", list_of(node, NULL));
}

static void add(Drawer *drawer, cJSON *brain, Rule rule, cJSON *below) {
    insert_above(drawer, cJSON_GetObjectItem(brain, "rules"), rule_node(rule), below);
}

static void split_outcomes(Drawer *drawer, cJSON *rule) {
    const char *actions[] = {text_at(rule, "do"), draw_phrase(drawer, KIND_ACTION)};
    if (!actions[0]) {
        return;
    }
    cJSON *outcomes = cJSON_AddArrayToObject(rule, "outcomes");
    for (size_t i = 0; i < SK_COUNT(actions); i++) {
        cJSON *outcome = object_with("weight", cJSON_CreateNumber(1 + draw_below(drawer, 4)));
        set_text(outcome, "do", actions[i]);
        cJSON_AddItemToArray(outcomes, outcome);
    }
    set_text(rule, "do", NULL);
}

static void reshape(Drawer *drawer, cJSON *brain) {
    cJSON *rules = cJSON_GetObjectItem(brain, "rules");
    cJSON *rule = cJSON_GetArrayItem(rules, draw_below(drawer, cJSON_GetArraySize(rules)));
    if (draw_chance(drawer, 0.7)) {
        move_any_item(drawer, rules);
    } else if (draw_chance(drawer, 0.7)) {
        toggle_number(drawer, rule, "hold", 0.2, 3);
    } else {
        split_outcomes(drawer, rule);
    }
}

// A lone outcome is the rule's action.
static void tidy(cJSON *brain, SkArena *arena) {
    (void)arena;
    const Sites lists = find_values(brain, "outcomes");
    for (int i = lists.count - 1; i >= 0; i--) {
        const Site list = lists.items[i];
        if (cJSON_GetArraySize(list.value) == 1 && text_at(list.value->child, "do") &&
            !text_at(list.value->child, "if")) {
            set_text(list.parent, "do", text_at(list.value->child, "do"));
            cJSON_DeleteItemFromObject(list.parent, "outcomes");
        }
    }
}

const Grammar RULES_GRAMMAR = {start, add, reshape, tidy, NULL};
