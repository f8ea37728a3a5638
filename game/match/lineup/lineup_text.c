// Lineups and brains in the command line's form: `careful:bt(flee_below=0.6),healer=utility`.
#include "game/match/lineup/lineup.h"

#include "sim/base/c_locale.h"
#include "sim/base/portable_paths.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_ENTRIES_DESCRIBED = 4
};

static char *copy_of(SkReader *reader, const char *text) {
    return sk_arena_text(&reader->arena, text);
}

// The first of these characters that is outside all brackets, or the end of the text.
static char *find_outside(char *text, const char *wanted) {
    for (int depth = 0; *text && (depth > 0 || !strchr(wanted, *text)); text++) {
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
    }
    return text;
}

char *sk_cut_outside(char **rest, const char *separator) {
    char *piece = *rest, *end = find_outside(piece, separator);
    *rest = *end ? end + 1 : NULL;
    *end = 0;
    return sk_trim(piece);
}

static const SkJson *read_values(SkReader *reader, const SkJson *at, char *list) {
    cJSON *values = cJSON_CreateObject();
    const SkJson *with = sk_reader_adopt(reader, at, values);
    SkNames given = {0};
    for (char *rest = *sk_trim(list) ? list : NULL; rest;) {
        char *value = sk_cut_outside(&rest, ",");
        const char *key = sk_cut_outside(&value, "=");
        const SkJson place = {.file = at->file, .parent = with, .key = key};
        if (!value || !*key) {
            sk_json_reject(at, reader->error, "\"%s\": write %s", key,
                           isdigit((unsigned char)*key) && given.count
                               ? "a decimal point, not a comma"
                               : "NAME=VALUE, as in bt(flee_below=0.4)");
        } else if (!sk_names_claim(&given, key, &reader->arena)) {
            sk_json_reject(&place, reader->error, "is repeated; keep one");
        } else {
            cJSON_AddItemToObject(values, key,
                                  sk_parse_typed_value(sk_trim(value), &place, reader->error));
        }
    }
    return with;
}

// The bracket that the last character closes, or NULL. Others are part of a name: `bt (2).json`.
static char *find_values(char *text) {
    int depth = 0;
    for (size_t i = strlen(text); i-- > 0;) {
        depth += (text[i] == ')') - (text[i] == '(');
        if (depth <= 0) {
            return depth == 0 && text[i] == '(' ? text + i : NULL;
        }
    }
    return NULL;
}

SkBrainUse *sk_read_brain_use(SkReader *reader, const SkJson *at) {
    const char *whole = NULL;
    if (!sk_json_string(at, &whole, reader->error)) {
        return NULL;
    }
    char *name = sk_trim(copy_of(reader, whole)), *open = find_values(name);
    if (!open && strchr(name, '(') && !strchr(name, ')') && !sk_inline_document(name)) {
        sk_json_reject(at, reader->error, "\"%s\" lacks its closing bracket", whole);
        return NULL;
    }
    const SkJson *with = NULL;
    if (open) {
        *open = *strrchr(open, ')') = 0;
        with = read_values(reader, at, open + 1);
    }
    if (!*sk_trim(name)) {
        sk_json_reject(at, reader->error, "a brain's name is missing; write one, such as bt");
        return NULL;
    }
    SkBrainUse *uses = SK_NEW(&reader->arena, SkBrainUse, 2);
    uses[0].name = sk_reader_adopt(reader, at, cJSON_CreateString(name));
    uses[1] = (SkBrainUse){.with = with, .under = uses};
    return with ? &uses[1] : uses;
}

static const char *file_label(SkReader *reader, const char *name) {
    if (sk_inline_document(name)) {
        return sk_paths_portable(sk_inline_label(name, &reader->arena), NULL, &reader->arena);
    }
    const char *dot = strrchr(name, '.');
    return strchr(name, '/') || (dot && strcasecmp(dot, ".json") == 0)
               ? sk_path_stem(name, &reader->arena)
               : name;
}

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
    for (char *rest = copy_of(reader, text); rest;) {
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
        read_assignment(reader, at, copy_of(reader, items.items[i].name), items.items[i].value,
                        lineup);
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
    char *text = sk_trim(copy_of(reader, at->node->valuestring));
    const char *label = NULL;
    if (sk_inline_document(text)) {
        const char *items = cut_after_document(text);
        read_base(reader, files, at, text, lineup);
        if (items) {
            read_items(reader, files, at, items, lineup);
        }
        lineup->label = *text == '{' ? NULL : file_label(reader, text);
        return;
    }
    // A file's own name may hold any punctuation.
    char *colon = sk_is_file(text) ? NULL : find_outside(text, ":=,");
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
    const bool is_name = is_file || (!*find_outside(text, "=,") && !strchr(text, '='));
    lineup->label = label     ? label
                    : is_name ? file_label(reader, text)
                              : sk_paths_portable(text, NULL, &reader->arena);
}

const char *sk_brain_use_label(SkReader *reader, const SkBrainUse *use) {
    const char *label = file_label(reader, sk_brain_use_name(use)->node->valuestring);
    const SkJson *values = sk_brain_use_values(reader, use);
    if (!values || !values->node->child) {
        return label;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    for (const cJSON *value = values->node->child; value; value = value->next) {
        char *printed = sk_cjson_print(value);
        fprintf(out, ",%s=%s", value->string, printed);
        free(printed);
    }
    fclose(out);
    label = sk_arena_format(&reader->arena, "%s(%s)", label, text + 1);
    free(text);
    return label;
}

const char *sk_lineup_describe(SkReader *reader, const SkLineup *lineup) {
    const SkEntry *fallback = sk_names_get(&lineup->entries, "all");
    const char *text = sk_brain_use_label(reader, fallback->brain);
    for (int i = 0, described = 0; i < lineup->entries.count; i++) {
        const SkEntry *entry = lineup->entries.items[i].value;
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
