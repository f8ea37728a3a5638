// A small neural network: dense layers and at most one GRU. Every sum runs in the order of its
// inputs and nothing calls libm, so all processors give the same bits.
#pragma once

#include "ai/neural/safetensors.h"
#include "sim/base/math/isa.h"

enum {
    SK_MAX_LAYERS = 16,
    SK_MAX_LAYER_INPUTS = 4096,
    SK_MAX_LAYER_WIDTH = 1024,
    SK_MAX_GRU_WIDTH = 256,
    SK_MAX_WEIGHT = 1000000, // in magnitude; with inputs as small, no sum can overflow
    SK_ROW_MULTIPLE = 16     // floats in the widest vector
};

typedef enum {
    SK_RELU,
    SK_TANH,
    SK_NO_ACTIVATION
} SkActivation;

// An affine map. Each input has a row of weights, and the biases are one more row. Rows are padded
// with zeros to `stride`.
typedef struct {
    int inputs, outputs, stride;
    float *rows;
} SkAffine;

typedef struct {
    SkAffine input;     // in a GRU: to the reset gate, the update gate and the candidate, in turn
    SkAffine recurrent; // the same from a GRU's state; no `rows` in a dense layer
    int width;
    SkActivation activation;
} SkLayer;

typedef struct {
    SkLayer layers[SK_MAX_LAYERS];
    int layer_count;
    int state_size; // floats; 0 without a GRU
    SkIsa isa;
} SkNetwork;

typedef struct {
    SkTensors tensors;
    const char *const *layers; // their names, in order; NULL for all, in the order of the tensors
    int layer_count;
    SkActivation activation; // after each dense layer but the last
    int inputs, outputs;
    const char *file; // for messages
} SkNetworkDef;

// Reads layers as PyTorch names their tensors. `used` gets the tensors that were read, in
// `scratch`.
bool sk_network_load(const SkNetworkDef *def, SkArena *arena, SkArena *scratch, SkNetwork *network,
                     SkTensors *used, SkError *error);

// Zeroed, and aligned for the widest vector.
float *sk_aligned_floats(size_t count, SkArena *arena);
// Without `rows`.
SkAffine sk_affine_shape(int inputs, int outputs);
// All zeros.
SkAffine sk_affine_create(int inputs, int outputs, SkArena *arena);

// Of its rows, with the biases and the padding.
static inline size_t sk_affine_floats(const SkAffine *affine) {
    return (size_t)(affine->inputs + 1) * (size_t)affine->stride;
}

// Updates `state`. `output` has room for the last layer's stride, as SK_MAX_LAYER_WIDTH floats
// have.
SK_ISA_DECLARE(void, sk_network_run,
               (const SkNetwork *network, const float *input, float *state, float *output))
// Writes `stride` outputs.
SK_ISA_DECLARE(void, sk_affine_apply,
               (const SkAffine *affine, SkActivation activation, const float *input, float *output))
// For training: adds each input times `deltas` to its row, and `deltas` to the biases.
SK_ISA_DECLARE(void, sk_affine_add_outer,
               (const SkAffine *sums, const float *input, const float *deltas))
// The softmax of the logits over the temperature; 0 where the mask is, which must allow something.
SK_ISA_DECLARE(void, sk_masked_softmax,
               (const float *logits, const uint8_t *mask, int count, float temperature,
                float *chances))
