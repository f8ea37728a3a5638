// Makes a network from tensors that are named as in a PyTorch state dict, and checks them.
#include "ai/neural/network.h"

#include <math.h>
#include <string.h>

// The ends of a layer's tensors' names, after its own.
typedef struct {
    const char *weight, *bias, *recurrent_weight, *recurrent_bias;
} Naming;

static const Naming NAMINGS[] = {
    {"weight", "bias", NULL, NULL},                               // Linear
    {"weight_ih", "bias_ih", "weight_hh", "bias_hh"},             // GRUCell
    {"weight_ih_l0", "bias_ih_l0", "weight_hh_l0", "bias_hh_l0"}, // GRU
};

typedef struct {
    const SkNetworkDef *def;
    SkArena *arena, *scratch;
    SkTensors *used;
    SkError *error;
} Loader;

float *sk_aligned_floats(size_t count, SkArena *arena) {
    float *floats = SK_NEW(arena, float, count + SK_ROW_MULTIPLE);
    return floats + -(uintptr_t)floats / sizeof(float) % SK_ROW_MULTIPLE;
}

SkAffine sk_affine_shape(int inputs, int outputs) {
    const int groups = (outputs + SK_ROW_MULTIPLE - 1) / SK_ROW_MULTIPLE;
    return (SkAffine){inputs, outputs, groups * SK_ROW_MULTIPLE, NULL};
}

SkAffine sk_affine_create(int inputs, int outputs, SkArena *arena) {
    SkAffine affine = sk_affine_shape(inputs, outputs);
    affine.rows = sk_aligned_floats(sk_affine_floats(&affine), arena);
    return affine;
}

static const char *tensor_name(const Loader *loader, const char *layer, const char *ending) {
    return sk_arena_format(loader->scratch, "%s%s%s", layer, *layer ? "." : "", ending);
}

static const SkTensor *tensor_of(const Loader *loader, const char *layer, const char *ending) {
    return sk_find_tensor(loader->def->tensors, tensor_name(loader, layer, ending));
}

// The name of the layer whose first tensor this is, or NULL.
static const char *layer_begun_by(const Loader *loader, const SkTensor *tensor) {
    const char *dot = strrchr(tensor->name, '.');
    for (size_t row = 0; row < SK_COUNT(NAMINGS); row++) {
        if (strcmp(dot ? dot + 1 : tensor->name, NAMINGS[row].weight) == 0) {
            return sk_arena_format(loader->scratch, "%.*s", dot ? (int)(dot - tensor->name) : 0,
                                   tensor->name);
        }
    }
    return NULL;
}

static bool reject_shape(const Loader *loader, const SkTensor *tensor, const char *expected) {
    return sk_reject(loader->error, "%s: \"%.100s\" has the shape %s; it needs %s",
                     loader->def->file, tensor->name, sk_tensor_shape_text(tensor, loader->scratch),
                     expected);
}

// The tensor has a row for each output, and `to` a column.
static bool copy_transposed(const Loader *loader, const SkTensor *tensor, size_t inputs,
                            const SkAffine *affine, float *to) {
    if (!sk_tensor_has_floats(tensor)) {
        return sk_reject(loader->error, "%s: \"%.100s\" is %.20s; use F32, F16, BF16 or F64",
                         loader->def->file, tensor->name, tensor->dtype);
    }
    for (size_t index = 0; index < inputs * (size_t)affine->outputs; index++) {
        const double value = sk_tensor_value(tensor, index);
        if (!(fabs(value) <= SK_MAX_WEIGHT)) {
            return sk_reject(
                loader->error, "%s: value %zu of \"%.100s\" is %g; a weight must be from -%d to %d",
                loader->def->file, index, tensor->name, value, SK_MAX_WEIGHT, SK_MAX_WEIGHT);
        }
        to[index % inputs * (size_t)affine->stride + index / inputs] = (float)value;
    }
    if (!sk_find_tensor(*loader->used, tensor->name)) {
        loader->used->items[loader->used->count++] = *tensor;
    }
    return true;
}

// `bias` may be NULL. `why` explains the shape.
static bool load_affine(const Loader *loader, const SkTensor *weight, const SkTensor *bias,
                        int inputs, int outputs, const char *why, SkAffine *affine) {
    if (weight->rank != 2 || weight->shape[0] != (size_t)outputs ||
        weight->shape[1] != (size_t)inputs) {
        return reject_shape(loader, weight,
                            sk_arena_format(loader->scratch, "[%d, %d], %s", outputs, inputs, why));
    }
    if (bias && (bias->rank != 1 || bias->shape[0] != (size_t)outputs)) {
        return reject_shape(loader, bias, sk_arena_format(loader->scratch, "[%d]", outputs));
    }
    *affine = sk_affine_create(inputs, outputs, loader->arena);
    return copy_transposed(loader, weight, (size_t)inputs, affine, affine->rows) &&
           (!bias || copy_transposed(loader, bias, 1, affine,
                                     affine->rows + (ptrdiff_t)inputs * affine->stride));
}

static const Naming *find_naming(const Loader *loader, const char *name) {
    for (size_t row = 0; row < SK_COUNT(NAMINGS); row++) {
        if (tensor_of(loader, name, NAMINGS[row].weight)) {
            return &NAMINGS[row];
        }
    }
    SkHint hint = {.typed = name};
    for (int index = 0; index < loader->def->tensors.count; index++) {
        const char *layer = layer_begun_by(loader, &loader->def->tensors.items[index]);
        if (layer) {
            sk_hint_offer(&hint, layer);
        }
    }
    sk_reject(loader->error, "%s: no layer \"%.100s\"%s", loader->def->file, name,
              sk_hint_text(&hint));
    return NULL;
}

static bool load_recurrence(const Loader *loader, const char *name, const Naming *naming,
                            bool is_last, SkNetwork *network, SkLayer *layer) {
    const SkTensor *weight = tensor_of(loader, name, naming->recurrent_weight);
    if (!weight) {
        return sk_reject(loader->error, "%s: no tensor \"%.100s\"", loader->def->file,
                         tensor_name(loader, name, naming->recurrent_weight));
    }
    if (is_last || network->state_size) {
        return sk_reject(loader->error,
                         "%s: \"%.100s\" is %s; put the layers in order in \"layers\"",
                         loader->def->file, name,
                         is_last ? "recurrent, but the last layer must be dense"
                                 : "a second recurrent layer, and one is the limit");
    }
    if (weight->rank != 2 || weight->shape[1] < 1 || weight->shape[1] > SK_MAX_GRU_WIDTH) {
        return reject_shape(loader, weight,
                            sk_arena_format(loader->scratch,
                                            "[3 * N, N], for a GRU of 1 to %d units",
                                            SK_MAX_GRU_WIDTH));
    }
    network->state_size = layer->width = (int)weight->shape[1];
    return load_affine(loader, weight, tensor_of(loader, name, naming->recurrent_bias),
                       layer->width, 3 * layer->width, "as a GRU has three gates",
                       &layer->recurrent);
}

static bool add_layer(const Loader *loader, const char *name, bool is_last, SkNetwork *network) {
    const SkNetworkDef *def = loader->def;
    const Naming *naming = find_naming(loader, name);
    if (!naming) {
        return false;
    }
    const SkTensor *weight = tensor_of(loader, name, naming->weight);
    const bool is_first = network->layer_count == 0;
    SkLayer *layer = &network->layers[network->layer_count++];
    const int inputs = is_first ? def->inputs : layer[-1].width;
    layer->activation = is_last || naming->recurrent_weight ? SK_NO_ACTIVATION : def->activation;
    if (naming->recurrent_weight) {
        if (!load_recurrence(loader, name, naming, is_last, network, layer)) {
            return false;
        }
    } else if (weight->rank != 2 || weight->shape[0] < 1 || weight->shape[0] > SK_MAX_LAYER_WIDTH) {
        return reject_shape(loader, weight,
                            sk_arena_format(loader->scratch, "[N, %d], for 1 to %d units", inputs,
                                            SK_MAX_LAYER_WIDTH));
    } else {
        layer->width = is_last ? def->outputs : (int)weight->shape[0];
    }
    const char *why = sk_arena_format(
        loader->scratch, "as %s %d %s%s", is_first ? "there are" : "the layer before has", inputs,
        is_first ? "observations" : "units",
        is_last ? sk_arena_format(loader->scratch, " and there are %d actions", def->outputs) : "");
    return load_affine(loader, weight, tensor_of(loader, name, naming->bias), inputs,
                       naming->recurrent_weight ? 3 * layer->width : layer->width, why,
                       &layer->input);
}

// A tensor that is left over, such as a GRU's second layer, would have changed the results.
static bool check_all_used(const Loader *loader, const char *const *layers, int layer_count) {
    for (int index = 0; index < loader->def->tensors.count; index++) {
        const char *name = loader->def->tensors.items[index].name;
        bool belongs = !loader->def->layers;
        for (int layer = 0; layer < layer_count; layer++) {
            const size_t length = strlen(layers[layer]);
            belongs |= strncmp(name, layers[layer], length) == 0 && name[length] == '.';
        }
        if (belongs && !sk_find_tensor(*loader->used, name)) {
            return sk_reject(loader->error,
                             "%s: \"%.100s\" is no part of a Linear layer or of a one-layer GRU%s",
                             loader->def->file, name,
                             loader->def->layers ? "" : "; name the layers to use in \"layers\"");
        }
    }
    return true;
}

bool sk_network_load(const SkNetworkDef *def, SkArena *arena, SkArena *scratch, SkNetwork *network,
                     SkTensors *used, SkError *error) {
    const Loader loader = {def, arena, scratch, used, error};
    *used = (SkTensors){SK_NEW(scratch, SkTensor, def->tensors.count + 1), 0};
    *network = (SkNetwork){.isa = sk_isa()};
    const char **found = SK_NEW(scratch, const char *, def->tensors.count + 1);
    const char *const *layers = def->layers ? def->layers : found;
    int count = def->layers ? def->layer_count : 0;
    for (int index = 0; !def->layers && index < def->tensors.count; index++) {
        found[count] = layer_begun_by(&loader, &def->tensors.items[index]);
        count += found[count] != NULL;
    }
    if (count < 1 || count > SK_MAX_LAYERS) {
        return sk_reject(
            error,
            "%s: there are %d layers, with tensors such as \"0.weight\"; it takes from "
            "1 to %d",
            def->file, count, SK_MAX_LAYERS);
    }
    for (int index = 0; index < count; index++) {
        if (!add_layer(&loader, layers[index], index + 1 == count, network)) {
            return false;
        }
    }
    return check_all_used(&loader, layers, count);
}
