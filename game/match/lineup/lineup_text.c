// Parses lineups in the command line's form: `careful:bt(flee_below=0.6),healer=utility`.
#include "game/match/lineup/lineup.h"

#include "sim/base/c_locale.h"
#include "sim/base/portable_paths.h"

#include <string.h>
#include <strings.h>

enum {
    MOST_ENTRIES_DESCRIBED = 4
};

// An item without `=`: the default's brain, or a whole lineup's file. True for a brain.
static bool read_base(SkReader *reader, SkFiles *files, const SkJson *at, const char *text,
                      SkLineup *lineup) {
    const SkJson *item = sk_reader_adopt(reader, at, cJSON_CreateString(text));
    const int errors = reader->error->count;
    const SkBrainUse *use = sk_read_brain_use(reader, item);
    SkJson document;
    if (!use || reader->error->count > errors ||
        !sk_files_open(files, sk_brain_use_name(use), SK_LINEUP_FILE, &document, reader->error)) {
        return false;
    }
    if (sk_document_kind(document.node, SK_LINEUP_FILE) == SK_BRAIN_FILE) {
        sk_lineup_read_entry(reader, item, "all", lineup);
        return true;
    }
    if (use->with) {
        sk_json_reject(at, reader->error,
                       "%s is a lineup, and only a brain takes parameters; use `with` inside it",
                       document.file);
    } else {
        sk_lineup_read(reader, sk_reader_keep(reader, document), lineup);
    }
    return false;
}

// `healer=utility`, `scout.comm_range=0`, `all.think=0.5` or `all.with={"care":2}`.
static void read_assignment(SkReader *reader, const SkJson *at, char *who, const char *value,
                            SkLineup *lineup) {
    if (strncasecmp(who, "red.", 4) == 0 || strncasecmp(who, "blue.", 5) == 0) {
        sk_json_reject(at, reader->error, "\"%s\": a lineup can play either side; write %s=%s", who,
                       strchr(who, '.') + 1, value);
        return;
    }
    char *dot = strrchr(who, '.');
    if (!dot) {
        sk_lineup_read_entry(reader, sk_reader_adopt(reader, at, cJSON_CreateString(value)), who,
                             lineup);
        return;
    }
    *dot = 0;
    const SkJson owner = {.file = at->file, .parent = at, .key = who};
    const SkJson place = {.file = at->file, .parent = &owner, .key = dot + 1};
    cJSON *node = sk_parse_typed_value(value, &place, reader->error);
    if (!node) {
        return;
    }
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, place.key, node);
    const SkJson *entry = sk_reader_adopt(reader, &owner, object);
    if (sk_key_is(&place, "think") || sk_key_is(&place, "with")) {
        sk_lineup_read_entry(reader, entry, who, lineup);
    } else {
        sk_read_set_member(reader, entry, false, &lineup->changes.set);
    }
}

static void reject_two_defaults(SkReader *reader, const SkJson *at, const char *first,
                                const char *second) {
    sk_json_reject(at, reader->error,
                   "\"%s\" and \"%s\" are both for everyone; say who gets one, as in healer=%s",
                   first, second, second);
}

static void read_items(SkReader *reader, SkFiles *files, const SkJson *at, const char *text,
                       SkLineup *lineup) {
    SkNames items = {0}; // of their values
    const char *base = NULL;
    for (char *rest = sk_arena_text(&reader->arena, text); rest;) {
        char *value = sk_cut_outside(&rest, ",");
        const char *key = sk_cut_outside(&value, "=");
        if (!*key) {
            sk_json_reject(at, reader->error,
                           "a name is missing; write a lineup such as bt or bt,healer=utility");
        } else if (!value && items.count > 0 && !key[strspn(key, "0123456789")]) {
            sk_json_reject(at, reader->error, "\"%s\": write a decimal point, not a comma", key);
        } else if (!value && base) {
            reject_two_defaults(reader, at, base, key);
        } else if (!value) {
            base = key;
        } else if (sk_names_claim(&items, sk_selector(key), &reader->arena)) {
            items.items[items.count - 1].value = sk_trim(value);
        } else {
            sk_json_reject(at, reader->error, "\"%s\" is repeated; keep one", key);
        }
    }
    if (base && read_base(reader, files, at, base, lineup) && sk_names_get(&items, "all")) {
        reject_two_defaults(reader, at, base, sk_names_get(&items, "all"));
    }
    for (int i = 0; i < items.count; i++) {
        read_assignment(reader, at, sk_arena_text(&reader->arena, items.items[i].name),
                        items.items[i].value, lineup);
    }
}

// Ends the text after its document, and gives the items that follow a comma there, or NULL.
static char *cut_after_document(char *text) {
    const char *end = NULL;
    cJSON *document = sk_cjson_parse(sk_inline_document(text), &end, false);
    char *comma = document && *end == ',' ? text + (end - text) : NULL;
    cJSON_Delete(document);
    if (comma) {
        *comma++ = 0;
    }
    return comma;
}

void sk_lineup_read_text(SkReader *reader, SkFiles *files, const SkJson *at, SkLineup *lineup) {
    char *text = sk_trim(sk_arena_text(&reader->arena, at->node->valuestring));
    const char *label = NULL;
    if (sk_inline_document(text)) {
        const char *items = cut_after_document(text);
        read_base(reader, files, at, text, lineup);
        if (items) {
            read_items(reader, files, at, items, lineup);
        }
        lineup->label = *text == '{' ? NULL : sk_file_label(reader, text);
        return;
    }
    // A file's own name may hold any punctuation.
    char *colon = sk_is_file(text) ? NULL : sk_find_outside(text, ":=,");
    if (colon && *colon == ':') {
        *colon = 0;
        label = sk_trim(text);
        text = sk_trim(colon + 1);
        if (!*label) {
            sk_json_reject(at, reader->error, "the label before the colon is missing");
        }
    }
    const bool is_file = sk_is_file(text);
    if (is_file) {
        read_base(reader, files, at, text, lineup);
    } else {
        read_items(reader, files, at, text, lineup);
    }
    const bool is_name = is_file || (!*sk_find_outside(text, "=,") && !strchr(text, '='));
    lineup->label = label     ? label
                    : is_name ? sk_file_label(reader, text)
                              : sk_paths_portable(text, NULL, &reader->arena);
}

const char *sk_lineup_describe(SkReader *reader, const SkLineup *lineup) {
    const SkLineupEntry *fallback = sk_names_get(&lineup->entries, "all");
    const char *text = sk_brain_use_label(reader, fallback->brain);
    for (int i = 0, described = 0; i < lineup->entries.count; i++) {
        const SkLineupEntry *entry = lineup->entries.items[i].value;
        if (entry == fallback || !entry->brain) {
            continue;
        }
        if (described++ == MOST_ENTRIES_DESCRIBED) {
            return sk_arena_format(&reader->arena, "%s,...", text);
        }
        text = sk_arena_format(&reader->arena, "%s,%s=%s", text, lineup->entries.items[i].name,
                               sk_brain_use_label(reader, entry->brain));
    }
    return text;
}
