// Walks and edits a brain's JSON, and splits its conditions into clauses.
#include "analysis/design/grammars/brain_json.h"

#include <string.h>
#include <strings.h>

static bool has_key(const cJSON *value, const char *keys) {
    return value->string && !strchr(value->string, '|') && mentions(keys, value->string);
}

// Tables of the author's own names, in which a key such as "if" would mean nothing; and a network's
// spaces, for which its weights were trained.
static bool is_left_alone(const cJSON *value) {
    return has_key(value, "subtrees|with|set|define|variables|squad_variables|messages|spaces");
}

static void collect(cJSON *container, const char *keys, bool owners, Sites *sites) {
    for (cJSON *value = container->child; value; value = value->next) {
        // An item of a list keeps the key that it once had in an object.
        const bool keyed = cJSON_IsObject(container);
        bool found = !owners && keyed && has_key(value, keys);
        const cJSON *member = owners && cJSON_IsObject(value) ? value->child : NULL;
        for (; member; member = member->next) {
            found |= has_key(member, keys) && !has_key(value, "states|params");
        }
        if (!is_left_alone(value)) {
            if (found && sites->count < MOST_SITES) {
                sites->items[sites->count++] = (Site){value, container};
            }
            collect(value, keys, owners, sites);
        }
    }
}

Sites find_values(cJSON *brain, const char *keys) {
    Sites sites = {0};
    collect(brain, keys, false, &sites);
    return sites;
}

Sites find_nodes(cJSON *brain, const char *keys) {
    Sites sites = {0};
    collect(brain, keys, true, &sites);
    return sites;
}

static const char LEAF_KEYS[] = "do|use|method";

Sites find_leaves(cJSON *brain) {
    Sites leaves = find_nodes(brain, LEAF_KEYS);
    const int count = leaves.count;
    leaves.count = 0;
    for (int i = 0; i < count; i++) {
        cJSON *node = leaves.items[i].value;
        if (cJSON_HasObjectItem(node, "do") || cJSON_HasObjectItem(node, "use") ||
            find_nodes(node, LEAF_KEYS).count == 0) {
            leaves.items[leaves.count++] = leaves.items[i];
        }
    }
    return leaves;
}

Site draw_site(Drawer *drawer, const Sites *sites) {
    return sites->count ? sites->items[draw_below(drawer, sites->count)] : (Site){0};
}

cJSON *parent_of(cJSON *root, const cJSON *value) {
    for (cJSON *child = root->child; child; child = child->next) {
        cJSON *found = child == value ? root : parent_of(child, value);
        if (found) {
            return found;
        }
    }
    return NULL;
}

const char *text_at(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

void set_item(cJSON *object, const char *key, cJSON *value) {
    if (cJSON_HasObjectItem(object, key)) {
        cJSON_ReplaceItemInObject(object, key, value);
    } else {
        cJSON_AddItemToObject(object, key, value);
    }
}

void set_text(cJSON *object, const char *key, const char *text) {
    if (text && *text) {
        set_item(object, key, cJSON_CreateString(text));
    } else {
        cJSON_DeleteItemFromObject(object, key);
    }
}

void toggle_number(Drawer *drawer, cJSON *object, const char *key, double low, double high) {
    if (cJSON_HasObjectItem(object, key)) {
        cJSON_DeleteItemFromObject(object, key);
    } else {
        cJSON_AddNumberToObject(object, key, draw_number(drawer, low, high));
    }
}

cJSON *object_with(const char *key, cJSON *value) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, key, value);
    return object;
}

cJSON *list_of(cJSON *first, cJSON *second) {
    cJSON *list = cJSON_CreateArray();
    cJSON_AddItemToArray(list, first);
    if (second) {
        cJSON_AddItemToArray(list, second);
    }
    return list;
}

void replace_site(Site site, cJSON *replacement) {
    if (cJSON_IsArray(site.parent)) {
        cJSON_ReplaceItemViaPointer(site.parent, site.value, replacement);
    } else {
        cJSON_ReplaceItemInObjectCaseSensitive(site.parent, site.value->string, replacement);
    }
}

// Not cJSON_InsertItemInArray(), which refuses the middle of a list in some builds of 1.7.15.
static void insert_at(cJSON *list, int place, cJSON *item) {
    const int after = cJSON_GetArraySize(list) - place;
    cJSON_AddItemToArray(list, item);
    for (int i = 0; i < after; i++) {
        cJSON_AddItemToArray(list, cJSON_DetachItemFromArray(list, place));
    }
}

cJSON *item_around(const cJSON *list, const cJSON *value) {
    cJSON *item = list && value ? list->child : NULL;
    while (item && item != value && !parent_of(item, value)) {
        item = item->next;
    }
    return item;
}

void insert_above(Drawer *drawer, cJSON *list, cJSON *item, const cJSON *below) {
    int place = cJSON_GetArraySize(list);
    const cJSON *next = item_around(list, below);
    if (!next) {
        place = draw_below(drawer, 2 * place + 1) / 2;
    }
    for (; next; next = next->next) {
        place--;
    }
    insert_at(list, place, item);
}

void move_any_item(Drawer *drawer, cJSON *list) {
    const int count = cJSON_GetArraySize(list);
    if (count > 1) {
        cJSON *item = cJSON_DetachItemFromArray(list, draw_below(drawer, count));
        insert_at(list, draw_below(drawer, count), item);
    }
}

void remove_node(cJSON *brain, cJSON *node) {
    cJSON *parent = parent_of(brain, node);
    if (!parent) {
        return;
    }
    cJSON *then = cJSON_GetObjectItem(parent, "then"), *other = cJSON_GetObjectItem(parent, "else");
    if (parent != brain && then && other && (node == then || node == other)) {
        replace_site((Site){parent, parent_of(brain, parent)},
                     cJSON_DetachItemViaPointer(parent, node == then ? other : then));
        return;
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(parent, node));
    if (parent != brain && find_values(parent, "do|use").count == 0 &&
        find_leaves(parent).count == 0) {
        remove_node(brain, parent);
    }
}

// The first place outside parentheses and quotes where the text has `mark`, or its end.
static const char *find_outside(const char *text, const char *mark) {
    int depth = 0;
    for (bool quoted = false; *text; text++) {
        if (depth == 0 && !quoted && strncasecmp(text, mark, strlen(mark)) == 0) {
            break;
        }
        quoted ^= *text == '\'';
        depth += quoted ? 0 : (*text == '(') - (*text == ')');
    }
    return text;
}

Clauses split_clauses(const char *condition, SkArena *arena) {
    Clauses clauses = {0};
    if (condition && (*find_outside(condition, " or ") || *find_outside(condition, "||"))) {
        return (Clauses){{sk_arena_format(arena, "(%s)", condition)}, 1};
    }
    while (condition && *condition) {
        const char *end = clauses.count + 1 < MOST_CLAUSES ? find_outside(condition, " and ")
                                                           : condition + strlen(condition);
        clauses.items[clauses.count++] =
            sk_arena_format(arena, "%.*s", (int)(end - condition), condition);
        condition = *end ? end + strlen(" and ") : end;
    }
    return clauses;
}

const char *join_clauses(const Clauses *clauses, SkArena *arena) {
    const char *text = "";
    for (int i = 0; i < clauses->count; i++) {
        const char *clause = clauses->items[i];
        for (int earlier = 0; clause && earlier < i; earlier++) {
            const char *other = clauses->items[earlier];
            clause = other && strcmp(other, clause) == 0 ? NULL : clause;
        }
        if (clause) {
            text = sk_arena_format(arena, "%s%s%s", text, *text ? " and " : "", clause);
        }
    }
    return text;
}

const char *both(const char *first, const char *second, SkArena *arena) {
    Clauses clauses = split_clauses(first, arena);
    const Clauses more = split_clauses(second, arena);
    for (int i = 0; i < more.count && clauses.count < MOST_CLAUSES; i++) {
        clauses.items[clauses.count++] = more.items[i];
    }
    return join_clauses(&clauses, arena);
}

const char *argument_of(const char *call, int index, SkArena *arena) {
    for (const char *at = strchr(call, '('); at && (*at == '(' || *at == ','); index--) {
        const char *start = at + 1 + strspn(at + 1, " ");
        const char *comma = find_outside(start, ","), *close = find_outside(start, ")");
        at = comma < close ? comma : close;
        if (index == 0) {
            return sk_arena_format(arena, "%.*s", (int)(at - start), start);
        }
    }
    return "";
}

static bool uses_ability(const char *action) {
    return strncmp(action, "use(", strlen("use(")) == 0;
}

const char *target_of_action(const char *action, SkArena *arena) {
    return argument_of(action, uses_ability(action), arena);
}

const char *precondition_of(const char *action, SkArena *arena) {
    static const struct {
        const char *action, *needs;
    } NEEDS[] = {{"attack", "ammo > 0"},
                 {"heal", "heal_amount > 0 and supplies > 0"},
                 {"resupply", "supply_amount > 0 and supplies > 0"},
                 {"deliver", "carrying"}};
    const char *verb = sk_arena_format(arena, "%.*s", (int)strcspn(action, "("), action);
    const char *target = target_of_action(action, arena);
    const bool may_be_missing = *target && strncmp(target, "either(", strlen("either(")) != 0 &&
                                !mentions("base enemy_base objective self", target);
    const int row = sk_find_row(verb, NEEDS, SK_COUNT(NEEDS), sizeof *NEEDS);
    const char *needs = row >= 0 ? NEEDS[row].needs : NULL;
    if (uses_ability(action)) {
        needs = sk_arena_format(arena, "ready(%s)", argument_of(action, 0, arena));
    }
    return both(needs,
                may_be_missing                      ? sk_arena_format(arena, "exists(%s)", target)
                : strcmp(action, "take_cover") == 0 ? "enemies > 0"
                                                    : NULL,
                arena);
}
