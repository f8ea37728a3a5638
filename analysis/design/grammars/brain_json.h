// Finds and edits the parts of a brain file's JSON, which is all the genome that a search has.
#pragma once

#include "analysis/design/vocabulary/phrase.h"

enum {
    MOST_SITES = 256
};

// A value in a brain, with the object or list that holds it.
typedef struct {
    cJSON *value, *parent;
} Site;

typedef struct {
    Site items[MOST_SITES];
    int count;
} Sites;

// The values under these keys, which stand between bars ("if|test"), in the order of the file.
// Subtrees are left alone, as they are other brains.
Sites find_values(cJSON *brain, const char *keys);
// The objects that have one of these keys.
Sites find_nodes(cJSON *brain, const char *keys);
// The nodes that act: actions, uses, and methods with no node inside, such as a network.
Sites find_leaves(cJSON *brain);
// Its value is NULL if there are none.
Site draw_site(Drawer *drawer, const Sites *sites);
// NULL for the root, and for a value that isn't in it.
cJSON *parent_of(cJSON *root, const cJSON *value);

// NULL if it is absent or no text.
const char *text_at(const cJSON *object, const char *key);
// An empty or NULL text removes the key.
void set_text(cJSON *object, const char *key, const char *text);
void set_item(cJSON *object, const char *key, cJSON *value);
// Gives the key a number from the range, or removes it if it is there.
void toggle_number(Drawer *drawer, cJSON *object, const char *key, double low, double high);
// An object with one key.
cJSON *object_with(const char *key, cJSON *value);
// A list of one or two; `second` may be NULL.
cJSON *list_of(cJSON *first, cJSON *second);
// Puts `replacement` in the site's place, under its key, and frees what was there.
void replace_site(Site site, cJSON *replacement);
// The list's item that is or holds this value; NULL if none does.
cJSON *item_around(const cJSON *list, const cJSON *value);
// Inserts before the item around `below`; without one, at a random place that is seldom the last.
void insert_above(Drawer *drawer, cJSON *list, cJSON *item, const cJSON *below);
// Moves a random item to a random place.
void move_any_item(Drawer *drawer, cJSON *list);
// Removes a node, and each node above it that is then left with nothing to run. A test that loses
// one of two branches becomes the other.
void remove_node(cJSON *brain, cJSON *node);

enum {
    MOST_CLAUSES = 16
};

// The parts of a condition that `and` joins.
typedef struct {
    const char *items[MOST_CLAUSES];
    int count;
} Clauses;

// `condition` may be NULL.
Clauses split_clauses(const char *condition, SkArena *arena);
// Leaves out those that are NULL or repeated.
const char *join_clauses(const Clauses *clauses, SkArena *arena);
// Either may be NULL or empty.
const char *both(const char *first, const char *second, SkArena *arena);
// The argument of the text's first call, counted from 0; or "".
const char *argument_of(const char *call, int index, SkArena *arena);
// The thing that an action is aimed at, or "".
const char *target_of_action(const char *action, SkArena *arena);
// The condition under which an action can start, for methods that don't pass over one that can't.
const char *precondition_of(const char *action, SkArena *arena);
