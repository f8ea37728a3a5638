// Reads a moment's fields, and writes a moment into a match's definition.
#include "game/fork/moment.h"

#include "sim/load/files/canonical_json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// JSON's numbers don't hold 64 bits, so these are strings.
static bool read_uint64(const SkJson *moment, const char *key, int base, uint64_t *out,
                        SkError *error) {
    const SkJson at = sk_json_get(moment, key);
    const char *text = "";
    char *end = NULL;
    if (!sk_json_present(&at, error) || !sk_json_string(&at, &text, error)) {
        return false;
    }
    errno = 0;
    *out = strtoull(text, &end, base);
    return (!errno && end > text && !*end) ||
           sk_json_reject(&at, error, "is damaged; save the moment again with `fork --save`");
}

static bool read_count(const SkJson *moment, const char *key, int least, int *out, SkError *error) {
    const SkJson at = sk_json_get(moment, key);
    return sk_json_present(&at, error) && sk_json_int(&at, least, INT32_MAX, out, error);
}

bool sk_moment_read(const SkJson *at, SkMoment *moment, SkError *error) {
    int number = 0;
    const bool ok = read_uint64(at, "seed", 10, &moment->seed, error) &&
                    read_count(at, "number", 1, &number, error) &&
                    read_count(at, "tick", 0, &moment->tick, error);
    moment->number = (uint64_t)number;
    return ok;
}

bool sk_moment_read_hash(const SkJson *at, uint64_t *hash, SkError *error) {
    return read_uint64(at, "hash", 16, hash, error);
}

void sk_moment_write(const SkMatchSpec *spec, cJSON *definition) {
    if (!spec->plan.moment) {
        return;
    }
    cJSON *moment = sk_allocated(cJSON_Duplicate(spec->plan.moment->node, true));
    cJSON *past = cJSON_DetachItemFromObject(moment, "past");
    cJSON_DeleteItemFromObject(moment, "layout");
    // The scenario's hash must cover the past, but not its labels.
    cJSON *labels = cJSON_DetachItemFromObject(past, "labels");
    cJSON *earlier = cJSON_DetachItemFromObject(past, "past");
    char content[sizeof "0123456789abcdef"];
    snprintf(content, sizeof content, "%016" PRIx64, sk_canonical_hash(past));
    cJSON_AddItemToObject(past, "labels", labels);
    cJSON_AddItemToObject(past, "past", earlier);
    cJSON_AddStringToObject(moment, "past", content);
    cJSON_AddItemToObject(cJSON_GetObjectItem(definition, "scenario"), "moment", moment);
    cJSON_AddItemToObject(definition, "past", past);
}
