// Helpers for reading scenarios and lineups: iteration, names, points, durations and lists.
#include "sim/load/files/reader.h"

#include "sim/base/c_locale.h"
#include "sim/base/math/ticks.h"
#include "sim/world/scenario.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char DIGITS[] = "0123456789";
static const char *const RESERVED_NAMES[] = {"default",  "all",  "set",  "agents",
                                             "switches", "note", "ally", "enemy"};

void sk_reader_free(SkReader *reader) {
    cJSON_Delete(reader->adopted_nodes);
    sk_arena_free(&reader->arena);
}

const SkJson *sk_reader_keep(SkReader *reader, SkJson at) {
    return sk_arena_copy(&reader->arena, &at, 1, sizeof at);
}

const SkJson *sk_reader_adopt(SkReader *reader, const SkJson *place, cJSON *node) {
    if (!reader->adopted_nodes) {
        reader->adopted_nodes = cJSON_CreateArray();
    }
    cJSON_AddItemToArray(reader->adopted_nodes, node);
    SkJson at = *place;
    at.node = sk_allocated(node);
    return sk_reader_keep(reader, at);
}

SkWatch *sk_reader_watch(SkReader *reader, const SkJson *at, const char *who) {
    if (reader->setting) {
        reader->deferred = true;
        if (who && !reader->setting->who) {
            reader->setting->who = sk_arena_text(&reader->unused_settings->arena, who);
        }
        return reader->setting;
    }
    return reader->watching ? sk_unused_settings_add(reader->unused_settings, at, who) : NULL;
}

static const SkJson *first_from(SkReader *reader, SkJson at) {
    for (; at.node && reader->error->count < SK_MAX_MESSAGES; at = sk_json_next(&at)) {
        if (!at.key || !(sk_key_is(&at, "note") || sk_key_is(&at, "$schema"))) {
            return sk_reader_keep(reader, at);
        }
        const char *note = NULL;
        sk_json_string(&at, &note, reader->error);
    }
    return NULL;
}

const SkJson *sk_first_member(SkReader *reader, const SkJson *object) {
    return sk_json_object(object, reader->error) ? first_from(reader, sk_json_first(object)) : NULL;
}

const SkJson *sk_first_item(SkReader *reader, const SkJson *array) {
    return sk_json_array(array, reader->error) ? first_from(reader, sk_json_first(array)) : NULL;
}

const SkJson *sk_next_entry(SkReader *reader, const SkJson *at) {
    return first_from(reader, sk_json_next(at));
}

bool sk_key_is(const SkJson *member, const char *key) {
    return strcasecmp(member->key, key) == 0;
}

void sk_offer_keys(SkHint *hint, const char *const *keys) {
    for (; *keys; keys++) {
        sk_hint_offer(hint, *keys);
    }
}

void sk_reject_key(SkReader *reader, const SkJson *member, SkHint *hint) {
    sk_hint_offer(hint, "note");
    sk_json_reject(member, reader->error, "unknown key%s", sk_hint_text(hint));
}

void sk_reject_key_among(SkReader *reader, const SkJson *member, const char *const *keys) {
    SkHint hint = {.typed = member->key};
    sk_offer_keys(&hint, keys);
    sk_reject_key(reader, member, &hint);
}

void sk_reject_missing(SkReader *reader, const SkJson *object, const char *key) {
    // A key that is present with a bad value has been reported already.
    if (cJSON_IsObject(object->node)) {
        const SkJson member = sk_json_get(object, key);
        sk_json_present(&member, reader->error);
    }
}

static bool is_utf8(const char *name, size_t length) {
    char converted[SK_MAX_NAME_BYTES], *in = (char *)name, *out = converted;
    size_t room = sizeof converted;
    iconv_t converter = iconv_open("UTF-8", "UTF-8");
    iconv(converter, &in, &length, &out, &room);
    iconv_close(converter);
    return length == 0;
}

bool sk_reader_check_name(SkReader *reader, const SkJson *at, const char *name) {
    const size_t length = strlen(name);
    if (length == 0 || length > SK_MAX_NAME_BYTES) {
        return sk_json_reject(at, reader->error, "give a name of 1 to %d bytes", SK_MAX_NAME_BYTES);
    }
    for (size_t i = 0; i < length; i++) {
        if (iscntrl((unsigned char)name[i]) || (name[i] == ' ' && (i == 0 || i == length - 1))) {
            return sk_json_reject(
                at, reader->error,
                "\"%s\" has a control character, or a blank at one end; remove it", name);
        }
    }
    if (!is_utf8(name, length)) {
        return sk_json_reject(at, reader->error,
                              "this name is in another encoding; save the file as UTF-8");
    }
    return sk_find_row(name, RESERVED_NAMES, SK_COUNT(RESERVED_NAMES), sizeof(char *)) < 0 ||
           sk_json_reject(at, reader->error, "\"%s\" is a reserved name; choose another", name);
}

bool sk_read_name(SkReader *reader, const SkJson *at, const char **name) {
    return sk_json_string(at, name, reader->error) && sk_reader_check_name(reader, at, *name);
}

bool sk_read_point(SkReader *reader, const SkJson *at, SkVec2 *point) {
    if (!cJSON_IsArray(at->node) || cJSON_GetArraySize(at->node) != 2) {
        return sk_json_reject(at, reader->error,
                              "expected two numbers, as in [4.5, 30], with decimal points");
    }
    const SkJson x = sk_json_first(at), y = sk_json_next(&x);
    return sk_json_float(&x, 0, SK_MAX_GRID_SIDE, &point->x, reader->error) &&
           sk_json_float(&y, 0, SK_MAX_GRID_SIDE, &point->y, reader->error);
}

bool sk_read_duration(SkReader *reader, const SkJson *at, int32_t *ticks) {
    float seconds = 0;
    if (!sk_json_float(at, 0, SK_MAX_TIME_LIMIT_SECONDS, &seconds, reader->error)) {
        return false;
    }
    *ticks = sk_ticks(seconds);
    return true;
}

bool sk_read_positive_duration(SkReader *reader, const SkJson *at, int32_t *ticks) {
    return sk_read_duration(reader, at, ticks) &&
           (*ticks > 0 ||
            sk_json_reject(at, reader->error, "use more than 0 seconds, or leave this out"));
}

bool sk_read_side(SkReader *reader, const SkJson *at, int32_t *squad) {
    const char *const names[] = {sk_squad_name(SK_RED), sk_squad_name(SK_BLUE)};
    return sk_json_choice(at, "squad", names, SK_COUNT(names), sizeof *names, squad, reader->error);
}

int sk_find_named(SkReader *reader, const SkJson *at, const char *what, const char *name,
                  const SkNames *table) {
    const int index = sk_names_find(table, name);
    if (index < 0 && reader->error->count < SK_MAX_MESSAGES) {
        SkHint hint = {.typed = name};
        sk_hint_offer_rows(&hint, table->items, (size_t)table->count, sizeof(SkNamed));
        sk_json_reject(at, reader->error, "no %s \"%s\"%s", what, name,
                       table->count ? sk_hint_text(&hint) : "; the scenario defines none");
    }
    return index;
}

bool sk_check_count(SkReader *reader, const SkJson *at, int count, int limit) {
    return count <= limit ||
           sk_json_reject(at, reader->error, "%d entries are more than the limit of %d", count,
                          limit);
}

static void change_items(SkReader *reader, const SkJson *at, size_t item_size,
                         SkItemReader *read_item, SkList *list) {
    for (const SkJson *item = sk_first_member(reader, at); item;
         item = sk_next_entry(reader, item)) {
        const size_t index = strtoul(item->key, NULL, 10);
        if (!*item->key || item->key[strspn(item->key, DIGITS)]) {
            sk_json_reject(item, reader->error, "expected a position in the list, as in %s[0]",
                           at->key);
        } else if (index < (size_t)list->count) {
            read_item(reader, item, (char *)list->items + index * item_size);
        } else {
            reader->deferred = true;
        }
    }
}

void sk_read_items(SkReader *reader, const SkJson *at, int limit, size_t item_size,
                   SkItemReader *read_item, SkList *list) {
    if (reader->setting && cJSON_IsObject(at->node)) {
        change_items(reader, at, item_size, read_item, list);
        return;
    }
    *list = (SkList){.at = at};
    const int count = cJSON_GetArraySize(at->node);
    if (!sk_check_count(reader, at, count, limit)) {
        return;
    }
    list->items = sk_arena_alloc(&reader->arena, (size_t)count, item_size);
    for (const SkJson *item = sk_first_item(reader, at); item; item = sk_next_entry(reader, item)) {
        read_item(reader, item, (char *)list->items + (size_t)list->count++ * item_size);
    }
}

cJSON *sk_parse_typed_value(const char *text, const SkJson *place, SkError *error) {
    char *end = NULL;
    const double number = sk_strtod(text, &end);
    if (!*text) {
        sk_json_reject(place, error, "the value is missing; add it after the =");
        return NULL;
    }
    if (!*end) {
        return cJSON_CreateNumber(number);
    }
    if (end > text && *end == ',') {
        sk_json_reject(place, error,
                       "\"%s\": write a decimal point, not a comma; a point or a list goes in [ ]",
                       text);
        return NULL;
    }
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        return cJSON_CreateBool(strcasecmp(text, "true") == 0);
    }
    return strchr("[{\"", *text) ? sk_json_parse(text, place->file, error)
                                 : cJSON_CreateString(text);
}

char *sk_trim(char *text) {
    while (isspace((unsigned char)*text)) {
        text++;
    }
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        text[--length] = 0;
    }
    return text;
}
