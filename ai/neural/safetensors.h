// Reads and writes the safetensors format: a header's length in 8 bytes, a JSON header that names
// the tensors, and their values, little-endian and row by row.
#pragma once

#include "sim/base/error.h"

#include <stdint.h>

enum {
    SK_MAX_TENSORS = 1024,
    SK_MAX_TENSOR_RANK = 8
};

typedef struct {
    const char *name, *dtype;
    int rank;
    size_t shape[SK_MAX_TENSOR_RANK];
    const uint8_t *bytes;
    size_t size; // in bytes
} SkTensor;

typedef struct {
    SkTensor *items;
    int count;
} SkTensors;

// The tensors point into `bytes`, and are sorted by name, with numbers in names by their value.
// `file` is for messages.
bool sk_safetensors_read(const uint8_t *bytes, size_t size, const char *file, SkArena *arena,
                         SkTensors *tensors, SkError *error);
// A file of these tensors, in this order.
uint8_t *sk_safetensors_write(SkTensors tensors, SkArena *arena, size_t *size);

// NULL if there is none.
const SkTensor *sk_find_tensor(SkTensors tensors, const char *name);
// Whether its dtype is F32, F16, BF16 or F64.
bool sk_tensor_has_floats(const SkTensor *tensor);
// A value of a tensor that has floats.
double sk_tensor_value(const SkTensor *tensor, size_t index);
// Such as "[64, 140]".
const char *sk_tensor_shape_text(const SkTensor *tensor, SkArena *arena);
