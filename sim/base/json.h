// Strict reading of JSON, with messages that name the file and the place.
// Keys and names match in any letter case.
#pragma once

#include "sim/base/error.h"

#include <cjson/cJSON.h>

enum {
    SK_MAX_NESTING = 200,
    SK_MAX_VALUES = 1000000 // in one file
};

// A value and the way to it. It points to its parent, which must outlive it.
typedef struct SkJson {
    const cJSON *node; // NULL for an absent key
    const char *file;
    const struct SkJson *parent;
    const char *key; // NULL for the root and for items of an array
    int index;
} SkJson;

// Both refuse repeated keys, trailing text, deep nesting and an escaped NUL. Release with
// cJSON_Delete().
cJSON *sk_json_parse(const char *text, const char *file, SkError *error);
cJSON *sk_json_load(const char *path, SkError *error);
// NULL for bad syntax or an escaped NUL, with no message and no other check.
cJSON *sk_json_try_parse(const char *text);

SkJson sk_json_root(const cJSON *node, const char *file);
SkJson sk_json_get(const SkJson *object, const char *key);
// The members of an object or the items of an array:
//     for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item))
SkJson sk_json_first(const SkJson *container);
SkJson sk_json_next(const SkJson *item);

// Adds `file: red.agents[2].type: message` and returns false.
bool sk_json_reject(const SkJson *at, SkError *error, const char *format, ...) SK_PRINTF(3, 4);

// Each of these rejects a value of another kind, and leaves `out` alone when the key is absent.
bool sk_json_present(const SkJson *at, SkError *error);
bool sk_json_array(const SkJson *at, SkError *error);
bool sk_json_object(const SkJson *at, SkError *error);
// An object with no keys but these, which end with NULL.
bool sk_json_keys(const SkJson *at, const char *const *keys, SkError *error);
bool sk_json_float(const SkJson *at, float low, float high, float *out, SkError *error);
bool sk_json_int(const SkJson *at, int low, int high, int *out, SkError *error);
bool sk_json_bool(const SkJson *at, bool *out, SkError *error);
bool sk_json_string(const SkJson *at, const char **out, SkError *error);
// The index of the table row that starts with the given name; `what` is a noun for messages.
bool sk_json_choice(const SkJson *at, const char *what, const void *rows, size_t count,
                    size_t row_size, int *out, SkError *error);
