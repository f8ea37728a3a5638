// The grammar of `bt`: selectors in order of priority, guarded branches, sequences and decorators.
#include "analysis/design/grammars/grammar.h"

static const char SELECTOR[] = "reactive_selector";

static void start(cJSON *brain, cJSON *node) {
    set_item(brain, "root", object_with(SELECTOR, list_of(node, NULL)));
}

// The children of a selector, more often the top one.
static cJSON *draw_selector(Drawer *drawer, cJSON *brain) {
    if (find_values(brain, SELECTOR).count == 0) {
        start(brain, cJSON_DetachItemFromObject(brain, "root"));
    }
    const Sites selectors = find_values(brain, SELECTOR);
    const Site any = draw_site(drawer, &selectors);
    return draw_chance(drawer, 0.5) ? selectors.items[0].value : any.value;
}

static void add(Drawer *drawer, cJSON *brain, Rule rule, cJSON *below) {
    insert_above(drawer, draw_selector(drawer, brain), rule_node(rule), below);
}

static cJSON *decorated(Drawer *drawer, const char *decorator, cJSON *child, double most_seconds) {
    cJSON *node = object_with(decorator, child);
    toggle_number(drawer, node, "seconds", 0.2, most_seconds);
    return node;
}

// The child's guard only starts it, and then it runs for a time.
static cJSON *committed(Drawer *drawer, cJSON *child) {
    cJSON *guard = cJSON_DetachItemFromObject(child, "if");
    cJSON *timeout = decorated(drawer, "timeout", child, 3);
    return guard ? object_with("sequence", list_of(object_with("if", guard), timeout)) : timeout;
}

static cJSON *followed(Drawer *drawer, cJSON *child) {
    cJSON *next = rule_node((Rule){NULL, draw_phrase(drawer, KIND_ACTION)});
    cJSON *node = cJSON_CreateObject();
    set_text(node, "if", text_at(child, "if"));
    set_text(child, "if", NULL);
    set_item(node, "sequence", list_of(child, next));
    return node;
}

// A branch of the child and its next sibling, under one guard.
static cJSON *grouped(Drawer *drawer, cJSON *child, cJSON *list, cJSON *sibling) {
    cJSON *node = object_with("if", cJSON_CreateString(draw_phrase(drawer, KIND_CONDITION)));
    set_item(node, SELECTOR,
             list_of(child, sibling ? cJSON_DetachItemViaPointer(list, sibling) : NULL));
    return node;
}

static void reshape(Drawer *drawer, cJSON *brain) {
    cJSON *list = draw_selector(drawer, brain);
    if (draw_chance(drawer, 0.5)) {
        move_any_item(drawer, list);
        return;
    }
    cJSON *old = cJSON_GetArrayItem(list, draw_below(drawer, cJSON_GetArraySize(list)));
    cJSON *child = cJSON_Duplicate(old, true);
    const int way = draw_below(drawer, 4);
    replace_site((Site){old, list}, way == 0   ? committed(drawer, child)
                                    : way == 1 ? decorated(drawer, "cooldown", child, 6)
                                    : way == 2 ? followed(drawer, child)
                                               : grouped(drawer, child, list, old->next));
}

// A composite with one child is that child, under both guards.
static void tidy(cJSON *brain, SkArena *arena) {
    const Sites nodes = find_nodes(brain, "reactive_selector|selector|sequence");
    for (int i = nodes.count - 1; i >= 0; i--) {
        const Site site = nodes.items[i];
        cJSON *list = site.value->child;
        while (list && !cJSON_IsArray(list)) {
            list = list->next;
        }
        if (cJSON_IsArray(site.parent) && cJSON_GetArraySize(list) == 1) {
            cJSON *child = cJSON_DetachItemFromArray(list, 0);
            set_text(child, "if", both(text_at(site.value, "if"), text_at(child, "if"), arena));
            replace_site(site, child);
        }
    }
}

const Grammar BT_GRAMMAR = {start, add, reshape, tidy, NULL};
