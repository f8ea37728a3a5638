// A grammar: how brains of one method are grown and reshaped. Changes to conditions, actions and
// numbers are the same for all methods, and lie in mutation.c. An edit may leave a brain that
// doesn't compile or has a warning: the search passes over those at no cost in games.
//
// To add one, write its file here, and give it a row in methods.c.
#pragma once

#include "analysis/design/grammars/brain_json.h"

// What to do, and when. The condition may be empty.
typedef struct {
    const char *condition, *action;
} Rule;

typedef struct {
    // Fills in a brain that has only its `method`, so that it runs this node, which it takes over.
    void (*start)(cJSON *brain, cJSON *node);
    // Adds a rule in the method's own way: so that it just outranks the leaf `below`, or anywhere
    // if that is NULL. Leaves should stand in the file in about the order of their priority.
    void (*add)(Drawer *drawer, cJSON *brain, Rule rule, cJSON *below);
    // Makes one change of structure.
    void (*reshape)(Drawer *drawer, cJSON *brain);
    // After any edit: mends what a removed node left behind, and collapses what is needless. May be
    // NULL.
    void (*tidy)(cJSON *brain, SkArena *arena);
    // Gives a leaf its name, if that takes more than a `name` key; else false. May be NULL.
    bool (*name)(cJSON *brain, cJSON *leaf, const char *name);
} Grammar;

extern const Grammar BT_GRAMMAR, FSM_GRAMMAR, DECISION_TREE_GRAMMAR, UTILITY_GRAMMAR, RULES_GRAMMAR;

static inline cJSON *rule_node(Rule rule) {
    cJSON *node = cJSON_CreateObject();
    set_text(node, "if", rule.condition);
    set_text(node, "do", rule.action);
    return node;
}
