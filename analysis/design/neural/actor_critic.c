// Makes, runs, differentiates and exports an actor-critic.
#include "analysis/design/neural/actor_critic.h"

#include <string.h>

enum {
    HIDDEN_LAYERS = 2,
    FIRST_UNITS = 64,
    SECOND_UNITS = 32
};

// `widths` begins with the count of inputs, and ends with that of actions.
static ActorCritic allocate(const int *widths, int layer_count, SkActivation activation,
                            SkArena *arena) {
    ActorCritic model = {.layer_count = layer_count,
                         .action_count = widths[layer_count],
                         .activation = activation,
                         .isa = sk_isa()};
    for (int index = 0; index < layer_count; index++) {
        const int inputs = widths[index], outputs = widths[index + 1] + (index + 1 == layer_count);
        model.layers[index] = sk_affine_shape(inputs, outputs);
        model.weight_count += sk_affine_floats(&model.layers[index]);
        model.unit_count += model.layers[index].stride;
        if (index > 0) {
            model.transposed[index] = sk_affine_create(outputs, inputs, arena);
        }
    }
    float *rows = model.weights = sk_aligned_floats(3 * model.weight_count, arena);
    for (int index = 0; index < layer_count; index++) {
        model.layers[index].rows = rows;
        rows += sk_affine_floats(&model.layers[index]);
    }
    return model;
}

// The row after the inputs' is the biases.
static float *weight_at(const SkAffine *layer, int input, int output) {
    return layer->rows + (ptrdiff_t)input * layer->stride + output;
}

float *actor_critic_bias(const ActorCritic *model, int action) {
    const SkAffine *last = &model->layers[model->layer_count - 1];
    return weight_at(last, last->inputs, action);
}

ActorCritic actor_critic_create(int inputs, int actions, SkPcg *rng, SkArena *arena) {
    const int widths[HIDDEN_LAYERS + 2] = {inputs, FIRST_UNITS, SECOND_UNITS, actions};
    const ActorCritic model = allocate(widths, HIDDEN_LAYERS + 1, SK_RELU, arena);
    for (int index = 0; index <= HIDDEN_LAYERS; index++) {
        const SkAffine *layer = &model.layers[index];
        // He's uniform initialisation.
        const float bound = sqrtf(6 / (float)layer->inputs) * (index == HIDDEN_LAYERS ? 0.01f : 1);
        for (int input = 0; input < layer->inputs; input++) {
            for (int output = 0; output < layer->outputs; output++) {
                *weight_at(layer, input, output) = bound * (2 * sk_pcg_unit(rng) - 1);
            }
        }
    }
    return model;
}

ActorCritic actor_critic_from(const SkNetwork *network, float temperature, SkArena *arena) {
    const int count = network->layer_count;
    int widths[SK_MAX_LAYERS + 1] = {network->layers[0].input.inputs};
    for (int index = 0; index < count; index++) {
        widths[index + 1] = network->layers[index].width;
    }
    const ActorCritic model =
        allocate(widths, count, count > 1 ? network->layers[0].activation : SK_RELU, arena);
    for (int index = 0; index < count; index++) {
        const SkAffine *given = &network->layers[index].input;
        for (int input = 0; input <= given->inputs; input++) {
            for (int output = 0; output < given->outputs; output++) {
                *weight_at(&model.layers[index], input, output) =
                    *weight_at(given, input, output) / (index + 1 == count ? temperature : 1);
            }
        }
    }
    return model;
}

// The layer's rows from `first` to before `end`, with a row for each output, as PyTorch has them.
static SkTensor tensor_of(const char *name, const SkAffine *layer, int outputs, int first, int end,
                          SkArena *arena) {
    const size_t shape[] = {(size_t)outputs, (size_t)(end - first)};
    float *values = SK_NEW(arena, float, shape[0] * shape[1]), *next = values;
    for (int output = 0; output < outputs; output++) {
        for (int input = first; input < end; input++) {
            *next++ = sk_clamp(*weight_at(layer, input, output), -SK_MAX_WEIGHT, SK_MAX_WEIGHT);
        }
    }
    return (SkTensor){name,
                      "F32",
                      first == 0 ? 2 : 1,
                      {shape[0], shape[1]},
                      (const uint8_t *)values,
                      shape[0] * shape[1] * sizeof *values};
}

const uint8_t *actor_critic_export(const ActorCritic *model, SkArena *arena, size_t *size) {
    SkTensor items[2 * SK_MAX_LAYERS];
    SkTensors tensors = {items, 0};
    for (int index = 0; index < model->layer_count; index++) {
        const SkAffine *layer = &model->layers[index];
        const int outputs = layer->outputs - (index + 1 == model->layer_count);
        // Numbered as in a Sequential, where the activations count too.
        items[tensors.count++] = tensor_of(sk_arena_format(arena, "%d.weight", 2 * index), layer,
                                           outputs, 0, layer->inputs, arena);
        items[tensors.count++] = tensor_of(sk_arena_format(arena, "%d.bias", 2 * index), layer,
                                           outputs, layer->inputs, layer->inputs + 1, arena);
    }
    return sk_safetensors_write(tensors, arena, size);
}

float *actor_critic_forward(const ActorCritic *model, const float *input, float *units) {
    for (int index = 0;; index++) {
        const bool is_last = index + 1 == model->layer_count;
        SK_ISA_PICK(model->isa, sk_affine_apply)
        (&model->layers[index], is_last ? SK_NO_ACTIVATION : model->activation, input, units);
        if (is_last) {
            return units;
        }
        input = units;
        units += model->layers[index].stride;
    }
}

void actor_critic_backward(const ActorCritic *model, const float *input, float *units,
                           float *gradient) {
    float *deltas = units + model->unit_count - model->layers[model->layer_count - 1].stride;
    for (int index = model->layer_count - 1;; index--) {
        SkAffine sums = model->layers[index];
        sums.rows = gradient + (sums.rows - model->weights);
        const int width = index > 0 ? model->layers[index - 1].stride : 0;
        float *before = deltas - width;
        SK_ISA_PICK(model->isa, sk_affine_add_outer)(&sums, index > 0 ? before : input, deltas);
        if (index == 0) {
            return;
        }
        _Alignas(64) float passed[SK_MAX_LAYER_WIDTH];
        SK_ISA_PICK(model->isa, sk_affine_apply)
        (&model->transposed[index], SK_NO_ACTIVATION, deltas, passed);
        const bool is_relu = model->activation == SK_RELU;
        SK_EACH(unit, width) {
            const float output = before[unit];
            before[unit] = passed[unit] * (is_relu ? (float)(output > 0) : 1 - output * output);
        }
        deltas = before;
    }
}

void actor_critic_transpose(ActorCritic *model) {
    for (int index = 1; index < model->layer_count; index++) {
        const SkAffine *layer = &model->layers[index];
        for (int input = 0; input < layer->inputs; input++) {
            for (int output = 0; output < layer->outputs; output++) {
                *weight_at(&model->transposed[index], output, input) =
                    *weight_at(layer, input, output);
            }
        }
    }
}

static float length_of(const float *vector, size_t count) {
    float sums[SK_ROW_MULTIPLE] = {0}, total = 0;
    for (size_t first = 0; first < count; first += SK_ROW_MULTIPLE) {
        for (size_t lane = 0; lane < SK_ROW_MULTIPLE; lane++) {
            sums[lane] += vector[first + lane] * vector[first + lane];
        }
    }
    for (size_t lane = 0; lane < SK_ROW_MULTIPLE; lane++) {
        total += sums[lane];
    }
    return sqrtf(total);
}

// With these decays, the moments' biases from starting at 0 nearly cancel, so they stay.
void actor_critic_step(ActorCritic *model, const float *gradient, float longest, float rate) {
    const float mean_decay = 0.9f, square_decay = 0.99f, epsilon = 1e-6f;
    const float tiny = 1e-15f; // keeps the moments of unused weights out of the slow denormals
    const float length = length_of(gradient, model->weight_count);
    if (!isfinite(length)) {
        return;
    }
    const float scale = longest / sk_max(length, longest);
    float *weights = model->weights, *means = weights + model->weight_count,
          *squares = means + model->weight_count;
    SK_EACH(index, (int)model->weight_count) {
        const float slope = gradient[index] * scale;
        const float mean = mean_decay * means[index] + (1 - mean_decay) * slope;
        means[index] = fabsf(mean) > tiny ? mean : 0;
        squares[index] =
            square_decay * squares[index] + (1 - square_decay) * (slope * slope + tiny * tiny);
        weights[index] -= rate * means[index] / (sqrtf(squares[index]) + epsilon);
    }
}
