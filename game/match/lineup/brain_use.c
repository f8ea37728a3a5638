// A lineup's use of a brain, such as `bt(flee_below=0.4)`: parses it, merges its values, labels it.
#include "game/match/lineup/lineup.h"
#include "sim/base/c_locale.h"
#include "sim/base/portable_paths.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char *sk_find_outside(char *text, const char *wanted) {
    for (int depth = 0; *text && (depth > 0 || !strchr(wanted, *text)); text++) {
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
    }
    return text;
}

char *sk_cut_outside(char **rest, const char *separator) {
    char *piece = *rest, *end = sk_find_outside(piece, separator);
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
    char *name = sk_trim(sk_arena_text(&reader->arena, whole)), *open = find_values(name);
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

const char *sk_file_label(SkReader *reader, const char *name) {
    if (sk_inline_document(name)) {
        return sk_paths_portable(sk_inline_label(name, &reader->arena), NULL, &reader->arena);
    }
    const char *dot = strrchr(name, '.');
    return strchr(name, '/') || (dot && strcasecmp(dot, ".json") == 0)
               ? sk_path_stem(name, &reader->arena)
               : name;
}

const SkJson *sk_brain_use_name(const SkBrainUse *use) {
    while (use && !use->name) {
        use = use->under;
    }
    return use ? use->name : NULL;
}

const SkJson *sk_brain_use_values(SkReader *reader, const SkBrainUse *use) {
    if (!use->with) {
        return NULL;
    }
    cJSON *values = cJSON_CreateObject();
    SkNames given = {0};
    for (const SkBrainUse *layer = use; layer->with; layer = layer->under) {
        for (const SkJson *value = sk_first_member(reader, layer->with); value;
             value = sk_next_entry(reader, value)) {
            if (sk_names_claim(&given, value->key, &reader->arena)) {
                cJSON_AddItemToObject(values, value->key, cJSON_Duplicate(value->node, true));
            }
        }
    }
    return sk_reader_adopt(reader, use->with, values);
}

const char *sk_brain_use_label(SkReader *reader, const SkBrainUse *use) {
    const char *label = sk_file_label(reader, sk_brain_use_name(use)->node->valuestring);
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
