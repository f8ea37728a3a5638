// Networks against PyTorch's formulas in double precision, the same bits at every vector width, and
// the values and faults of safetensors files.
#include "ai/neural/network.h"
#include "tests/unit/support/each_isa.h"

#include <string.h>

enum {
    WIDEST = 100
};

typedef struct {
    SkArena arena;
    SkPcg rng;
    SkTensor items[16];
    int count;
} Model;

// A vector if there are no columns.
static const float *add_tensor(Model *model, const char *name, int rows, int columns) {
    const size_t count = (size_t)rows * (size_t)(columns ? columns : 1);
    float *values = SK_NEW(&model->arena, float, count);
    for (size_t index = 0; index < count; index++) {
        values[index] = sk_pcg_unit(&model->rng) - 0.5f;
    }
    model->items[model->count++] = (SkTensor){
        name,     "F32", columns ? 2 : 1, {(size_t)rows, (size_t)columns}, (uint8_t *)values,
        count * 4};
    return values;
}

static bool load(Model *model, SkNetworkDef def, SkNetwork *network, SkError *error) {
    size_t size;
    SkTensors used;
    const uint8_t *bytes =
        sk_safetensors_write((SkTensors){model->items, model->count}, &model->arena, &size);
    def.file = "model";
    return sk_safetensors_read(bytes, size, def.file, &model->arena, &def.tensors, error) &&
           sk_network_load(&def, &model->arena, &model->arena, network, &used, error);
}

typedef struct {
    const float *weight, *bias;
    int outputs, inputs;
} Linear;

static Linear add_linear(Model *model, const char *weight, const char *bias, int outputs,
                         int inputs) {
    const float *weights = add_tensor(model, weight, outputs, inputs);
    return (Linear){weights, add_tensor(model, bias, outputs, 0), outputs, inputs};
}

static void apply(Linear linear, const double *input, double *output) {
    for (int row = 0; row < linear.outputs; row++) {
        output[row] = (double)linear.bias[row];
        for (int column = 0; column < linear.inputs; column++) {
            output[row] += (double)linear.weight[row * linear.inputs + column] * input[column];
        }
    }
}

static void step_gru(Linear from_input, Linear from_state, const double *input, double *state) {
    double i[3 * WIDEST] = {0}, h[3 * WIDEST] = {0};
    apply(from_input, input, i);
    apply(from_state, state, h);
    for (int unit = 0, width = from_state.inputs; unit < width; unit++) {
        const double r = 1 / (1 + exp(-i[unit] - h[unit]));
        const double z = 1 / (1 + exp(-i[width + unit] - h[width + unit]));
        const double n = tanh(i[2 * width + unit] + r * h[2 * width + unit]);
        state[unit] = (1 - z) * n + z * state[unit];
    }
}

static void check_random_network(uint64_t seed) {
    Model model = {.rng = sk_pcg_seed(seed, 1)};
    int sizes[4];
    for (size_t layer = 0; layer < SK_COUNT(sizes); layer++) {
        sizes[layer] = 1 + (int)sk_pcg_below(&model.rng, WIDEST);
    }
    // Only in the order of their numbers do these fit together.
    const Linear last = add_linear(&model, "10.weight", "10.bias", sizes[3], sizes[2]),
                 first = add_linear(&model, "0.weight", "0.bias", sizes[1], sizes[0]),
                 gates = add_linear(&model, "2.weight_ih", "2.bias_ih", 3 * sizes[2], sizes[1]),
                 loop = add_linear(&model, "2.weight_hh", "2.bias_hh", 3 * sizes[2], sizes[2]);
    const SkNetworkDef def = {
        .activation = seed % 2 ? SK_RELU : SK_TANH, .inputs = sizes[0], .outputs = sizes[3]};
    SkNetwork network = {0};
    assert_true(load(&model, def, &network, &(SkError){0}));
    float state[WIDEST] = {0}, narrow_state[WIDEST] = {0}, input[WIDEST];
    float output[SK_MAX_LAYER_WIDTH], narrow[SK_MAX_LAYER_WIDTH];
    double exact_state[WIDEST] = {0}, exact[WIDEST] = {0}, hidden[WIDEST] = {0};
    for (int step = 0; step < 4; step++) {
        for (int index = 0; index < sizes[0]; index++) {
            input[index] = sk_pcg_below(&model.rng, 2) ? 4 * sk_pcg_unit(&model.rng) - 2 : 0;
            exact[index] = (double)input[index];
        }
        apply(first, exact, hidden);
        for (int unit = 0; unit < sizes[1]; unit++) {
            hidden[unit] = def.activation == SK_RELU ? fmax(hidden[unit], 0) : tanh(hidden[unit]);
        }
        step_gru(gates, loop, hidden, exact_state);
        apply(last, exact_state, exact);
        SK_ISA_PICK(network.isa, sk_network_run)(&network, input, state, output);
        sk_network_run_baseline(&network, input, narrow_state, narrow);
        assert_memory_equal(output, narrow, (size_t)sizes[3] * sizeof(float));
        for (int index = 0; index < sizes[3]; index++) {
            assert_true(fabs((double)output[index] - exact[index]) < 2e-5);
        }
    }
    sk_arena_free(&model.arena);
}

static void networks_follow_the_formulas(__attribute__((unused)) void **state) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        check_random_network(seed);
    }
}
FOR_EACH_ISA(networks_follow_the_formulas)

static void softmax_is_masked(__attribute__((unused)) void **state) {
    const float logits[] = {1e30f, 2, -1, 0.5f, -1e30f};
    const uint8_t mask[] = {0, 1, 1, 1, 1};
    float chances[5], narrow[5];
    SK_ISA_PICK(sk_isa(), sk_masked_softmax)(logits, mask, 5, 0.5f, chances);
    sk_masked_softmax_baseline(logits, mask, 5, 0.5f, narrow);
    assert_memory_equal(chances, narrow, sizeof chances);
    assert_true(chances[0] == 0);
    for (int index = 1; index < 5; index++) {
        const double exact = exp(2 * (double)logits[index]) / (exp(4) + exp(-2) + exp(1));
        assert_true(fabs((double)chances[index] - exact) < 1e-6);
    }
}
FOR_EACH_ISA(softmax_is_masked)

static void short_floats_are_exact(__attribute__((unused)) void **state) {
    static const uint16_t BITS[] = {0x3c00, 0xc000, 0x7bff, 0x0001, 0xfc00, 0x3f80, 0xc049};
    SkTensor tensor = {.dtype = "F16", .bytes = (const uint8_t *)BITS};
    const double halves[] = {1, -2, 65504, 0x1p-24, -HUGE_VAL};
    for (size_t index = 0; index < SK_COUNT(halves); index++) {
        assert_true(sk_tensor_value(&tensor, index) == halves[index]);
    }
    tensor.dtype = "BF16";
    assert_true(sk_tensor_value(&tensor, 5) == 1 && sk_tensor_value(&tensor, 6) == -3.140625);
}

static void assert_says(SkError *error, const char *message) {
    if (!strstr(error->text, message)) {
        fail_msg("\"%s\" lacks \"%s\"", error->text, message);
    }
}

static void broken_files_are_explained(__attribute__((unused)) void **state) {
#define TENSOR(name, shape, offsets)                                                               \
    "\"" name "\":{\"dtype\":\"F32\",\"shape\":" shape ",\"data_offsets\":" offsets "}"
    static const struct {
        const char *header, *message;
    } CASES[] = {
        {"[]", "not a safetensors file"},
        {"{", "not valid JSON"},
        {"{" TENSOR("a", "[3]", "[0,12]") "}", "cut short"},
        {"{" TENSOR("a", "[1]", "[0,4]") "}", "4 bytes follow"},
        {"{" TENSOR("a", "[1]", "[4,8]") "}", "follow a gap"},
        {"{" TENSOR("a", "[1]", "[8,4]") "}", "[begin, end]"},
        {"{" TENSOR("a", "[-2]", "[0,8]") "}", "use 0 to"},
        {"{" TENSOR("a", "[65536,65536,65536,65536]", "[0,0]") "}", "but it has 0"},
        {"{" TENSOR("a", "[2]", "[0,8]") "," TENSOR("b", "[1]", "[4,8]") "}", "overlap"},
        {"{" TENSOR("a", "[1]", "[0,4]") "," TENSOR("a", "[1]", "[4,8]") "}", "repeated"},
    };
    for (size_t row = 0; row < SK_COUNT(CASES); row++) {
        const uint64_t length = strlen(CASES[row].header);
        uint8_t bytes[256] = {0};
        memcpy(mempcpy(bytes, &length, 8), CASES[row].header, length);
        SkArena arena = {0};
        SkError error = {0};
        assert_false(sk_safetensors_read(bytes, length + 16, "f", &arena, &(SkTensors){0}, &error));
        assert_says(&error, CASES[row].message);
        sk_arena_free(&arena);
    }
}

static void assert_refused(Model *model, SkNetworkDef def, const char *message) {
    SkError error = {0};
    assert_false(load(model, def, &(SkNetwork){0}, &error));
    assert_says(&error, message);
}

static void wrong_networks_are_explained(__attribute__((unused)) void **state) {
    Model model = {0};
    const SkNetworkDef def = {.inputs = 3, .outputs = 2};
    assert_refused(&model, def, "there are 0 layers");
    float *weights = (float *)add_tensor(&model, "head.weight", 2, 3);
    assert_refused(&model, (SkNetworkDef){.inputs = 4, .outputs = 2},
                   "[2, 3]; it needs [2, 4], as there are 4 observations and there are 2 actions");
    weights[4] = NAN;
    assert_refused(&model, def, "value 4 of \"head.weight\" is nan");
    weights[4] = 0;
    model.items[0].dtype = "I32";
    assert_refused(&model, def, "is I32");
    model.items[0].dtype = "F32";
    add_tensor(&model, "log_std", 2, 0);
    assert_refused(&model, def, "\"log_std\" is no part");
    SkNetworkDef named = {.layers = (const char *[]){"heat"}, 1, .inputs = 3, .outputs = 2};
    assert_refused(&model, named, "did you mean \"head\"");
    named.layers = (const char *[]){"head"};
    assert_true(load(&model, named, &(SkNetwork){0}, &(SkError){0}));
    model.count = 0;
    add_tensor(&model, "lstm.weight_ih", 8, 3);
    add_tensor(&model, "lstm.weight_hh", 8, 2);
    add_tensor(&model, "out.weight", 2, 2);
    assert_refused(&model, def, "a GRU has three gates");
    sk_arena_free(&model.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ISA_TESTS(networks_follow_the_formulas), ISA_TESTS(softmax_is_masked),
        cmocka_unit_test(short_floats_are_exact), cmocka_unit_test(broken_files_are_explained),
        cmocka_unit_test(wrong_networks_are_explained)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
