// Strict reading of JSON, with messages that name the file and the place.
// Keys and names match in any letter case.
#pragma once

#include "sim/base/error.h"

enum {
    SK_MAX_NESTING = 200,
    SK_MAX_VALUES = 1000000 // in one file
};

// NULL for bad syntax or an escaped NUL, with no message and no other check.
cJSON *sk_json_try_parse(const char *text);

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
