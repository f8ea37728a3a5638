// The safetensors reader and writer.
#include "ai/neural/safetensors.h"

#include "sim/base/c_locale.h"
#include "sim/base/json.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are copied as they lie");

enum {
    LENGTH_BYTES = sizeof(uint64_t),
    MAX_HEADER_BYTES = 1 << 20
};

// Tensors of other types may be in a file, unused.
static const struct {
    const char *name;
    size_t size;
} FLOAT_TYPES[] = {{"F32", 4}, {"F16", 2}, {"BF16", 2}, {"F64", 8}};

static size_t float_size(const SkTensor *tensor) {
    for (size_t row = 0; row < SK_COUNT(FLOAT_TYPES); row++) {
        if (strcmp(tensor->dtype, FLOAT_TYPES[row].name) == 0) {
            return FLOAT_TYPES[row].size;
        }
    }
    return 0;
}

bool sk_tensor_has_floats(const SkTensor *tensor) {
    return float_size(tensor) > 0;
}

static double half_value(uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double magnitude = exponent == 31  ? (double)(fraction ? NAN : INFINITY)
                             : exponent == 0 ? fraction * 0x1p-24
                                             : (1024 + fraction) * 0x1p-25 * (1 << exponent);
    return bits >> 15 ? -magnitude : magnitude;
}

double sk_tensor_value(const SkTensor *tensor, size_t index) {
    union {
        double f64;
        float f32;
        uint32_t word;
        uint16_t half;
    } value = {0};
    const size_t size = float_size(tensor);
    memcpy(&value, tensor->bytes + index * size, size);
    if (tensor->dtype[0] == 'B') { // the upper half of an F32
        value.word <<= 16;
        return (double)value.f32;
    }
    return size == 2 ? half_value(value.half) : size == 4 ? (double)value.f32 : value.f64;
}

const char *sk_tensor_shape_text(const SkTensor *tensor, SkArena *arena) {
    const char *text = "";
    for (int axis = 0; axis < tensor->rank; axis++) {
        text = sk_arena_format(arena, "%s%s%zu", text, axis ? ", " : "", tensor->shape[axis]);
    }
    return sk_arena_format(arena, "[%s]", text);
}

const SkTensor *sk_find_tensor(SkTensors tensors, const char *name) {
    for (int index = 0; index < tensors.count; index++) {
        if (strcmp(tensors.items[index].name, name) == 0) {
            return &tensors.items[index];
        }
    }
    return NULL;
}

// Gives their count, or -1.
static int read_sizes(const SkJson *entry, const char *key, int most, size_t *out, SkError *error) {
    const SkJson list = sk_json_get(entry, key);
    if (!sk_json_present(&list, error) || !sk_json_array(&list, error)) {
        return -1;
    }
    int count = 0;
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        int size = 0;
        if (count == most) {
            sk_json_reject(&list, error, "more than the limit of %d numbers", most);
            return -1;
        }
        if (!sk_json_int(&item, 0, INT_MAX, &size, error)) {
            return -1;
        }
        out[count++] = (size_t)size;
    }
    return count;
}

static bool read_tensor(const SkJson *entry, const uint8_t *data, size_t data_size, SkArena *arena,
                        SkTensor *tensor, SkError *error) {
    if (!sk_json_object(entry, error)) {
        return false;
    }
    const SkJson dtype = sk_json_get(entry, "dtype");
    size_t offsets[2] = {0};
    if (!sk_json_present(&dtype, error) || !sk_json_string(&dtype, &tensor->dtype, error)) {
        return false;
    }
    tensor->name = sk_arena_text(arena, entry->key);
    tensor->dtype = sk_arena_text(arena, tensor->dtype);
    tensor->rank = read_sizes(entry, "shape", SK_MAX_TENSOR_RANK, tensor->shape, error);
    const int count = tensor->rank < 0 ? -1 : read_sizes(entry, "data_offsets", 2, offsets, error);
    if (count < 0) {
        return false;
    }
    if (count < 2 || offsets[0] > offsets[1]) {
        return sk_json_reject(entry, error, "\"data_offsets\" must be [begin, end]");
    }
    if (offsets[1] > data_size) {
        return sk_json_reject(entry, error,
                              "its values end at byte %zu of only %zu; the file is cut short",
                              offsets[1], data_size);
    }
    tensor->bytes = data + offsets[0];
    tensor->size = offsets[1] - offsets[0];
    double needed = (double)float_size(tensor); // exact wherever it could equal the size
    for (int axis = 0; axis < tensor->rank; axis++) {
        needed *= (double)tensor->shape[axis];
    }
    return !sk_tensor_has_floats(tensor) || needed == (double)tensor->size ||
           sk_json_reject(entry, error, "%s of shape %s takes %.0f bytes, but it has %zu",
                          tensor->dtype, sk_tensor_shape_text(tensor, arena), needed, tensor->size);
}

static int by_place(const void *first, const void *second) {
    const SkTensor *a = first, *b = second;
    return a->bytes != b->bytes ? (a->bytes > b->bytes ? 1 : -1)
                                : (a->size > b->size) - (a->size < b->size);
}

static int by_name(const void *a, const void *b) {
    return strverscmp(((const SkTensor *)a)->name, ((const SkTensor *)b)->name);
}

// The format allows no overlap and no byte that belongs to no tensor.
static bool check_coverage(SkTensors tensors, const uint8_t *data, size_t data_size,
                           const char *file, SkError *error) {
    qsort(tensors.items, (size_t)tensors.count, sizeof *tensors.items, by_place);
    const uint8_t *end = data;
    for (int index = 0; index < tensors.count; index++) {
        const SkTensor *tensor = &tensors.items[index];
        if (tensor->bytes != end) {
            return sk_reject(error, "%s: the values of \"%.100s\" %s", file, tensor->name,
                             tensor->bytes < end ? "overlap another tensor's" : "follow a gap");
        }
        end += tensor->size;
    }
    return end == data + data_size || sk_reject(error, "%s: %zu bytes follow the last tensor", file,
                                                data_size - (size_t)(end - data));
}

static bool read_header(const SkJson *header, const uint8_t *data, size_t data_size, SkArena *arena,
                        SkTensors *tensors, SkError *error) {
    const int entries = cJSON_GetArraySize(header->node);
    if (entries > SK_MAX_TENSORS) {
        return sk_reject(error, "%s: more than the limit of %d tensors", header->file,
                         SK_MAX_TENSORS);
    }
    *tensors = (SkTensors){SK_NEW(arena, SkTensor, entries + 1), 0};
    for (SkJson entry = sk_json_first(header); entry.node; entry = sk_json_next(&entry)) {
        if (strcmp(entry.key, "__metadata__") != 0 &&
            !read_tensor(&entry, data, data_size, arena, &tensors->items[tensors->count++],
                         error)) {
            return false;
        }
    }
    const bool covered = check_coverage(*tensors, data, data_size, header->file, error);
    qsort(tensors->items, (size_t)tensors->count, sizeof *tensors->items, by_name);
    return covered;
}

bool sk_safetensors_read(const uint8_t *bytes, size_t size, const char *file, SkArena *arena,
                         SkTensors *tensors, SkError *error) {
    if (size <= LENGTH_BYTES || bytes[LENGTH_BYTES] != '{') {
        return sk_reject(
            error, "%s: not a safetensors file; write one with safetensors' save_file()", file);
    }
    uint64_t length;
    memcpy(&length, bytes, sizeof length);
    if (length > MAX_HEADER_BYTES || length > size - LENGTH_BYTES) {
        return sk_reject(error, "%s: its header claims %ju bytes, more than %s", file,
                         (uintmax_t)length,
                         length > MAX_HEADER_BYTES ? "the limit of 1 MB" : "the file has");
    }
    const uint8_t *text = bytes + LENGTH_BYTES;
    if (memchr(text, 0, length)) {
        return sk_reject(error, "%s: its header holds zero bytes, so it is not JSON", file);
    }
    cJSON *header = sk_json_parse(sk_arena_format(arena, "%.*s", (int)length, text), file, error);
    const SkJson root = sk_json_root(header, file);
    const bool ok = header && read_header(&root, text + length, size - LENGTH_BYTES - length, arena,
                                          tensors, error);
    cJSON_Delete(header);
    return ok;
}

static void add_sizes(cJSON *entry, const char *key, const size_t *sizes, int count) {
    cJSON *list = cJSON_AddArrayToObject(entry, key);
    for (int index = 0; index < count; index++) {
        cJSON_AddItemToArray(list, cJSON_CreateNumber((double)sizes[index]));
    }
}

uint8_t *sk_safetensors_write(SkTensors tensors, SkArena *arena, size_t *size) {
    cJSON *header = sk_allocated(cJSON_CreateObject());
    size_t data_size = 0;
    for (const SkTensor *tensor = tensors.items; tensor < tensors.items + tensors.count; tensor++) {
        cJSON *entry = cJSON_AddObjectToObject(header, tensor->name);
        cJSON_AddStringToObject(entry, "dtype", tensor->dtype);
        add_sizes(entry, "shape", tensor->shape, tensor->rank);
        add_sizes(entry, "data_offsets", (size_t[]){data_size, data_size + tensor->size}, 2);
        data_size += tensor->size;
    }
    char *text = sk_cjson_print(header);
    const size_t text_size = strlen(text);
    const uint64_t length = (text_size + 7) / 8 * 8; // padded with spaces, to align the values
    *size = LENGTH_BYTES + length + data_size;
    uint8_t *bytes = SK_NEW(arena, uint8_t, *size), *end = mempcpy(bytes, &length, sizeof length);
    memset(mempcpy(end, text, text_size), ' ', length - text_size);
    end += length;
    for (int index = 0; index < tensors.count; index++) {
        end = mempcpy(end, tensors.items[index].bytes, tensors.items[index].size);
    }
    cJSON_free(text);
    cJSON_Delete(header);
    return bytes;
}
