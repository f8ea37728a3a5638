// Packs series of integer records, and a table of texts, for the replay page.
#include "web/server/series.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    LONGEST_VARINT = 10,
    DEFLATE_LEVEL = 4 // higher ones take much longer for a few per cent
};

static void put_varint(Series *series, uint64_t value) {
    series->bytes = sk_reserve(series->bytes, &series->capacity, series->size + LONGEST_VARINT, 1);
    for (; value >= 0x80; value >>= 7) {
        series->bytes[series->size++] = (uint8_t)(value | 0x80);
    }
    series->bytes[series->size++] = (uint8_t)value;
}

// An even number is twice a run of unchanged values, and the zigzag-coded difference of the next
// follows it. An odd one is such a run, plus 1, that ends the record.
void series_put(Series *series, const int32_t *values, size_t count) {
    series->values = sk_reserve(series->values, &series->value_capacity, series->length + count,
                                sizeof *series->values);
    for (; series->reached < series->length + count; series->reached++) {
        series->values[series->reached] = 0;
    }
    for (size_t i = 0; i < count; i++) {
        int32_t *latest = &series->values[series->length++];
        const uint32_t difference = (uint32_t)values[i] - (uint32_t)*latest;
        if (difference) {
            put_varint(series, 2 * series->unchanged);
            put_varint(series, difference << 1 ^ -(difference >> 31));
            *latest = values[i];
        }
        series->unchanged = difference ? 0 : series->unchanged + 1;
    }
}

void series_end_record(Series *series) {
    put_varint(series, 2 * series->unchanged + 1);
    series->total += series->length;
    series->length = series->unchanged = 0;
}

cJSON *series_finish(Series *series) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "total", (double)series->total);
    cJSON_AddNumberToObject(json, "longest", (double)series->reached);
    cJSON_AddItemToObject(json, "bytes", web_packed(series->bytes, series->size));
    free(series->values);
    free(series->bytes);
    *series = (Series){0};
    return json;
}

cJSON *web_packed(const void *bytes, size_t size) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uLongf length = compressBound(size);
    uint8_t *deflated = sk_alloc(length + 1, 1);
    sk_allocated(compress2(deflated, &length, bytes, size, DEFLATE_LEVEL) == Z_OK ? deflated
                                                                                  : NULL);
    const size_t digits = (8 * length + 5) / 6;
    char *text = sk_alloc(digits + 1, 1);
    for (size_t i = 0; i < digits; i++) {
        const uint8_t *pair = &deflated[6 * i / 8];
        text[i] = DIGITS[(pair[0] << 8 | pair[1]) >> (10 - 6 * i % 8) & 63];
    }
    cJSON *json = cJSON_CreateString(text);
    free(text);
    free(deflated);
    return json;
}

int32_t texts_number(Texts *texts, const char *text) {
    return text ? (int32_t)name_list_add(&texts->list, &texts->arena, text) : -1;
}

cJSON *texts_packed(const Texts *texts) {
    cJSON *array = texts->list.count
                       ? cJSON_CreateStringArray(texts->list.names, (int)texts->list.count)
                       : cJSON_CreateArray();
    char *json = sk_allocated(cJSON_PrintUnformatted(array));
    cJSON *packed = web_packed(json, strlen(json));
    free(json);
    cJSON_Delete(array);
    return packed;
}

void texts_free(Texts *texts) {
    sk_arena_free(&texts->arena);
}
