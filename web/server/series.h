// The replay page's bulk data, packed small. replay/unpack.js is the other half.
#pragma once

#include "analysis/document/name_list.h"
#include "sim/base/json.h"

#include <stdint.h>

// Records of whole numbers, each stored as its differences from the record before, so what stays
// the same costs nothing. A zeroed one is empty.
typedef struct {
    int32_t *values; // the latest at each place
    size_t value_capacity, reached;
    size_t length, unchanged; // of the record so far, and its last values that were the same
    size_t total;
    uint8_t *bytes;
    size_t size, capacity;
} Series;

void series_put(Series *series, const int32_t *values, size_t count);
void series_end_record(Series *series);
// Releases the series.
cJSON *series_finish(Series *series);

#define SERIES_PUT(series, ...)                                                                    \
    series_put(series, (const int32_t[]){__VA_ARGS__}, SK_COUNT(((const int32_t[]){__VA_ARGS__})))

// Deflated, as a base64 string.
cJSON *web_packed(const void *bytes, size_t size);

// Numbers each different text, from 0. A zeroed one is empty.
typedef struct {
    NameList list;
    SkArena arena;
} Texts;

// NULL is -1.
int32_t texts_number(Texts *texts, const char *text);
// A packed JSON array.
cJSON *texts_packed(const Texts *texts);
void texts_free(Texts *texts);
