// Writes and hashes canonical JSON.
#include "sim/load/files/canonical_json.h"

#include "sim/base/c_locale.h"
#include "sim/base/math/ticks.h"
#include "sim/base/name_table.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

enum {
    NUMBER_BYTES = 32
};

bool sk_is_note(const cJSON *member) {
    return member->string && cJSON_IsString(member) && strcasecmp(member->string, "note") == 0;
}

static cJSON *exact_number(double value) {
    char text[NUMBER_BYTES];
    sk_snprintf(text, sizeof text, "%.*g", DBL_DIG, value);
    if (sk_strtod(text, NULL) != value) {
        sk_snprintf(text, sizeof text, "%.*g", DBL_DECIMAL_DIG, value);
    }
    return cJSON_CreateRaw(isinf(value) ? (value < 0 ? "-1e999" : "1e999") : text);
}

static int compare_members(const void *a, const void *b) {
    return strcasecmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static cJSON *canonical_copy(const cJSON *node, bool lower_keys);

static cJSON *canonical_object(const cJSON *object, bool lower_keys) {
    const cJSON **members = sk_alloc((size_t)cJSON_GetArraySize(object), sizeof(void *));
    size_t count = 0;
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!sk_is_note(member)) {
            members[count++] = member;
        }
    }
    qsort(members, count, sizeof(void *), compare_members);
    cJSON *copy = cJSON_CreateObject();
    for (size_t i = 0; i < count; i++) {
        cJSON *member = sk_allocated(canonical_copy(members[i], lower_keys));
        cJSON_AddItemToObject(copy, members[i]->string, member);
        if (lower_keys) {
            sk_lower_case(member->string);
        }
    }
    free(members);
    return copy;
}

static cJSON *canonical_copy(const cJSON *node, bool lower_keys) {
    if (cJSON_IsObject(node)) {
        return canonical_object(node, lower_keys);
    }
    if (cJSON_IsArray(node)) {
        cJSON *copy = cJSON_CreateArray();
        for (const cJSON *item = node->child; item; item = item->next) {
            cJSON_AddItemToArray(copy, canonical_copy(item, lower_keys));
        }
        return copy;
    }
    return cJSON_IsNumber(node) ? exact_number(node->valuedouble) : cJSON_Duplicate(node, false);
}

static char *print(const cJSON *document, bool lower_keys) {
    cJSON *copy = canonical_copy(document, lower_keys);
    char *text = sk_cjson_print(copy);
    cJSON_Delete(copy);
    return text;
}

char *sk_canonical_text(const cJSON *document) {
    return print(document, false);
}

uint64_t sk_canonical_hash(const cJSON *document) {
    char *text = print(document, true);
    const uint64_t hash = XXH3_64bits(text, strlen(text));
    free(text);
    return hash;
}

cJSON *sk_write_float(float value) {
    char text[NUMBER_BYTES];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        sk_snprintf(text, sizeof text, "%.*g", digits, (double)value);
        const double shorter = sk_strtod(text, NULL);
        if ((float)shorter == value) {
            return cJSON_CreateNumber(shorter);
        }
    }
    return cJSON_CreateNumber((double)value);
}

cJSON *sk_write_point(SkVec2 point) {
    cJSON *pair = cJSON_CreateArray();
    cJSON_AddItemToArray(pair, sk_write_float(point.x));
    cJSON_AddItemToArray(pair, sk_write_float(point.y));
    return pair;
}

cJSON *sk_write_ticks(int32_t ticks) {
    return cJSON_CreateNumber((double)ticks / SK_TICKS_PER_SECOND);
}
