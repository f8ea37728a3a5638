// The grammar of `fsm`: states that persist until a reason to leave, and transitions among them.
#include "analysis/design/grammars/grammar.h"

#include <string.h>
#include <strings.h>

// Starts the name of a state until the brain's leaves are named.
static const char UNNAMED[] = "state ";

static cJSON *states_of(const cJSON *brain) {
    return cJSON_GetObjectItem(brain, "states");
}

static cJSON *list_at(cJSON *object, const char *key) {
    cJSON *list = cJSON_GetObjectItem(object, key);
    return list ? list : cJSON_AddArrayToObject(object, key);
}

static cJSON *draw_state(Drawer *drawer, const cJSON *brain) {
    return cJSON_GetArrayItem(states_of(brain),
                              draw_below(drawer, cJSON_GetArraySize(states_of(brain))));
}

static cJSON *transition(const char *key, const char *value, const char *to) {
    cJSON *object = cJSON_CreateObject();
    set_text(object, key, value);
    set_text(object, "to", to);
    return object;
}

static void start(cJSON *brain, cJSON *node) {
    set_text(brain, "initial", "state 1");
    set_item(brain, "states", object_with("state 1", node));
}

// A state is left as soon as nothing keeps it; or it persists for a time, or until a condition.
static void draw_exits(Drawer *drawer, const cJSON *brain, cJSON *state, const char *entry) {
    const char *home = text_at(brain, "initial");
    const int way = draw_below(drawer, 10);
    const char *reason = way < 7
                             ? (entry ? sk_arena_format(&drawer->arena, "not (%s)", entry) : NULL)
                         : way < 9 ? draw_holes(drawer, "state_time > {0.2..3.0}")
                                   : draw_phrase(drawer, KIND_CONDITION);
    set_item(
        state, "next",
        list_of(transition("if", reason, home), reason ? transition("on", "end", home) : NULL));
}

// The first one from any state; NULL if there is none.
static cJSON *transition_to(const cJSON *brain, const cJSON *state) {
    const cJSON *list = cJSON_GetObjectItem(brain, "any");
    cJSON *item = list ? list->child : NULL;
    while (item && cJSON_GetObjectItem(states_of(brain), text_at(item, "to")) != state) {
        item = item->next;
    }
    return item;
}

static void add(Drawer *drawer, cJSON *brain, Rule rule, cJSON *below) {
    SkArena *arena = &drawer->arena;
    const char *entry = both(rule.condition, precondition_of(rule.action, arena), arena);
    if (!*entry) {
        entry = draw_phrase(drawer, KIND_CONDITION);
    }
    const char *name = NULL;
    for (int number = 1; !name || cJSON_HasObjectItem(states_of(brain), name); number++) {
        name = sk_arena_format(arena, "%s%d", UNNAMED, number);
    }
    const bool from_any = below || draw_chance(drawer, 0.5);
    cJSON *source = draw_state(drawer, brain), *state = rule_node((Rule){NULL, rule.action});
    cJSON *list = from_any ? list_at(brain, "any") : list_at(source, "next");
    const cJSON *rival = transition_to(brain, item_around(states_of(brain), below));
    if (below && !rival) {
        cJSON_AddItemToArray(list, transition("if", entry, name));
    } else {
        insert_above(drawer, list, transition("if", entry, name), rival);
    }
    draw_exits(drawer, brain, state, from_any ? NULL : entry);
    set_item(states_of(brain), name, state);
}

static void reshape(Drawer *drawer, cJSON *brain) {
    cJSON *state = draw_state(drawer, brain);
    const char *other = draw_state(drawer, brain)->string;
    const Sites transitions = find_nodes(brain, "to");
    const Site any = draw_site(drawer, &transitions);
    const int way = draw_below(drawer, 10);
    if (way < 4) {
        move_any_item(drawer, cJSON_GetObjectItem(brain, "any"));
    } else if (way < 6) {
        draw_exits(drawer, brain, state, NULL);
    } else if (way < 8 || !any.value) {
        insert_above(drawer, way == 6 ? list_at(brain, "any") : list_at(state, "next"),
                     transition("if", draw_phrase(drawer, KIND_CONDITION), other), NULL);
    } else if (way == 8) {
        set_text(any.value, "to", other);
    } else {
        set_text(brain, "initial", other);
    }
}

// Drops the list's transitions to missing states and to its own, and then the list if it is empty.
static void tidy_transitions(cJSON *brain, cJSON *owner, const char *key) {
    cJSON *list = cJSON_GetObjectItem(owner, key);
    for (int i = cJSON_GetArraySize(list) - 1; i >= 0; i--) {
        const cJSON *to =
            cJSON_GetObjectItem(states_of(brain), text_at(cJSON_GetArrayItem(list, i), "to"));
        if (!to || to == owner) {
            cJSON_DeleteItemFromArray(list, i);
        }
    }
    if (list && !list->child) {
        cJSON_DeleteItemFromObject(owner, key);
    }
}

// The states that any state leads to come first, in the order of those transitions.
static void sort_states(cJSON *brain) {
    cJSON *states = states_of(brain);
    const cJSON *list = cJSON_GetObjectItem(brain, "any");
    int others = cJSON_GetArraySize(states);
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        cJSON *state = cJSON_GetObjectItem(states, text_at(item, "to"));
        if (transition_to(brain, state) == item) {
            cJSON_AddItemToArray(states, cJSON_DetachItemViaPointer(states, state));
            others--;
        }
    }
    for (; others > 0; others--) {
        cJSON_AddItemToArray(states, cJSON_DetachItemViaPointer(states, states->child));
    }
}

static void tidy(cJSON *brain, SkArena *arena) {
    (void)arena;
    cJSON *states = states_of(brain);
    if (!states || !states->child) {
        return;
    }
    if (!cJSON_HasObjectItem(states, text_at(brain, "initial"))) {
        set_text(brain, "initial", states->child->string);
    }
    tidy_transitions(brain, brain, "any");
    for (cJSON *state = states->child; state; state = state->next) {
        tidy_transitions(brain, state, "next");
    }
    sort_states(brain);
    // The transitions from every state read best before the states.
    set_item(brain, "states", cJSON_DetachItemViaPointer(brain, states));
}

static bool name_state(cJSON *brain, cJSON *leaf, const char *name) {
    if (parent_of(states_of(brain), leaf) != states_of(brain)) {
        return false;
    }
    if (strncmp(leaf->string, UNNAMED, strlen(UNNAMED)) != 0 ||
        cJSON_HasObjectItem(states_of(brain), name)) {
        return true;
    }
    const Sites references = find_values(brain, "to|initial");
    for (int i = 0; i < references.count; i++) {
        const char *to = cJSON_GetStringValue(references.items[i].value);
        if (to && strcasecmp(to, leaf->string) == 0) {
            cJSON_SetValuestring(references.items[i].value, name);
        }
    }
    set_item(states_of(brain), name, cJSON_DetachItemViaPointer(states_of(brain), leaf));
    return true;
}

const Grammar FSM_GRAMMAR = {start, add, reshape, tidy, name_state};
