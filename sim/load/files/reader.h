// The state and helpers shared by the scenario and lineup readers. They continue after an error, so
// that one pass reports all of a file's faults. Every SkJson that they are given lasts as long as
// the reader's arena, so a value keeps its source location for later checks.
#pragma once

#include "sim/base/interner.h"
#include "sim/load/scenario/unused_settings.h"

#include <skirmish/math.h>

enum {
    SK_MAX_NAME_BYTES = 200
};

// A table whose rows start with a name.
typedef struct {
    const void *rows;
    size_t count, row_size;
} SkChoices;

typedef struct {
    SkError *error;
    SkChoices pathfinders, steerings;   // the first of each is the default
    int unprepared_pathfinder;          // the default where each game has a new map
    bool (*is_sense)(const char *name); // so that no variable hides one; may be NULL
    SkUnusedSettings *unused_settings;  // NULL when nothing is watched
    bool watching;                      // whether to report values read now that have no effect
    SkWatch *setting;                   // the `--set` that is being read, or NULL
    bool deferred;                      // whether that setting's effect is only known later
    SkInterner *interner;               // for the cells of maps; if NULL, each scenario has its own
    SkArena arena;
    cJSON *adopted_nodes;
} SkReader;

void sk_reader_free(SkReader *reader);

const SkJson *sk_reader_keep(SkReader *reader, SkJson at);
// Takes ownership of a node that was parsed from the text at `place`.
const SkJson *sk_reader_adopt(SkReader *reader, const SkJson *place, cJSON *node);
// The watch to mark when the value at this place has an effect. May be NULL.
SkWatch *sk_reader_watch(SkReader *reader, const SkJson *at, const char *who);

// The members of an object, notes left out, or the items of an array; then NULL.
const SkJson *sk_first_member(SkReader *reader, const SkJson *object);
const SkJson *sk_first_item(SkReader *reader, const SkJson *array);
const SkJson *sk_next_entry(SkReader *reader, const SkJson *at);

bool sk_key_is(const SkJson *member, const char *key);
// Rejects the member; `hint` has been offered the keys that are allowed.
void sk_reject_key(SkReader *reader, const SkJson *member, SkHint *hint);
// `keys` end with NULL.
void sk_offer_keys(SkHint *hint, const char *const *keys);
void sk_reject_key_among(SkReader *reader, const SkJson *member, const char *const *keys);
void sk_reject_missing(SkReader *reader, const SkJson *object, const char *key);

// Checks a name that the user gives to a type, a tag or an agent.
bool sk_reader_check_name(SkReader *reader, const SkJson *at, const char *name);
bool sk_read_name(SkReader *reader, const SkJson *at, const char **name);
bool sk_read_point(SkReader *reader, const SkJson *at, SkVec2 *point);
bool sk_read_duration(SkReader *reader, const SkJson *at, int32_t *ticks);
// The same, but rejects 0.
bool sk_read_positive_duration(SkReader *reader, const SkJson *at, int32_t *ticks);
// "red" or "blue", as an SkSquad.
bool sk_read_side(SkReader *reader, const SkJson *at, int32_t *squad);

// The index of a name in a table of `what`, or -1 after an error.
int sk_find_named(SkReader *reader, const SkJson *at, const char *what, const char *name,
                  const SkNames *table);
// Rejects a list or table with more than `limit` entries.
bool sk_check_count(SkReader *reader, const SkJson *at, int count, int limit);

// Items of one size, in the reader's arena.
typedef struct {
    const SkJson *at; // NULL until it is read
    void *items;
    int count;
} SkList;

typedef void SkItemReader(SkReader *reader, const SkJson *at, void *item);
// An array replaces the list. A setting can also change one item: `red.agents[0].count=5`.
void sk_read_items(SkReader *reader, const SkJson *at, int limit, size_t item_size,
                   SkItemReader *read_item, SkList *list);

// A value as typed on the command line, where text needs no quotes. NULL on errors.
cJSON *sk_parse_typed_value(const char *text, const SkJson *place, SkError *error);
// Cuts the blanks off both ends, in place.
char *sk_trim(char *text);
