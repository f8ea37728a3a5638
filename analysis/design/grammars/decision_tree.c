// The grammar of `decision_tree`: tests that split any branch, and that can change places.
#include "analysis/design/grammars/grammar.h"

static void start(cJSON *brain, cJSON *node) {
    set_item(brain, "root", node);
}

// Puts a test above the branch, which becomes its `else`.
static void split(Site branch, const char *test, cJSON *then) {
    cJSON *node = object_with("test", cJSON_CreateString(test));
    set_item(node, "then", then);
    set_item(node, "else", cJSON_Duplicate(branch.value, true));
    replace_site(branch, node);
}

static Site draw_branch(Drawer *drawer, cJSON *brain) {
    const Sites branches = find_values(brain, draw_chance(drawer, 0.7) ? "root|else" : "root|then");
    return draw_site(drawer, &branches);
}

// The test whose `then` is the leaf, or else the leaf.
static Site branch_to(cJSON *brain, cJSON *leaf) {
    cJSON *parent = parent_of(brain, leaf);
    return cJSON_GetObjectItem(parent, "then") == leaf ? (Site){parent, parent_of(brain, parent)}
                                                       : (Site){leaf, parent};
}

// A tree has no next choice for an action that can't start, so its test asks that too.
static void add(Drawer *drawer, cJSON *brain, Rule rule, cJSON *below) {
    const Site branch = below ? branch_to(brain, below) : draw_branch(drawer, brain);
    const char *test =
        both(rule.condition, precondition_of(rule.action, &drawer->arena), &drawer->arena);
    cJSON *leaf = rule_node((Rule){NULL, rule.action});
    if (*test) {
        split(branch, test, leaf);
    } else {
        replace_site(branch, leaf);
    }
}

// Takes a test out with its `then`, and asks it somewhere else.
static void move_test(Drawer *drawer, cJSON *brain, Site test) {
    const char *condition = sk_arena_text(&drawer->arena, text_at(test.value, "test"));
    cJSON *then = cJSON_DetachItemFromObject(test.value, "then");
    replace_site(test, cJSON_DetachItemFromObject(test.value, "else"));
    split(draw_branch(drawer, brain), condition, then);
}

static void reshape(Drawer *drawer, cJSON *brain) {
    const Sites tests = find_nodes(brain, "else"), leaves = find_nodes(brain, "do");
    const Site test = draw_site(drawer, &tests), leaf = draw_site(drawer, &leaves);
    if (text_at(test.value, "test") && draw_chance(drawer, 0.75)) {
        move_test(drawer, brain, test);
    } else if (leaf.value) {
        toggle_number(drawer, leaf.value, "hold", 0.2, 3);
    }
}

// A test that has lost its condition is its `then`; so is one whose branches are alike. The `then`
// of a fuzzy rule is a text, and no branch.
static void tidy(cJSON *brain, SkArena *arena) {
    (void)arena;
    const Sites tests = find_nodes(brain, "then");
    for (int i = tests.count - 1; i >= 0; i--) {
        cJSON *node = tests.items[i].value;
        cJSON *then = cJSON_GetObjectItem(node, "then"), *other = cJSON_GetObjectItem(node, "else");
        if (cJSON_IsObject(then) &&
            (!cJSON_HasObjectItem(node, "test") || cJSON_Compare(then, other, false))) {
            replace_site(tests.items[i], cJSON_DetachItemViaPointer(node, then));
        }
    }
}

const Grammar DECISION_TREE_GRAMMAR = {start, add, reshape, tidy, NULL};
